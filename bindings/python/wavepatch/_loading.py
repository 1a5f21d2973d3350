"""Loads xarray's arrays step by step, in bounded memory, and computes each of their chunks once.

Chunks that span several steps are kept until the last of those. What is too large to be kept in
memory goes to scratch files.
"""

import bisect
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ._encoding import plain_type
from ._errors import StorageError
from ._scratch import Loaded, Piece, Scattered, ScratchFolder

BATCH_BYTES = 32 << 20
"""Small steps are loaded together up to this size, since each load has a cost of its own."""
MEMORY_BYTES = 128 << 20


@dataclass(frozen=True)
class Ordered:
    """An xarray Variable, and the order in which its axes are stored, with that of steps first."""

    variable: Any
    axes: tuple[int, ...]
    has_steps: bool

    @property
    def is_dask(self) -> bool:
        return self.variable.chunks is not None and hasattr(self.variable.data, "dask")

    def part(self, steps: range) -> Any:
        if not self.has_steps:
            return self.variable
        return self.variable[(slice(None),) * self.axes[0] + (slice(steps.start, steps.stop),)]

    def file_chunk(self) -> list[int]:
        """What the file that it is read from decodes at once."""
        preferred = self.variable.encoding.get("preferred_chunks", {})
        return [max(int(np.max(preferred.get(name, 1))), 1) for name in self.variable.dims]

    def chunk_ends(self) -> Sequence[int]:
        """Along the steps."""
        if self.is_dask:
            return list(itertools.accumulate(self.variable.chunks[self.axes[0]]))
        count, edge = self.variable.shape[self.axes[0]], self.file_chunk()[self.axes[0]]
        return [*range(edge, count, edge), count]

    def chunk_bytes(self) -> int:
        edges = map(max, self.variable.chunks) if self.is_dask else self.file_chunk()
        return int(math.prod(edges) * self.variable.dtype.itemsize)


def in_one_chunk(variable: Any, dimension: str) -> Any:
    """The xarray Variable, such that no scratch file has only a part of that dimension."""
    variable = variable.chunk({dimension: -1}) if variable.chunks else variable.copy(deep=False)
    preferred = variable.encoding.get("preferred_chunks", {})
    variable.encoding["preferred_chunks"] = {**preferred, dimension: variable.sizes[dimension]}
    return variable


class _PieceFiles:
    """Takes the blocks of an array. Each is a file, so dask's threads or processes need no lock."""

    def __init__(self, folder: Path, axes: tuple[int, ...]) -> None:
        folder.mkdir()
        self._folder, self._axes = folder, axes

    def __setitem__(self, index: Sequence[slice], block: Any) -> None:
        values = np.asarray(block).transpose(self._axes)
        start = [index[axis].start or 0 for axis in self._axes]
        name = "_".join(map(str, (*start, *values.shape)))
        values.astype(plain_type(values.dtype), "C", copy=False).tofile(self._folder / name)

    def scattered(self, owner: ScratchFolder, variable: Any) -> Scattered:
        dtype, ndim = plain_type(variable.dtype), variable.ndim
        found = sorted((tuple(map(int, p.name.split("_"))), p) for p in self._folder.iterdir())
        pieces = [(Piece(owner, path, 0, at[ndim:], dtype), at[:ndim]) for at, path in found]
        if sum(math.prod(piece.shape) for piece, _ in pieces) != variable.size:
            raise StorageError(
                f"dask's workers cannot write to {str(self._folder)!r}; set TMPDIR to a folder "
                "that they share, or use smaller chunks"
            )
        shape = tuple(variable.shape[axis] for axis in self._axes)
        return Scattered(shape, dtype, [one for one in pieces if all(one[0].shape)])


def _blocks(shape: Sequence[int], chunk: Sequence[int], width: int) -> Iterator[tuple[slice, ...]]:
    """Of whole chunks, and as long along the last axes as a batch may be."""
    edges = [*map(min, chunk, shape)]
    for axis in reversed(range(len(shape))):
        times = max(BATCH_BYTES // (width * math.prod(edges)), 1)
        edges[axis] = min(edges[axis] * times, shape[axis])
    for start in itertools.product(*map(range, [0] * len(shape), shape, edges)):
        yield tuple(slice(first, first + edge) for first, edge in zip(start, edges, strict=True))


def _tasks_for(array: Any) -> int:
    from dask.core import flatten

    keys = set(flatten(array.__dask_keys__()))
    return len(array.__dask_graph__().cull(keys)) - len(keys)


class Loader:
    """It is quick for steps in their order, and right for any."""

    def __init__(self, arrays: Mapping[str, Ordered], count: int) -> None:
        self._arrays = arrays
        self._count = count
        self._held: dict[str, tuple[range, Loaded]] = {}
        lazy = {}
        for name, array in arrays.items():
            if array.variable._in_memory or array.variable.size == 0:
                self._held[name] = range(count), array.variable.values.transpose(array.axes)
            else:
                lazy[name] = array
        self._ends = {name: array.chunk_ends() for name, array in lazy.items() if array.has_steps}
        step_bytes = sum(arrays[name].variable.nbytes for name in self._ends) // count
        self._batch = max(BATCH_BYTES // max(step_bytes, 1), 1)
        self._room = max([MEMORY_BYTES, *(2 * array.chunk_bytes() for array in lazy.values())])
        if any(self._repeats_work(name) for name in self._ends if arrays[name].is_dask):
            self._batch = count

    def _repeats_work(self, name: str) -> bool:
        """Whether each batch needs much of the whole graph, as after subtracting a mean."""
        array, first = self._arrays[name], self._run(name, 0)
        if 2 * len(first) >= self._count:
            return False
        whole = array.variable.data
        needed = _tasks_for(array.part(first).data) * self._count / len(first)
        return bool(needed > 2 * (_tasks_for(whole) + whole.npartitions))

    def _run(self, name: str, index: int) -> range:
        """The steps that are loaded with that one."""
        if (ends := self._ends.get(name)) is None:
            return range(self._count)
        place = max(bisect.bisect(ends, index), bisect.bisect(ends, index + self._batch) - 1)
        return range(index, ends[place])

    def step(self, index: int) -> dict[str, Loaded]:
        self._held = {name: held for name, held in self._held.items() if index in held[0]}
        if runs := {
            name: self._run(name, index) for name in self._arrays if name not in self._held
        }:
            parts = {name: self._arrays[name].part(run) for name, run in runs.items()}
            fits = sum(part.nbytes for part in parts.values()) <= self._room
            for name, loaded in (self._compute(parts) if fits else self._spill(parts)).items():
                self._held[name] = runs[name], loaded
        found: dict[str, Loaded] = {}
        for name, array in self._arrays.items():
            run, values = self._held[name]
            if array.has_steps:
                row = index - run.start
                values = values.row(row) if isinstance(values, Scattered) else values[row, ...]
            found[name] = values
        room = self._room
        for name, values in sorted(found.items(), key=lambda item: item[1].nbytes):
            if not isinstance(values, Scattered):
                found[name] = values.astype(plain_type(values.dtype), copy=False)
            elif (room := room - values.nbytes) >= 0:
                found[name] = values.read()
        return found

    def _compute(self, parts: Mapping[str, Any]) -> dict[str, Loaded]:
        values = {name: part.data for name, part in parts.items() if self._arrays[name].is_dask}
        if values:
            import dask

            (values,) = dask.compute(values)
        values |= {name: part.values for name, part in parts.items() if name not in values}
        return {name: np.asarray(values[name]).transpose(self._arrays[name].axes) for name in parts}

    def _spill(self, parts: Mapping[str, Any]) -> dict[str, Loaded]:
        folder = ScratchFolder()
        files = {
            name: _PieceFiles(folder.path / str(number), self._arrays[name].axes)
            for number, (name, part) in enumerate(parts.items())
            if part.ndim
        }
        if chunked := [name for name in files if self._arrays[name].is_dask]:
            import dask.array

            targets: Any = [files[name] for name in chunked]
            dask.array.store([parts[name].data for name in chunked], targets, lock=False)
        for name in files.keys() - chunked:
            part = parts[name]
            for block in _blocks(part.shape, self._arrays[name].file_chunk(), part.dtype.itemsize):
                files[name][block] = part[block].values
        single = self._compute({name: part for name, part in parts.items() if name not in files})
        return single | {name: one.scattered(folder, parts[name]) for name, one in files.items()}
