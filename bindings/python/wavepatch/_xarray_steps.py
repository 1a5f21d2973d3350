"""Chooses how an xarray Dataset is written.

Labelled steps can hold any Dataset. One that shows a grid in wavepatch's own terms, such as cells
or a part of a larger grid, is written as that grid.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ._appending import EarlierSteps
from ._dimensions import role_of
from ._encoding import with_coordinates_named
from ._errors import InvalidArgumentError
from ._info import Attributes
from ._labelled_dataset import LabelledSteps
from ._labelled_steps import attributes_of_dataset, steps_of_dataset
from ._output import PlannedStep
from ._provenance import ArrayNote, AxisNote, FieldNote, GridNote, note_of, without
from ._values import attributes_from_xarray

# Compared with the default, these make 2D fields smaller and quicker to write and to read.
FLAT_PATCH = (64, 256, 256)


def _grid_note(dataset: Any) -> GridNote | None:
    notes = (note_of(v, FieldNote) or note_of(v, AxisNote) for v in dataset.variables.values())
    return next((note.grid for note in notes if note), None)


def _shows_a_grid(dataset: Any) -> bool:
    own = {f"{axis}_{ending}" for axis in "xyz" for ending in ("cell", "moving")}
    return _grid_note(dataset) is not None or bool(own & {*dataset.dims, *dataset.coords})


def _roles(array: Any) -> list[str | None]:
    return [role_of(name, array.coords.variables.get(name)) for name in array.dims]


def _is_field(array: Any) -> bool:
    roles = _roles(array)
    is_spatial = None not in roles and sum(role in ("x", "y", "z") for role in roles) >= 2
    return is_spatial and array.dtype.kind in "biufc" and note_of(array, ArrayNote) is None


def _split(dataset: Any) -> tuple[Any, Any, str | None]:
    """What is on the grid, all else, and the dimension of the grid's steps."""
    fields = [dataset[name] for name in dataset.data_vars if _is_field(dataset[name])]
    used = {name for field in fields for name in field.dims}
    on_grid = {field.name for field in fields}
    for name, values in dataset.coords.variables.items():
        is_axis = role_of(name) == str(name).removesuffix("_moving").removesuffix("_cell")
        is_position = str(name).startswith("position_")
        if note_of(values, ArrayNote) is None and (
            is_axis or is_position or {*values.dims} <= used
        ):
            on_grid.add(name)
    times = (n for f in fields for n, role in zip(f.dims, _roles(f), strict=True) if role == "time")
    rest = dataset.drop_vars(on_grid)
    return dataset.drop_vars(list(rest.variables)), rest, next(times, None)


def attributes_of(dataset: Any) -> Attributes:
    """Those that it brings along for a new dataset."""
    attributes = attributes_of_dataset(dataset)
    if not _shows_a_grid(dataset) and (
        named := with_coordinates_named(dataset)[1].get("coordinates")
    ):
        attributes["coordinates"] = named
    return attributes


def is_flat(dataset: Any) -> bool:
    """Whether it gets labelled steps whose grids are all 2D."""
    if _shows_a_grid(dataset):
        return False
    counts = (
        sum(
            role != "time" and size > 1
            for role, size in zip(_roles(array), array.shape, strict=True)
        )
        for array in dataset.data_vars.values()
    )
    return max(counts, default=0) == 2


def steps_of(
    dataset: Any,
    geometry: Mapping[str, Any],
    time_is_given: bool,
    already_stored: Attributes,
    is_lossy: bool,
    earlier: EarlierSteps | None,
) -> Sequence[PlannedStep]:
    if geometry or _shows_a_grid(dataset):
        note = _grid_note(dataset)
        grid, rest, time = _split(dataset)
        try:
            if grid.data_vars or geometry:
                steps = steps_of_dataset(grid, geometry, time_is_given, already_stored)
                return LabelledSteps(rest, {}, is_lossy, (steps, time)) if rest.variables else steps
        except InvalidArgumentError:
            # Labelled steps would lose what says where these samples are.
            if geometry or (note and (note.is_block or note.rotated)):
                raise
    _, attributes = with_coordinates_named(dataset)
    own = without(attributes_from_xarray(attributes), already_stored)
    return LabelledSteps(dataset, own, is_lossy, earlier=earlier, has_own_time=not time_is_given)
