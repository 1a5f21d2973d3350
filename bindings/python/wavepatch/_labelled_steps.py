"""Turns xarray's Datasets and DataArrays into steps. It checks them all, and loads no samples."""

import copy
import itertools
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ._dimensions import role_of
from ._errors import InvalidArgumentError
from ._info import Attributes
from ._labelled_array import LabelledArray, LabelledStep
from ._labelled_samples import FILL_NAMES, is_labelled
from ._masks import MASK_NAMES
from ._output import OutputField, OutputGrid, PlannedStep, boxes_of
from ._provenance import Stamp, StepsNote, note_of, without
from ._values import attributes_from_xarray, in_context


def _parts(grid: OutputGrid) -> list[Any]:
    fields = grid.fields.values() if isinstance(grid.fields, Mapping) else ()
    return [part for values in fields for part, _ in boxes_of(values)]


def has_labels(grids: Iterable[OutputGrid]) -> bool:
    return any(is_labelled(part) for grid in grids for part in _parts(grid))


def _taken_apart(grid: OutputGrid, neighbours: Mapping[Hashable, Any]) -> OutputGrid:
    if not has_labels([grid]):
        return grid
    for part in filter(is_labelled, _parts(grid)):
        neighbours = {**getattr(getattr(part, "coords", None), "variables", {}), **neighbours}
    fields: dict[str, Any] = {}
    for name, values in grid.fields.items():
        field = fields[name] = (
            copy.copy(values) if isinstance(values, OutputField) else OutputField()
        )
        boxes: list[tuple[Any, Any]] = []
        with in_context(f"field {name!r}"):
            for part, start in boxes_of(values):
                if is_labelled(part):
                    attributes_from_xarray(
                        {k: v for k, v in part.attrs.items() if k not in FILL_NAMES}
                    )
                    part = LabelledArray(part, neighbours, field.centering == "cell")
                boxes.append((part, start))
        field._boxes = boxes
    return replace(grid, fields=fields)


def _stamps(arrays: list[LabelledArray], time_is_given: bool) -> list[Stamp]:
    """Arrays without a dimension of time are the same in every step."""
    timed = [array.stamps for array in arrays if array.has_steps]
    known = timed or [array.stamps for array in arrays if array.stamps != [(None, None)]]
    if any(stamps != known[0] for stamps in known):
        if time_is_given and not timed:
            return [(None, None)]
        raise InvalidArgumentError("the arrays differ in their times or step numbers")
    return known[0] if known else [(None, None)]


def _in_step(grid: OutputGrid, index: int) -> OutputGrid:
    if not any(isinstance(part, LabelledArray) for part in _parts(grid)):
        return grid
    fields: dict[str, Any] = {}
    for name, values in grid.fields.items():
        boxes = []
        for part, start in boxes_of(values):
            if isinstance(part, LabelledArray):
                own = index if part.has_steps else 0
                if part.is_absent(own):
                    continue
                with in_context(f"field {name!r}"):
                    part = LabelledStep(part, own, part.placement(own))
            boxes.append((part, start))
        if boxes:
            fields[name] = copy.copy(values)
            fields[name]._boxes = boxes
    return replace(grid, fields=fields)


def _by_placement(grid: OutputGrid) -> list[OutputGrid]:
    """A Dataset's variables may lie on several grids, which are named after their dimensions."""
    groups: list[tuple[LabelledStep, dict[str, Any]]] = []
    for (name, values), part in zip(grid.fields.items(), _parts(grid), strict=True):
        for first, fields in groups:
            if first.placement.has_points_of(part.placement):
                fields[name] = values
                break
        else:
            groups.append((part, {name: values}))
    if len(groups) < 2:
        return [replace(grid, name=first.array.grid_name) for first, _ in groups]
    return [
        replace(grid, fields=fields, name=",".join(map(str, first.array.spatial)))
        for first, fields in groups
    ]


def _attributes(grids: list[OutputGrid], has_steps: bool) -> Attributes:
    """What the arrays' coordinates add to a step. Several grids each have their own axes."""
    attributes: Attributes = {}
    for grid in grids:
        prefix = f"{grid.name}/" if len(grids) > 1 else ""
        for part in (part for part in _parts(grid) if isinstance(part, LabelledStep)):
            own = {prefix + name: value for name, value in part.array.axis_attributes.items()}
            own |= part.array.step_attributes(part.index)
            if has_steps and not part.array.has_steps:
                own = {name: value for name, value in own.items() if not name.startswith("time:")}
            if clashes := [name for name in without(own, attributes) if name in attributes]:
                raise InvalidArgumentError(f"the arrays' coordinates differ in {clashes}")
            attributes |= own
    return attributes


def steps_of_arrays(
    given: list[OutputGrid], time_is_given: bool, dataset: Any = None
) -> list[PlannedStep]:
    """`dataset` is the Dataset whose variables are the fields of the only grid, if they are."""
    neighbours = {} if dataset is None else dataset.coords.variables
    grids = [_taken_apart(grid, neighbours) for grid in given]
    arrays = [part for grid in grids for part in _parts(grid) if isinstance(part, LabelledArray)]
    has_steps = any(array.has_steps for array in arrays)
    steps = []
    for index, (number, time) in enumerate(_stamps(arrays, time_is_given)):
        own = [_in_step(grid, index) for grid in grids]
        own = own if dataset is None else _by_placement(own[0])
        steps.append(PlannedStep(own, {}, number, time, _attributes(own, has_steps)))
    return steps


def steps_of_dataset(
    dataset: Any, geometry: Mapping[str, Any], time_is_given: bool, already_stored: Attributes
) -> list[PlannedStep]:
    """Its attributes go to the steps, but for those that the written dataset has as its own."""
    masks = [name for name in MASK_NAMES if name in dataset.coords]
    fields = {name: dataset[name] for name in (*dataset.data_vars, *masks)}
    if unnamed := [name for name, array in fields.items() if not is_labelled(array)]:
        raise InvalidArgumentError(f"name the dimensions of {unnamed}, such as z, y and x")
    used = {*itertools.chain.from_iterable(array.coords for array in fields.values())}
    for name in set(dataset.coords) - used:
        if role_of(name) != str(name).removesuffix("_moving").removesuffix("_cell") or not fields:
            raise InvalidArgumentError(
                f"the coordinate {name!r} belongs to no variable, so it cannot be stored; "
                "leave it out with drop_vars()"
            )
    attributes = without(attributes_from_xarray(dataset.attrs), already_stored)
    note = note_of(dataset, StepsNote)
    steps = steps_of_arrays([OutputGrid(fields, **geometry)], time_is_given, dataset)
    for step in steps:
        if geometry and len(step.grids) > 1:
            raise InvalidArgumentError(
                f"{list(geometry)} cannot hold for the Dataset's several grids"
            )
        hidden = note.hidden_attributes.get((step.number, step.time), {}) if note else {}
        step.attributes = {**attributes, **hidden, **step.attributes}
    return steps


def attributes_of_dataset(dataset: Any) -> Attributes:
    """Without those that opening took from the steps."""
    note = note_of(dataset, StepsNote)
    return without(attributes_from_xarray(dataset.attrs), note.shown_attributes if note else {})
