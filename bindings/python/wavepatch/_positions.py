"""Coordinates for xarray that have a value for each sample: those of blocks and rotated grids."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._indexing import Indices
from ._placement import Axis, Placement


def position_names(centering: str) -> list[str]:
    return [f"position_{axis}{'_cell' * (centering == 'cell')}" for axis in "xyz"]


class RotatedPositions:
    """As [time, z, y, x, coordinate], and computed on demand. A step without the grid has NaN."""

    dtype = np.dtype(np.float64)

    def __init__(self, by_step: Sequence[Placement | None], centering: str, level: int) -> None:
        self._by_step = by_step
        self._centering = centering
        self._level = level
        first = next(filter(None, by_step))
        sizes = (along.size for along in first.offsets(centering, level))
        self.shape = (len(by_step), *sizes, 3)

    def product(self, picks: Sequence[Indices]) -> NDArray[Any]:
        steps, *spatial, coordinates = picks
        result = np.full([along.size for along in picks], np.nan)
        for row, place in enumerate(steps):
            if (placement := self._by_step[place]) is not None:
                offsets = zip(placement.offsets(self._centering, self._level), spatial, strict=True)
                result[row] = placement.positions([a[at] for a, at in offsets])[..., coordinates]
        return result


def part_at(
    whole: Placement, first: NDArray[Any], lines: Mapping[str, NDArray[Any]], centering: str
) -> Placement:
    """The part of a rotated grid whose samples lie at some positions.

    first: the position of its first sample.
    lines: for each of "x", "y" and "z" that is a dimension, the positions along it from the first.
    """
    origin = np.array([axis.origin for axis in whole.axes])
    edges = np.reshape(whole.direction, (3, 3)) * [axis.spacing or 1 for axis in whole.axes]

    def indices_of(positions: NDArray[Any]) -> NDArray[np.float64]:
        """They end in .5 at the centres of cells."""
        found = (positions - origin) @ np.linalg.inv(edges).T
        rounded: NDArray[np.float64] = np.round(2 * found) / 2
        if not np.all(np.abs(found - rounded) < 1e-3):
            raise InvalidArgumentError(
                "its positions are not those of the rotated grid that it was read from; write "
                "them as the field 'position' of an OutputBlock"
            )
        return rounded

    start = indices_of(first)
    axes = []
    for a, (role, stored) in enumerate(zip("xyz", whole.axes, strict=True)):
        strides = np.diff(indices_of(lines[role])[:, a]) if role in lines else np.zeros(0)
        stride = float(strides[0]) if strides.size else 1
        if stride == 0 or np.any(strides != stride):
            raise InvalidArgumentError(
                f"the samples along {role} are uneven, which those of a rotated grid cannot be; "
                "select a slice, or write their positions as the field 'position' of an OutputBlock"
            )
        on_cells = centering == "cell" and role in lines and stored.count > 1
        start[a] -= stride / 2 * on_cells
        axes.append(Axis(strides.size + 1 + on_cells, spacing=stored.spacing * stride))
    corner = (origin + edges @ start).tolist()
    placed = (replace(axis, origin=at) for axis, at in zip(axes, corner, strict=True))
    return Placement(tuple(placed), 3 if "z" in lines else 2, whole.direction)
