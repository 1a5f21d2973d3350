"""Grids, and their fields as arrays that are read on demand."""

import math
import operator
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import InvalidArgumentError
from ._indexing import read_index
from ._info import Component, FieldInfo, Named, component_number
from ._library import Reply
from ._placement import NO_TURN, Placement
from ._samples import Samples

if TYPE_CHECKING:
    from ._dataset import Step


def check_centering(centering: str) -> None:
    if centering not in ("point", "cell"):
        raise InvalidArgumentError(f"the centering is 'point' or 'cell', not {centering!r}")


class Field(FieldInfo):
    """One level of a field. It is indexed like a NumPy array, and reads what the index needs.

    Its axes are [z, y, x], or [y, x] in 2D, and then the components, if it has several.
    """

    def __init__(self, grid: "Grid", name: str, level: int = 0) -> None:
        raw = grid._fields[name]
        level = operator.index(level)
        super().__init__(raw)
        if not 0 <= level <= grid.max_level:
            raise InvalidArgumentError(
                f"there is no level {level}; the levels are 0 to {grid.max_level}"
            )
        self.grid = grid
        self.level = level
        self.max_level = grid.max_level
        self.centering: str = raw["centering"]
        """Whether samples lie on a "point" or on a "cell"."""
        self._centerings = grid._centerings_of(raw)
        sizes = map(self._size_along, grid.shape, self._centerings)
        components = (self.components,) if self.components > 1 else ()
        self.shape: tuple[int, ...] = (*sizes, *components)
        filtered = self.codec == "zfp" and any(self.tolerance)
        stored, reading_call = grid._open(name)
        self._samples = Samples(
            stored=stored,
            dtype=self.dtype,
            shape=self.shape,
            patch=(*(max(edge >> level, 1) for edge in grid.patch), *components),
            dimensions=len(grid.shape),
            level=level,
            spare_levels=0 if filtered else grid.max_level - level,
            reading_call=reading_call,
        )

    def _size_along(self, points: int, centering: str) -> int:
        return -(-max(points - (centering == "cell"), 1) >> self.level)

    def at_level(self, level: int) -> "Field":
        """The field with every 2**level-th sample of level 0 along each axis."""
        return type(self)(self.grid, self.name, level)

    @property
    def coordinates(self) -> dict[str, NDArray[np.float64]]:
        """Where the samples lie along "z", "y" and "x": at points, or at the centres of cells."""
        found = {c: self.grid.coordinates(c, self.level) for c in set(self._centerings)}
        axes = "zyx"[-len(self._centerings) :]
        return {axis: found[c][axis] for axis, c in zip(axes, self._centerings, strict=True)}

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def patch_ranges(self, component: Component = 0) -> NDArray[np.float64]:
        """The lowest and highest value that was written to each patch, as [z, y, x, 2].

        It reads no samples. A patch without values has inf and -inf.
        """
        ranges = np.empty((*self._patch_counts(), 2))
        self._patches().call("patch_ranges", component=component_number(component), out=ranges)
        return ranges

    def patches_meeting(
        self, low: float, high: float, component: Component = 0
    ) -> list[tuple[slice, ...]]:
        """An index for each patch that a threshold or isosurface in that interval may need."""
        numbers = (
            self._patches()
            .call("patches_meeting", low=low, high=high, component=component_number(component))
            .result
        )
        counts, edges = self._patch_counts(), self._samples.patch
        places = np.unravel_index(np.array(numbers, np.intp), counts)

        def along(axis: int, i: int) -> slice:
            # The last patch of a block also has the point that its levels add.
            end = self.shape[axis] if i + 1 == counts[axis] else (i + 1) * edges[axis]
            return slice(i * edges[axis], min(end, self.shape[axis]))

        return [
            tuple(along(axis, int(i)) for axis, i in enumerate(place))
            for place in zip(*places, strict=True)
        ]

    def _patches(self) -> Reply:
        """What answers value queries."""
        return self._samples.stored

    def _source_for_writer(self) -> Reply:
        """Its result is the address of a function that reads the samples at level 0."""
        self.grid._step._dataset._note_reading()
        return self._samples.stored.call("make_sample_source")

    def _patch_counts(self) -> list[int]:
        return [-(-n // edge) for n, edge in zip(self.grid.shape, self.grid.patch, strict=True)]

    def __getitem__(self, key: Any) -> Any:
        self.grid._step._dataset._note_reading()
        return read_index(self._samples, key)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float | np.generic):
            raise TypeError("a field is on disk; compare its samples, as in field[...] == 0")
        return self is other

    __hash__ = object.__hash__

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[NDArray[Any]]:
        # A layer of patches at a time, so that each is decoded once.
        depth = self._samples.patch[0]
        for start in range(0, len(self), depth):
            yield from self[start : start + depth]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InvalidArgumentError("a field is compressed, so it cannot be had without a copy")
        return np.asarray(self[...], dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.grid, self.name, self.level)

    def __repr__(self) -> str:
        return f"<wavepatch.Field {self.name!r}: {self.shape} {self.dtype} at level {self.level}>"


class Grid(Mapping[str, Field]):
    """A grid of one step, and its fields by name."""

    def __init__(self, step: "Step", raw: Mapping[str, Any]) -> None:
        dimensions = raw["dimensions"]
        self._step = step
        self._raw = raw
        self._fields: Named[Any] = Named({field["name"]: field for field in raw["fields"]})
        self.name: str = raw["name"]
        self.shape: tuple[int, ...] = tuple(reversed(raw["points"][:dimensions]))
        """Points along [z, y, x]."""
        self.patch: tuple[int, ...] = tuple(reversed(raw["patch"][:dimensions]))
        self.max_level: int = raw["max_level"]
        self._take_place()

    def _take_place(self) -> None:
        raw = self._raw
        self.origin: tuple[float, ...] = tuple(raw["origin"])
        """As x, y, z. Like the spacing, it does not apply to a rectilinear axis."""
        self.spacing: tuple[float, ...] = tuple(raw["spacing"])
        self.direction: tuple[tuple[float, ...], ...] = tuple(
            tuple(raw["direction"][row : row + 3]) for row in (0, 3, 6)
        )
        """A matrix whose columns are where the grid's x, y and z axes point in the world."""

    def positions(self, centering: str = "point", level: int = 0) -> NDArray[Any]:
        """Where a level's points or cells lie in the world, with x, y, z as a last axis."""
        check_centering(centering)
        placement = Placement.of_stored(self._raw)
        return placement.positions(placement.offsets(centering, level))

    def coordinates(
        self, centering: str = "point", level: int = 0
    ) -> dict[str, NDArray[np.float64]]:
        """Of a level's points, or of the centres of the cells that it samples, by array axis."""
        check_centering(centering)
        if tuple(self._raw["direction"]) != NO_TURN:
            raise InvalidArgumentError(
                "the grid is rotated, so its axes have no coordinates in the world; "
                "its positions() has those of each sample"
            )
        found = {}
        for axis in reversed(range(len(self.shape))):
            along = np.array(self._raw["coordinates"][axis])
            if along.size == 0:
                along = self.origin[axis] + np.arange(self.shape[-1 - axis]) * self.spacing[axis]
            if centering == "cell" and along.size > 1:
                along = (along[:-1] + along[1:]) / 2
            found["xyz"[axis]] = along[:: 1 << level]
        return found

    def _centerings_of(self, field: Mapping[str, Any]) -> tuple[str, ...]:
        """By array axis."""
        return (field["centering"],) * len(self.shape)

    def _open(self, name: str) -> tuple[Reply, str]:
        """A field in the library, and the call that reads it."""
        return self._step._stored.call("open_field", name=name, grid=self.name), "read_boxes"

    def __getitem__(self, name: str) -> Field:
        return Field(self, name)

    def __contains__(self, name: object) -> bool:
        return name in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return _grid_of, (self._step, self.name)

    def __repr__(self) -> str:
        return f"<wavepatch.Grid {self.name!r}: {self.shape} points, fields {list(self)}>"


def _grid_of(step: "Step", name: str) -> Grid:
    return step.grids[name]
