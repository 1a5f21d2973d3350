"""One xarray DataArray, taken apart into steps, a place, samples and attributes."""

import sys
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._dimensions import as_times, dimensions_by_role, role_of
from ._errors import InvalidArgumentError
from ._info import Attributes
from ._labelled_samples import as_source, declared_fill, is_xarray
from ._masks import MASK_NAMES
from ._placement import Axis, Placement, axis_around, axis_through
from ._positions import part_at, position_names
from ._provenance import AxisNote, FieldNote, Stamp, StoredField, known_error, note_of
from ._sources import Origin, Source
from ._values import as_attributes, in_context


class LabelledArray:
    """`neighbours` are the coordinates of its Dataset, among which its cells' edges may be."""

    def __init__(self, array: Any, neighbours: Mapping[Hashable, Any], on_cells: bool) -> None:
        array = sys.modules["xarray"].DataArray(array) if is_xarray(array, "Variable") else array
        if sum(role_of(d, array.coords.variables.get(d)) != "time" for d in array.dims) < 2:
            raise self._too_flat(array)
        self._by_role = dimensions_by_role(array)
        self.spatial = [self._by_role[role] for role in "zyx" if role in self._by_role]
        """The names of its dimensions, in the order z, y, x."""
        if len(self.spatial) < 2:
            raise self._too_flat(array)
        on_cells |= all(str(name).endswith("_cell") for name in self.spatial)
        self.centering = "cell" if on_cells else "point"
        self._time = self._by_role.get("time")
        self.has_steps = self._time is not None
        self._variable = array.variable
        self._neighbours = neighbours
        self._note = note_of(array, FieldNote)
        notes = [self._note, *(note_of(c, AxisNote) for c in array.coords.variables.values())]
        self._grid = next((note.grid for note in notes if note), None)
        self.grid_name = self._grid.name if self._grid else ""
        self._error = None if self._grid else known_error(array)
        declared_fill(array.attrs)

        self._unused = {n: c for n, c in array.coords.variables.items() if n not in MASK_NAMES}
        self._step_attributes: Attributes = {}
        self.axis_attributes: Attributes = {}
        """Those of its coordinates, with names such as "y:units"."""
        self.stamps = self._take_stamps()
        self._uses = Counter(self.stamps)
        self._coordinates = {role: self._take_coordinate(role) for role in "xyz"}
        self._fixed_axes: dict[str, Axis] = {}
        self._positions = self._take_positions()
        self._check_unused_coordinates()

    @staticmethod
    def _too_flat(array: Any) -> InvalidArgumentError:
        return InvalidArgumentError(
            f"a field has 2 or 3 dimensions in space, and it has the dimensions {array.dims}; "
            "leave it out with drop_vars()"
        )

    def _per_step(self, role: str) -> list[Hashable]:
        """The unused coordinates that have that role and one value in each step."""
        return [
            name
            for name, values in self._unused.items()
            if set(values.dims) <= {self._time} and role_of(name, values) == role
        ]

    def _take_stamps(self) -> list[Stamp]:
        count = self._variable.sizes[self._time] if self.has_steps else 1
        if count == 0:
            raise InvalidArgumentError(f"its dimension {self._time!r} is empty")
        numbers: list[Any] = [None] * count
        times: list[Any] = [None] * count
        names = [name for name in self._per_step("time") if self._unused[name].size == count]
        if "step" in names and self._unused["step"].dtype.kind in "iu":
            names.remove("step")
            step = self._unused.pop("step")
            numbers = np.ravel(step.values).tolist()
            self._step_attributes |= _named_after("step", "step", step.attrs)
        if names:
            name = min(names, key=lambda name: (name != self._time, name != "time"))
            time = self._unused.pop(name)
            with in_context(f"coordinate {name!r}"):
                values, units = as_times(time.values)
            times = values.tolist()
            self._step_attributes |= _named_after("time", name, time.attrs | units)
        return list(zip(numbers, times, strict=True))

    def _take_coordinate(self, role: str) -> tuple[Hashable, Any]:
        """An axis that is no dimension may have a single value, as after sel()."""
        own = f"{role}_cell" if self.centering == "cell" else role
        if role in self._by_role:
            name = self._by_role[role]
            moving = self._unused.get(f"{name}_moving")
            moves = moving is not None and set(moving.dims) - {self._time} == {name}
            key = f"{name}_moving" if moves and name not in self._unused else name
        else:
            names = [n for n in self._per_step(role) if self._unused[n].dtype.kind in "iuf"]
            key = min(names, key=lambda n: str(n).removesuffix("_moving") != own, default=None)
            name = own if key is None else str(key).removesuffix("_moving")
        coordinate = self._unused.pop(key, None)
        if coordinate is not None and coordinate.dtype.kind not in "iuf":
            raise InvalidArgumentError(f"coordinate {name!r} is {coordinate.dtype}, not numbers")
        attributes = {} if coordinate is None else coordinate.attrs
        self.axis_attributes |= _named_after(own, name, attributes)
        if own != role and role in self._neighbours:
            self.axis_attributes |= _named_after(role, role, self._neighbours[role].attrs)
        return name, coordinate

    def _take_positions(self) -> list[Any]:
        """The coordinates that say where a rotated grid's samples are, if it has them."""
        if self._grid and self._grid.is_block:
            raise InvalidArgumentError(
                "it is on a curvilinear block, and a grid would lose its positions; write the "
                "Block that wavepatch.open() gives, or plain arrays in an OutputBlock"
            )
        names = position_names(self.centering)
        if not (self._grid and self._grid.rotated and set(names) <= set(self._unused)):
            return []
        if any(coordinate is not None for _, coordinate in self._coordinates.values()):
            raise InvalidArgumentError(
                f"it has both coordinates along its axes and {names}; leave one kind out with "
                "drop_vars()"
            )
        return [self._unused.pop(name) for name in names]

    def _rotated_placement(self, by_number: Mapping[int, Placement], index: int) -> Placement:
        whole = by_number.get(self.stamps[index][0] or 0, next(iter(by_number.values())))
        roles = {role: self._by_role[role] for role in "xyz" if role in self._by_role}

        def positions_along(dimension: Hashable) -> Any:
            first = {name: 0 for name in self.spatial if name != dimension}
            return np.stack([self._in_step(p, index).isel(first) for p in self._positions], -1)

        lines = {role: positions_along(name) for role, name in roles.items()}
        return part_at(whole, positions_along(None), lines, self.centering)

    def _check_unused_coordinates(self) -> None:
        labels = self._unused.get(self._by_role.get("component"))
        if labels is not None and labels.values.tolist() == list(range(labels.size)):
            del self._unused[self._by_role["component"]]
        for name, values in self._unused.items():
            if not set(values.dims) <= {self._time}:
                raise InvalidArgumentError(
                    f"the coordinate {name!r} over {values.dims} cannot be stored, since a grid "
                    "has one list of numbers for each of x, y and z; leave it out with drop_vars()"
                )
            self._step_attributes |= _named_after(str(name), name, values.attrs)

    def _in_step(self, variable: Any, index: int) -> Any:
        return variable.isel({self._time: index}) if self._time in variable.dims else variable

    def _stored(self, index: int) -> StoredField | None:
        if self._note is None:
            return None
        return self._note.by_step.get(self.stamps[index]) or self._note.in_any_step

    def is_absent(self, index: int) -> bool:
        """True if it is only the NaNs that stand for a step without the field."""
        was_absent = self._note and self._note.by_step.get(self.stamps[index], True) is None
        return bool(was_absent and self._in_step(self._variable, index).isnull().all())

    def step_attributes(self, index: int) -> Attributes:
        """A coordinate that has one value in a step, and is no axis, becomes an attribute."""
        attributes = dict(self._step_attributes)
        for name, coordinate in self._unused.items():
            value = self._in_step(coordinate, index).values
            is_date = value.dtype.kind in "Mm" or hasattr(value.item(), "calendar")
            attributes |= as_attributes({str(name): str(value[()]) if is_date else value.item()})
        return attributes

    def placement(self, index: int) -> Placement:
        if self._grid and self._positions:
            return self._rotated_placement(self._grid.rotated, index)
        axes = []
        for role, (name, coordinate) in self._coordinates.items():
            with in_context(f"coordinate {name!r}"):
                axes.append(self._fixed_axes.get(role) or self._axis(role, coordinate, index))
            if coordinate is not None and self._time not in coordinate.dims:
                self._fixed_axes[role] = axes[-1]
        return Placement(tuple(axes), 3 if "z" in self._by_role else 2)

    def _likely_axes(self, coordinate: Any, index: int) -> list[Axis]:
        note = note_of(coordinate, AxisNote)
        axis = note and (note.by_number.get(None) or note.by_number.get(self.stamps[index][0]))
        return [axis] if axis else []

    def _axis(self, role: str, coordinate: Any, index: int) -> Axis:
        count = self._variable.sizes[self._by_role[role]] if role in self._by_role else None
        on_cells = self.centering == "cell" and count is not None
        likely = []
        edges = self._neighbours.get(role, self._neighbours.get(f"{role}_moving"))
        if on_cells and edges is not None and edges is not coordinate:
            points = self._in_step(edges, index).values
            if points.ndim == 1 and np.isfinite(points).all() and role not in self.spatial:
                likely = [axis_through(points, self._likely_axes(edges, index))]
        if coordinate is not None:
            values = np.ravel(self._in_step(coordinate, index).values)
            likely += self._likely_axes(coordinate, index)
            return axis_around(values, likely) if on_cells else axis_through(values, likely)
        if count is None:
            stored = self._stored(index)
            return stored.z if role == "z" and stored and stored.z else Axis(1)
        if likely and likely[0].centres().size != count:
            raise InvalidArgumentError(f"{likely[0].count} points cannot bound {count} cells")
        return likely[0] if likely else Axis(count + on_cells)

    def load(self, index: int, placement: Placement) -> Source:
        roles = ["z", "y", "x", "component"][3 - placement.dimensions :]
        order = [self._by_role[role] for role in roles if role in self._by_role]
        variable = self._in_step(self._variable, index).compute().transpose(*order)
        flat = [i for i, role in enumerate(roles[:-1]) if role not in self._by_role]
        source = as_source(variable, placement, self.centering, self._stored(index))
        samples = np.expand_dims(np.asarray(source.samples), flat)
        if (grid := self._grid) is None:
            return replace(source, samples=samples, error=self._error)
        stamp = number, _ = self.stamps[index]
        numbers = grid.numbers_at(stamp)
        # concat() keeps only the notes of its first part.
        has_grown = self._note is not None and samples.size > self._note.size
        is_joined = has_grown or not numbers or self._uses[stamp] > 1
        is_computed = self._note is None and grid.is_lossy
        error = None if samples.dtype.kind in "fc" and (is_joined or is_computed) else source.error
        # Its times may have been changed.
        origin = Origin(grid.folder, numbers or grid.numbers_at((number, None)), grid.name)
        return replace(source, samples=samples, error=error, origin=origin)


def _named_after(own: str, name: Hashable, attributes: Mapping[Any, Any]) -> Attributes:
    """A coordinate's attributes as a step's, with its name if that is not the one it will get."""
    renamed = {} if name == own else {"name": str(name)}
    with in_context(f"coordinate {name!r}"):
        plain = as_attributes({**renamed, **attributes})
    return {f"{own}:{key}": value for key, value in plain.items()}


@dataclass(frozen=True)
class LabelledStep:
    """A step of an array, which is not loaded until it is written."""

    array: LabelledArray
    index: int
    placement: Placement

    def load(self) -> Source:
        return self.array.load(self.index, self.placement)
