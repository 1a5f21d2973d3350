"""Decides which dimension of an xarray Dataset makes the steps, and where its arrays lie."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._dimensions import role_of
from ._errors import InvalidArgumentError
from ._info import Labels
from ._placement import Axis, Placement, axis_through

ORDER_ATTRIBUTE = "xarray_dimensions"
"""The original order of a field's dimensions, if it is stored in another."""

_BOUNDS = ("bounds", "climatology")


def _named_by(variables: Mapping[Any, Any], *attributes: str) -> set[str]:
    said = (one.attrs.get(name, "") for one in variables.values() for name in attributes)
    return {word.rstrip(":") for text in said for word in str(text).split()}


@dataclass(frozen=True)
class Place:
    labels: Labels
    spatial: tuple[str, ...]
    """The dimensions of its grid, as z, y, x. A variable has none."""
    axes: tuple[int, ...]
    """Its original axes in the stored order, with that of the steps first."""
    is_reordered: bool


class Layout:
    """`variables` are the Dataset's, as they are stored."""

    def __init__(self, dataset: Any, variables: Mapping[str, Any]) -> None:
        self._variables = variables
        known = dataset.coords.variables
        self._roles = {name: role_of(name, known.get(name)) for name in dataset.sizes}
        self._bounds = _named_by(variables, *_BOUNDS)
        self._coordinates = {*known, *_named_by(variables, *_BOUNDS, "coordinates", "grid_mapping")}
        self._coordinates &= set(variables)
        self._roles_of_coordinates = {
            name: role_of(name, dataset.variables[name])
            for name in variables
            if name in self._coordinates and name not in self._bounds
        }
        self._unlimited = dataset.encoding.get("unlimited_dims") or ()

    def _may_be_field(self, name: str) -> bool:
        variable = self._variables[name]
        is_numeric = variable.dtype.kind not in "OS" and variable.size > 0
        return is_numeric and name not in self._bounds and len({*variable.dims}) == variable.ndim

    def step_dimension(self) -> str | None:
        """There are steps only where each would hold an array of two or more axes."""
        times = [name for name, role in self._roles.items() if role == "time"]
        times.sort(key=lambda name: name.lower() != "time")
        for time in (
            *times,
            *(n for n in self._roles if n in self._unlimited and not self._roles[n]),
        ):
            over_time = {name: one for name, one in self._variables.items() if time in one.dims}
            counts = [one.ndim for name, one in over_time.items() if self._may_be_field(name)]
            if all(one.dims.count(time) == 1 for one in over_time.values()) and any(
                count in (3, 4) or (count > 4 and time in self._coordinates) for count in counts
            ):
                return str(time)
        return None

    def clock(self, dimension: str | None) -> str | None:
        """What has the steps' times: the coordinate of their dimension, or another of times."""
        others = [name for name, role in self._roles_of_coordinates.items() if role == "time"]
        others.sort(key=lambda name: (name != "time", name == "step"))
        for name in filter(self._variables.__contains__, (dimension or "", *others)):
            one = self._variables[name]
            if one.dims == ((dimension,) if dimension else ()) and one.dtype.kind in "iuf":
                return name if np.isfinite(one.values).all() else None
        return None

    def place(self, name: str, time: str | None, may_be_field: bool) -> Place:
        given = self._variables[name].dims
        within = [one for one in given if one != time]
        components = [one for one in within if self._roles.get(one) == "component"]
        spatial = [one for one in within if one not in components]
        sizes = [self._variables[name].sizes[one] for one in components]
        is_field = may_be_field and self._may_be_field(name) and len(spatial) in (2, 3)
        if is_field and len(sizes) <= 1 and all(1 < size <= 4096 for size in sizes):
            if {"x", "y"} <= {self._roles[one] for one in spatial}:
                spatial.sort(key=lambda one: {"x": 2, "y": 1}.get(self._roles[one] or "", 0))
            stored = spatial + components
            axes = [*map(given.index, stored)]
        else:
            spatial, stored = [], within
            axes = [axis for axis, one in enumerate(given) if one != time]
        has_steps = time in given
        step_axis = given.index(time) if has_steps else 0
        labels = Labels(
            tuple(stored), time if time and has_steps else "", step_axis, name in self._coordinates
        )
        return Place(labels, tuple(spatial), (step_axis,) * has_steps + (*axes,), stored != within)

    def placement(self, spatial: tuple[str, ...], shape: Mapping[str, int]) -> Placement:
        """An axis counts its points if no coordinate can place them."""
        axes = [*(self._axis(name, shape[name]) for name in reversed(spatial)), Axis(1)]
        return Placement(tuple(axes[:3]), len(spatial))

    def _axis(self, name: str, count: int) -> Axis:
        coordinate = self._variables.get(name)
        if coordinate is None or coordinate.dims != (name,) or coordinate.dtype.kind not in "iuf":
            return Axis(count)
        try:
            return axis_through(coordinate.values)
        except InvalidArgumentError:
            return Axis(count)

    def surface(self, spatial: tuple[str, ...], places: Mapping[str, Place]) -> list[str]:
        """The two coordinates that say where a curvilinear grid's points are, or none."""
        by_role = {
            role: name
            for name, role in reversed(self._roles_of_coordinates.items())
            if places[name].labels.dimensions == places[name].spatial == spatial[-2:]
            and self._variables[name].dtype.kind in "iuf"
        }
        return [by_role["x"], by_role["y"]] if {"x", "y"} <= set(by_role) else []
