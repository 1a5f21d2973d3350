"""Turns any xarray Dataset into labelled steps, in which each array keeps its name and its form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._appending import EarlierSteps
from ._encoding import compact, storable, with_coordinates_named
from ._info import Attributes
from ._layout import ORDER_ATTRIBUTE, Layout, Place
from ._loading import Loader, Ordered, in_one_chunk
from ._output import OutputField, OutputGrid, PlannedBlocks, PlannedStep, StepsOnDemand
from ._placement import Axis, Placement
from ._provenance import ArrayNote, AxisNote, dataset_note_of, known_error, note_of
from ._scratch import Loaded, Scattered
from ._sources import Origin, Source
from ._surface_positions import positions_of
from ._values import TOLERANCES, attributes_from_xarray, in_context
from ._writer import takes_general_tolerance


@dataclass(frozen=True)
class _Array:
    variable: Any
    place: Place
    options: Mapping[str, Any]
    is_lossy: bool
    errors: Sequence[tuple[float, ...] | None]
    """By step."""

    def field(self, values: Loaded, index: int, **about: Any) -> OutputField:
        values, attributes = compact(values, self.variable, self.is_lossy)
        fill = attributes.pop("_FillValue", None) if values.dtype.kind != "O" else None
        if fill is not None:
            fill = np.ravel(fill)[0].item()
            fill = (fill or b"\0")[0] if isinstance(fill, bytes) else fill.real
        if self.place.is_reordered:
            attributes[ORDER_ATTRIBUTE] = list(self.variable.dims)
        # Only floats can have been changed by a tolerance.
        error = self.errors[index] if values.dtype.kind in "fc" else ()
        source: Any = Source(
            values,
            centering="point",
            attributes=attributes_from_xarray(attributes),
            fill=fill,
            error=error,
            labels=self.place.labels,
            **about,
        )
        return OutputField(source, **self.options)


def _errors_of(array: Any, count: int, is_coordinate: bool) -> list[tuple[float, ...] | None]:
    note = note_of(array, ArrayNote)
    if is_coordinate:
        return [(max(note.errors),) if note else ()] * count
    error = known_error(array)
    places = note.dataset.places_of(array) if note and error and any(error) else None
    if note and places and len(places) == count:
        return [(note.errors[place],) for place in places]
    return [error] * count


class LabelledSteps(StepsOnDemand):
    """Checks all arrays at once, and loads each step when it is asked for.

    is_lossy: whether the writer has a tolerance for all fields.
    beside: steps that get the arrays as variables, and the dimension that makes those steps.
    earlier: those that the new steps are added to.
    has_own_time: false if the caller gives the step's time.
    """

    def __init__(
        self,
        dataset: Any,
        attributes: Attributes,
        is_lossy: bool,
        beside: tuple[Sequence[PlannedStep], str | None] | None = None,
        earlier: EarlierSteps | None = None,
        has_own_time: bool = True,
    ) -> None:
        variables, _ = with_coordinates_named(dataset)
        for name, variable in variables.items():
            with in_context(f"variable {name!r}"):
                variables[name] = storable(variable)
                attributes_from_xarray(variables[name].attrs)
        layout = Layout(dataset, variables)
        time = beside[1] if beside else layout.step_dimension()
        self._count = len(beside[0]) if beside else dataset.sizes.get(time, 1)
        self._beside = beside[0] if beside else None
        self._attributes = attributes
        clock = None if beside else layout.clock(time)
        durations = {name for name in variables if dataset.variables[name].dtype.kind == "m"}
        if earlier:
            variables |= earlier.in_same_time_units(variables, clock, durations)
        self._times = np.ravel(variables[clock].values).astype(np.float64) if clock else None
        self._numbers, self._origin = self._where_from(dataset, time)
        self._read_numbers = self._numbers
        if earlier:
            replacing = earlier.numbers_at(clock, self._times if has_own_time else None)
            self._numbers = self._numbers or replacing
            earlier.check_units(variables, clock, durations, self._numbers or ())

        places = {name: layout.place(name, time, not beside) for name in variables}
        self._arrays = {}
        for name, place in places.items():
            given = dataset[name]
            options = {key: given.encoding[key] for key in TOLERANCES if key in given.encoding}
            if given.dtype.kind not in "fc":
                options = {"tolerance": None}
            shape = tuple(variables[name].sizes[one] for one in place.labels.dimensions)
            is_reached = takes_general_tolerance(shape, place.labels.is_coordinate)
            if place.spatial and len(shape) > len(place.spatial):
                variables[name] = in_one_chunk(variables[name], place.labels.dimensions[-1])
            is_lossy_here = any(options.values()) if options else is_lossy and is_reached
            errors = _errors_of(given, self._count, place.labels.is_coordinate)
            self._arrays[name] = _Array(variables[name], place, options, is_lossy_here, errors)
        grids = dict.fromkeys(place.spatial for place in places.values() if place.spatial)
        self._placements = {grid: layout.placement(grid, dataset.sizes) for grid in grids}
        self._surfaces = {grid: layout.surface(grid, places) for grid in grids}
        ordered = {
            name: Ordered(variables[name], place.axes, bool(place.labels.step_dimension))
            for name, place in places.items()
        }
        self._loader = Loader(ordered, self._count)
        self._last: dict[int, PlannedStep] = {}

    def _where_from(self, dataset: Any, time: str | None) -> tuple[list[int] | None, Origin | None]:
        """The steps' own numbers, and the dataset that they were read from."""
        numbers, origin = None, None
        axes = (note_of(one, AxisNote) for one in dataset.coords.variables.values())
        if grid := next((axis.grid for axis in axes if axis), None):
            origin = Origin(grid.folder, tuple(grid.times), "")
        elif note := dataset_note_of(dataset):
            origin = Origin(note.folder, note.numbers, "")
            if (places := note.places_of(dataset)) is not None:
                numbers = [note.numbers[place] for place in places]
        step = dataset.coords.variables.get("step")
        if step is not None and step.dtype.kind in "iu" and set(step.dims) <= {time}:
            numbers = np.ravel(step.values).tolist()
        fit = numbers and len(numbers) == self._count and np.all(np.diff([-1, *numbers]) > 0)
        return numbers if fit else None, origin

    @property
    def numbered(self) -> Sequence[PlannedStep]:
        """The steps with their numbers, but without anything that has to be loaded."""
        numbers: Sequence[int | None] = self._numbers or [None] * self._count
        return self._beside or [PlannedStep([], {}, number) for number in numbers]

    def __len__(self) -> int:
        return int(self._count)

    def _step(self, index: int) -> PlannedStep:
        if index not in self._last:
            self._last.clear()  # So that only one step is in memory.
            self._last[index] = self._load(index)
        return self._last[index]

    def _load(self, index: int) -> PlannedStep:
        values = self._loader.step(index)
        number = self._numbers[index] if self._numbers else None
        origin = self._origin
        if origin and self._read_numbers and number in origin.numbers:
            origin = origin._replace(numbers=(number,))
        by_grid: dict[tuple[str, ...], dict[str, Any]] = {}
        for name, array in self._arrays.items():
            about = {"placement": self._placements.get(array.place.spatial), "origin": origin}
            with in_context(f"variable {name!r}"):
                field = array.field(values[name], index, **about)
            by_grid.setdefault(array.place.spatial, {})[name] = field
        variables = by_grid.pop((), {})
        if self._beside is not None:
            return replace(self._beside[index], variables=variables)
        time = None if self._times is None else float(self._times[index])
        step = PlannedStep(
            [], {}, number, time, self._attributes, variables=variables, is_labelled=True
        )
        for spatial, fields in by_grid.items():
            name = ",".join(spatial) if len(by_grid) > 1 else ""
            is_large = any(isinstance(values[one], Scattered) for one in fields)
            if "position" not in values and (at := self._positions(spatial, values, is_large)):
                block = OutputGrid(
                    {"position": at, **fields}, shape=self._placements[spatial].shape
                )
                step.curvilinear.append(PlannedBlocks(name, {}, [block]))
            else:
                step.grids.append(OutputGrid(fields, name=name))
        return step

    def _positions(
        self, spatial: tuple[str, ...], values: Mapping[str, Loaded], is_large: bool
    ) -> OutputField | None:
        """None unless two coordinates place every point."""
        surface = [
            (values[name], self._arrays[name].variable.attrs.get("_FillValue", np.nan))
            for name in self._surfaces[spatial]
        ]
        placement = self._placements[spatial]
        if not surface or (positions := positions_of(surface, placement, is_large)) is None:
            return None
        counted = Placement(tuple(Axis(axis.count) for axis in placement.axes), len(spatial))
        source: Any = Source(positions, counted, "point", {}, None, ())
        return OutputField(source)
