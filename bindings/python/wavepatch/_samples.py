"""Reads the samples that an index needs: from the coarsest level and the patches that have them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._indexing import Indices
from ._library import Reply

# For samples that are read only because they lie between those that are wanted.
SCRATCH_BYTES = 64 << 20


def runs_of(picks: Indices, patch: int, most_patches: int) -> list[slice]:
    """Cuts the picks where they skip a patch, and after every `most_patches`."""
    patches = picks // patch
    cuts = (np.diff(patches) > 1) | (np.diff(patches // most_patches) > 0)
    ends = [0, *(np.flatnonzero(cuts) + 1), picks.size]
    return [slice(start, stop) for start, stop in itertools.pairwise(ends)]


def _span(picks: Indices) -> int:
    return int(picks[-1] - picks[0]) + 1


@dataclass(frozen=True)
class Samples:
    """One level of a field. Tuples go by array axis, and so end with the components, if any."""

    stored: Reply
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    patch: tuple[int, ...]
    dimensions: int
    level: int
    spare_levels: int
    """How many coarser levels hold the very same samples as this one."""
    reading_call: str = "read_boxes"

    def product(self, picks: Sequence[Indices], out: NDArray[Any] | None = None) -> NDArray[Any]:
        result = np.empty([along.size for along in picks], self.dtype) if out is None else out
        if result.size == 0:
            return result
        spatial = picks[: self.dimensions]
        bits = int(np.bitwise_or.reduce(np.concatenate(spatial))) | 1 << self.spare_levels
        skipped = (bits & -bits).bit_length() - 1
        spatial = [along >> skipped for along in spatial]
        components = self.shape[self.dimensions :]
        if result.shape == (*map(_span, spatial), *components):
            self._read(self.level + skipped, [(spatial, result)])
            return result

        for batch in self._batches(spatial, [max(edge >> skipped, 1) for edge in self.patch]):
            wanted = [
                [along[run] for along, run in zip(spatial, runs, strict=True)] for runs in batch
            ]
            blocks = [np.empty((*map(_span, part), *components), self.dtype) for part in wanted]
            self._read(self.level + skipped, list(zip(wanted, blocks, strict=True)))
            for runs, part, block in zip(batch, wanted, blocks, strict=True):
                inside = [along - along[0] for along in part]
                for axis, along in enumerate([*inside, *picks[self.dimensions :]]):
                    if along.size != block.shape[axis]:
                        block = block.take(along, axis)
                result[runs] = block
        return result

    def _batches(self, picks: list[Indices], patch: list[int]) -> Iterator[list[tuple[slice, ...]]]:
        """Blocks of whole patches, as runs of the picks, in batches that fit the scratch memory."""
        sample_bytes = self.dtype.itemsize * math.prod(self.shape[self.dimensions :])
        room = SCRATCH_BYTES // (sample_bytes * math.prod(patch[: self.dimensions]))
        runs: list[list[slice]] = []
        for axis in reversed(range(self.dimensions)):
            runs.insert(0, runs_of(picks[axis], patch[axis], max(room, 1)))
            room //= max(math.ceil(_span(picks[axis][run]) / patch[axis]) for run in runs[0])
        batch: list[tuple[slice, ...]] = []
        used = 0
        for block in itertools.product(*runs):
            size = sample_bytes * math.prod(_span(picks[a][run]) for a, run in enumerate(block))
            if batch and used + size > SCRATCH_BYTES:
                yield batch
                batch, used = [], 0
            batch.append(block)
            used += size
        yield batch

    def _read(self, level: int, blocks: Sequence[tuple[Sequence[Indices], NDArray[Any]]]) -> None:
        boxes = []
        for picks, out in blocks:
            lo = [int(along[0]) << level for along in reversed(picks)]
            hi = [(int(along[-1]) << level) + 1 for along in reversed(picks)]
            boxes.append(([*lo, 0][:3], [*hi, 1][:3], out))
        self.stored.call(self.reading_call, level=level, boxes=boxes)
