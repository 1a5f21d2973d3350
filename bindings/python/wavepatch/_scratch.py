"""Arrays that are too large for memory, as pieces in scratch files that the writer reads."""

import hashlib
import math
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


class ScratchFolder:
    """It is deleted when the last piece in it is gone."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="wavepatch-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


@dataclass(frozen=True)
class Piece:
    """A packed array in a file."""

    folder: ScratchFolder
    path: Path
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def reshape(self, shape: Sequence[int]) -> "Piece":
        return replace(self, shape=tuple(shape))

    def row(self, index: int) -> "Piece":
        """As array[index]."""
        size = math.prod(self.shape[1:]) * self.dtype.itemsize
        return replace(self, offset=self.offset + index * size, shape=self.shape[1:])

    def read(self) -> NDArray[Any]:
        count = math.prod(self.shape)
        return np.fromfile(self.path, self.dtype, count, offset=self.offset).reshape(self.shape)

    def place_in_file(self) -> dict[str, Any]:
        """For the library."""
        return {"file": list(os.fsencode(self.path)), "offset": self.offset}


@dataclass(frozen=True)
class Scattered:
    """An array, or a rank's share of it, as pieces that each have their start."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    pieces: Sequence[tuple[Piece, tuple[int, ...]]]

    @staticmethod
    def of(
        shape: tuple[int, ...], arrays: Iterable[tuple[NDArray[Any], tuple[int, ...]]]
    ) -> "Scattered":
        """Writes one or more arrays, which come with their starts, and holds one at a time."""
        folder = ScratchFolder()
        pieces: list[tuple[Piece, tuple[int, ...]]] = []
        for array, start in arrays:
            array.tofile(path := folder.path / str(len(pieces)))
            pieces.append((Piece(folder, path, 0, array.shape, array.dtype), start))
        return Scattered(shape, pieces[0][0].dtype, pieces)

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def row(self, index: int) -> "Scattered":
        """As array[index]."""
        pieces = [
            (piece.row(index - start[0]), start[1:])
            for piece, start in self.pieces
            if 0 <= index - start[0] < piece.shape[0]
        ]
        return Scattered(self.shape[1:], self.dtype, pieces)

    def rows(self, first: int, end: int) -> NDArray[Any]:
        """As array[first:end]."""
        pieces = []
        for piece, start in self.pieces:
            low, high = max(first, start[0]), min(end, start[0] + piece.shape[0])
            if low < high:
                part = piece.row(low - start[0]).reshape((high - low, *piece.shape[1:]))
                pieces.append((part, (low - first, *start[1:])))
        return Scattered((end - first, *self.shape[1:]), self.dtype, pieces).read()

    def share(self, part: int, parts: int) -> "Scattered":
        first, end = (len(self.pieces) * i // parts for i in (part, part + 1))
        return replace(self, pieces=self.pieces[first:end])

    def read(self) -> NDArray[Any]:
        whole = np.empty(self.shape, self.dtype)
        for piece, start in self.pieces:
            whole[tuple(map(slice, start, np.add(start, piece.shape)))] = piece.read()
        return whole

    def digest(self) -> str:
        hasher = hashlib.blake2b()
        for piece, start in self.pieces:
            hasher.update(repr(start).encode())
            hasher.update(piece.read().data)
        return hasher.hexdigest()


Loaded = NDArray[Any] | Scattered


def parts_of(values: Loaded) -> Iterator[NDArray[Any]]:
    if isinstance(values, Scattered):
        yield from (piece.read() for piece, _ in values.pieces)
    else:
        yield values


def mapped(values: Loaded, function: Callable[[NDArray[Any]], NDArray[Any]]) -> Loaded:
    """For a function that treats each value by itself."""
    if not isinstance(values, Scattered):
        return function(values)
    return Scattered.of(values.shape, ((function(p.read()), at) for p, at in values.pieces))
