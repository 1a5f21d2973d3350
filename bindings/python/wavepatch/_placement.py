"""Where a grid's points are: as stored, as a caller gives it, or as coordinates imply it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._output import OutputGrid

NO_TURN = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True)
class Axis:
    count: int
    """Of points."""
    origin: float = 0
    spacing: float = 1
    coordinates: tuple[float, ...] = ()
    """Empty unless the axis is rectilinear."""

    def points(self) -> NDArray[np.float64]:
        if self.coordinates:
            return np.array(self.coordinates)
        return np.asarray(self.origin + np.arange(self.count) * self.spacing, np.float64)

    def centres(self) -> NDArray[np.float64]:
        points = self.points()
        return (points[:-1] + points[1:]) / 2 if self.count > 1 else points

    def coarsened(self, level: int, centering: str) -> "Axis":
        """A coarse cell covers those that it stands for, so the last may need a further point."""
        if level == 0 or self.count == 1:
            return self
        on_cells = centering == "cell"
        count = -(-(self.count - on_cells) >> level) + on_cells
        coordinates = (*self.coordinates[:: 1 << level], *self.coordinates[-1:])[:count]
        return Axis(count, self.origin, self.spacing * 2**level, coordinates)


@dataclass(frozen=True)
class Placement:
    axes: tuple[Axis, ...]
    """x, y and z, also in 2D."""
    dimensions: int
    direction: tuple[float, ...] = NO_TURN
    """A matrix, row by row, that turns the axes about their origin."""

    @staticmethod
    def of_stored(raw: Mapping[str, Any]) -> "Placement":
        along = zip(raw["points"], raw["origin"], raw["spacing"], raw["coordinates"], strict=True)
        axes = (Axis(n, origin, spacing, tuple(values)) for n, origin, spacing, values in along)
        return Placement(tuple(axes), raw["dimensions"], tuple(raw["direction"]))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.count for axis in reversed(self.axes[: self.dimensions]))

    @property
    def is_rotated(self) -> bool:
        return self.direction != NO_TURN

    def offsets(self, centering: str, level: int) -> list[NDArray[np.float64]]:
        """By array axis, where a level's samples lie along it. If it is turned, from the origin."""
        axes = reversed(self.axes[: self.dimensions])
        own = (replace(axis, origin=0) if self.is_rotated else axis for axis in axes)
        return [(a.centres() if centering == "cell" else a.points())[:: 1 << level] for a in own]

    def positions(self, offsets: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
        """In the world, for all combinations of some offsets(). x, y, z is a last axis."""
        positions = np.zeros((*map(len, offsets), 3))
        positions[..., self.dimensions :] = self.axes[2].points()[0]
        if self.is_rotated:
            positions[...] = [axis.origin for axis in self.axes]
        columns = np.reshape(self.direction, (3, 3)).T
        for column, along in zip(columns, reversed(np.ix_(*offsets)), strict=False):
            positions += along[..., None] * column
        return positions

    def fills(self, grid: OutputGrid) -> bool:
        return grid.shape is None or tuple(grid.shape) == self.shape

    def is_default(self) -> bool:
        return not self.is_rotated and all(
            np.array_equal(axis.points(), np.arange(axis.count)) for axis in self.axes
        )

    def has_points_of(self, other: "Placement") -> bool:
        pairs = zip(self.axes, other.axes, strict=True)
        return (self.shape, self.direction) == (other.shape, other.direction) and all(
            mine == theirs or _are_close(mine.points(), theirs.points()) for mine, theirs in pairs
        )

    def changed_by(self, grid: OutputGrid) -> "Placement":
        """What the caller says about the grid replaces what its fields say."""
        axes = list(self.axes)
        for i, spacing in enumerate(_per_axis(grid.spacing, "spacing", self.dimensions)):
            axes[i] = Axis(axes[i].count, (*axes[i].coordinates, axes[i].origin)[0], spacing)
        for i, origin in enumerate(_per_axis(grid.origin, "origin", self.dimensions)):
            moved = (value - axes[i].coordinates[0] + origin for value in axes[i].coordinates)
            axes[i] = replace(axes[i], origin=origin, coordinates=tuple(moved))
        for i, coordinates in enumerate(_coordinates(grid.coordinates)):
            axes[i] = replace(axes[i], coordinates=coordinates or axes[i].coordinates)
        direction = self.direction if grid.direction is None else _direction(grid.direction)
        return Placement(tuple(axes), self.dimensions, direction)


def _direction(given: Any) -> tuple[float, ...]:
    part, matrix = np.asarray(given, float), np.eye(3)
    if part.shape not in ((2, 2), (3, 3)):
        raise InvalidArgumentError("the direction is a square matrix, with a column for each axis")
    matrix[: len(part), : len(part)] = part
    return tuple(matrix.ravel().tolist())


def _per_axis(given: Any, what: str, dimensions: int) -> list[float]:
    if given is None:
        return []
    values = np.asarray(given, float)
    if values.shape not in ((), (dimensions,), (3,)):
        raise InvalidArgumentError(
            f"the {what} has a number for each of {', '.join('xyz'[:dimensions])}"
        )
    return [*map(float, values.repeat(dimensions) if values.ndim == 0 else values)]


def _coordinates(given: Mapping[str, Any] | None) -> list[tuple[float, ...]]:
    if not isinstance(given, Mapping | None) or not set(given or ()) <= set("xyz"):
        raise InvalidArgumentError("coordinates are given by axis, as in {'z': heights}")
    axes = [np.asarray((given or {}).get(axis, ()), float) for axis in "xyz"]
    if any(along.ndim != 1 for along in axes):
        raise InvalidArgumentError("an axis's coordinates have one dimension")
    return [tuple(along.tolist()) for along in axes]


def _are_close(given: NDArray[Any], computed: NDArray[Any]) -> bool:
    """Up to the rounding of the given values' type."""
    precision = np.finfo(given.dtype if given.dtype.kind == "f" else float).eps
    slack = 4 * precision * np.abs(computed).max(initial=0)
    return given.shape == computed.shape and bool(np.all(np.abs(given - computed) <= slack))


def as_exact_floats(given: NDArray[Any]) -> NDArray[np.float64]:
    floats = given.astype(np.float64)
    if given.dtype.kind in "iu" and floats.tolist() != given.tolist():
        raise InvalidArgumentError("float64 cannot hold these integers; subtract an offset")
    return floats


def _check_order(values: NDArray[np.float64]) -> None:
    steps = np.diff(values)
    if not (values.size and np.isfinite(values).all() and ((steps > 0).all() or (steps < 0).all())):
        raise InvalidArgumentError("its values must be finite, and all rise or all fall")


def axis_through(given: NDArray[Any], likely: Sequence[Axis] = ()) -> Axis:
    """It has exactly these points, and is uniform if an origin and a spacing give them."""
    points = as_exact_floats(given)
    _check_order(points)
    spacings = [axis.spacing for axis in likely]
    if points.size > 1:
        mean = float(points[-1] - points[0]) / (points.size - 1)
        spacings += [float(f"{mean:.12g}"), mean, float(points[1] - points[0])]
    uniform = (Axis(points.size, float(points[0]), spacing) for spacing in spacings or [1])
    for axis in (*likely, *uniform):
        if np.array_equal(axis.points(), points):
            return axis
    return Axis(points.size, coordinates=tuple(points.tolist()))


def axis_around(given: NDArray[Any], likely: Iterable[Axis]) -> Axis:
    """Its cells have these centres. Uneven centres do not say where cells end; `likely` may."""
    centres = as_exact_floats(given)
    _check_order(centres)
    for axis in likely:
        first = int(np.abs(axis.centres() - centres[0]).argmin())
        if _are_close(given, axis.centres()[first : first + centres.size]):
            return axis_through(axis.points()[first : first + centres.size + 1], [axis])
    spacing = float(centres[-1] - centres[0]) / (centres.size - 1) if centres.size > 1 else 1
    even = Axis(centres.size + 1, float(centres[0]) - spacing / 2, spacing)
    if not _are_close(given, even.centres()):
        raise InvalidArgumentError(
            "uneven centres do not say where the cells end; give their edges as the coordinate "
            "x, y or z of a Dataset, or rename the dimension to that to write points"
        )
    return even
