"""NumPy's indexing for an array that is read in pieces.

An index is split into the samples that it needs, which are read, and an index of the same form
into those. NumPy applies the latter, and so decides where each dimension of the result goes.
"""

import math
import operator
from collections.abc import Sequence
from types import EllipsisType
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Entry = int | slice | NDArray[Any] | EllipsisType | None


class Source(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def patch(self) -> tuple[int, ...]:
        """Per axis, how many samples cost no more to read than one."""

    def product(self, picks: Sequence[Indices]) -> NDArray[Any]:
        """As array[np.ix_(*picks)], for strictly rising picks."""


def _entry(given: Any) -> Entry:
    if given is None or given is Ellipsis or isinstance(given, slice):
        return given
    array = np.asarray(given)
    if array.ndim == 0 and array.dtype != bool and hasattr(given, "__index__"):
        return operator.index(given)
    if array.size == 0 and not isinstance(given, np.ndarray):
        return array.astype(np.intp)
    if array.dtype.kind not in "biu":
        raise IndexError(
            "only integers, slices, ..., None and integer or boolean arrays are valid indices"
        )
    return array


def _axes_taken(entry: Entry) -> int:
    if isinstance(entry, np.ndarray) and entry.dtype == bool:
        return entry.ndim
    return 0 if entry is None or entry is Ellipsis else 1


def _wrapped(indices: Any, axis: int, size: int) -> Indices:
    array = np.asarray(indices)
    outside = (array < -size) | (array >= size)
    if np.any(outside):
        first = array[outside].flat[0]
        raise IndexError(f"index {first} is out of bounds for axis {axis} with size {size}")
    return np.asarray(array.astype(np.intp) % size)


class _Split:
    """An index, taken apart."""

    def __init__(self, key: Any, shape: tuple[int, ...]) -> None:
        entries = [_entry(given) for given in (key if isinstance(key, tuple) else (key,))]
        if sum(entry is Ellipsis for entry in entries) > 1:
            raise IndexError("an index can only have a single ellipsis ('...')")
        taken = sum(map(_axes_taken, entries))
        if taken > len(shape):
            raise IndexError(f"too many indices: {taken} for {len(shape)} dimensions")

        self.picks: dict[int, Indices] = {}
        """For the axes that integers and slices take."""
        self.points: dict[int, NDArray[Any]] = {}
        """For the axes that arrays take together."""
        self.rest: list[Entry] = []
        """The index into what was read, where the first of those axes has all points."""
        self.place_of_points = 0
        axis = 0
        for entry in entries:
            count = len(shape) - taken if entry is Ellipsis else _axes_taken(entry)
            self._add(entry, axis, shape[axis : axis + count])
            axis += count
        for axis, size in enumerate(shape):
            if axis not in self.picks and axis not in self.points:
                self.picks[axis] = np.arange(size)

    def _add(self, entry: Entry, axis: int, sizes: tuple[int, ...]) -> None:
        if isinstance(entry, int):
            self.picks[axis] = _wrapped([entry], axis, sizes[0])
            self.rest.append(0)
        elif isinstance(entry, slice):
            span = range(sizes[0])[entry]
            forward = slice(None, None, 1 if span.step > 0 else -1)
            self.picks[axis] = np.array(span[forward], np.intp)
            self.rest.append(forward)
        elif isinstance(entry, np.ndarray) and sizes:
            if entry.dtype == bool and entry.shape != sizes:
                raise IndexError(f"a boolean index of shape {entry.shape} does not match {sizes}")
            if not self.points:
                self.place_of_points = len(self.rest)
            arrays = entry.nonzero() if entry.dtype == bool else (entry,)
            self.points.update(enumerate(arrays, axis))
            self.rest += [0] * len(arrays)
        else:
            self.rest.append(entry)


def _read_points(
    source: Source, picks: dict[int, Indices], points: dict[int, Indices]
) -> NDArray[Any]:
    """Reads patch by patch. The first axis of `points` gets all of them, the others size 1."""
    axes = list(points)
    count = points[axes[0]].size
    result = np.empty([count, *(picks[axis].size for axis in sorted(picks))], source.dtype)
    patches = np.zeros(count, np.intp)
    for axis in axes:
        patches *= math.ceil(source.shape[axis] / source.patch[axis])
        patches += points[axis] // source.patch[axis]
    order = np.argsort(patches, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(patches[order])) + 1):
        found = {axis: np.unique(points[axis][group], return_inverse=True) for axis in axes}
        block = source.product(
            [found[axis][0] if axis in found else picks[axis] for axis in range(len(source.shape))]
        )
        block = np.moveaxis(block, axes, range(len(axes)))
        result[group] = block[tuple(places for _, places in found.values())]
    spread = np.expand_dims(result, tuple(range(1, len(axes))))
    return np.moveaxis(spread, range(len(axes)), axes)


def read_index(source: Source, key: Any) -> Any:
    """As array[key]."""
    split = _Split(key, source.shape)
    if not split.points:
        picks = [split.picks[axis] for axis in range(len(source.shape))]
        return source.product(picks)[tuple(split.rest)]
    try:
        together = np.broadcast_arrays(*split.points.values())
    except ValueError:
        shapes = [array.shape for array in split.points.values()]
        raise IndexError(f"index arrays of shapes {shapes} cannot be broadcast together") from None
    points = {
        axis: _wrapped(array.ravel(), axis, source.shape[axis])
        for axis, array in zip(split.points, together, strict=True)
    }
    split.rest[split.place_of_points] = np.arange(together[0].size).reshape(together[0].shape)
    return _read_points(source, split.picks, points)[tuple(split.rest)]
