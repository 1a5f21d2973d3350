"""Lets what was read be written again, with its place, its metadata and its error bound."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ._curvilinear import Block, CurvilinearMesh
from ._dataset import Step
from ._dimensions import role_of
from ._errors import InvalidArgumentError
from ._field import Field, Grid
from ._info import Labels
from ._labelled_array import LabelledStep
from ._labelled_samples import as_source, is_xarray
from ._output import OutputField, OutputGrid, OutputParticles, PlannedBlocks, PlannedStep
from ._particles import ParticleSet
from ._placement import Placement
from ._provenance import FieldNote, known_error, note_of
from ._sources import Original, Source
from ._values import in_context
from ._variable import Variable

Given = TypeVar("Given", bound=OutputField)


class CopiedGrid(OutputGrid):
    """It is written even if it has no fields."""


def grid_to_copy(grid: Grid) -> OutputGrid:
    if isinstance(grid, Block):
        return OutputGrid(grid, name=grid.name, shape=grid.shape)
    axes = Placement.of_stored(grid._raw).axes
    return CopiedGrid(
        grid,
        name=grid.name,
        shape=grid.shape,
        origin=grid.origin,
        spacing=grid.spacing,
        coordinates={name: axis.coordinates for name, axis in zip("xyz", axes, strict=True)},
        direction=grid.direction,
    )


def blocks_to_copy(mesh: CurvilinearMesh) -> PlannedBlocks:
    return PlannedBlocks(mesh.name, mesh.attributes, [*map(grid_to_copy, mesh.values())])


def step_to_copy(step: Step) -> PlannedStep:
    step._refuse_unreadable()
    return PlannedStep(
        [grid_to_copy(grid) for grid in step.grids.values()],
        dict(step.particles),
        step.number,
        step.time,
        step.attributes,
        amr=[*step.amr.values()],
        curvilinear=[*map(blocks_to_copy, step.curvilinear.values())],
        unstructured=[*step.unstructured.values()],
        variables=dict(step.variables),
        is_labelled=True,
    )


def _as_source(part: Any) -> Any:
    if isinstance(part, Field):
        return Source.of_field(part)
    if isinstance(part, Variable):
        return Source.of_variable(part)
    if isinstance(part, LabelledStep):
        return part.load()
    if is_xarray(part, "DataArray", "Variable"):
        note = note_of(part, FieldNote)
        source = as_source(part, None, "", note.in_any_step if note else None)
        return source if note else replace(source, error=known_error(part))
    return part


def as_output(given: Given) -> Given:
    """With what its sources say about it, unless the caller says otherwise."""
    boxes = [(_as_source(part), start) for part, start in given._boxes]
    sources = [part for part, _ in boxes if isinstance(part, Source)]
    if not sources:
        return given
    first = sources[0]
    field = copy.copy(given)
    field.centering = first.centering or given.centering
    field.attributes = {**first.attributes, **(given.attributes or {})}
    field._boxes = boxes
    field._labels = first.labels
    fills = [source.fill for source in sources if source.fill is not None]
    field._options = ({"fill": fills[0]} if fills else {}) | given._options
    return field


def drop_labels(step: PlannedStep) -> None:
    """Without the coordinates that they name, xarray would not know where the fields are."""
    for _, grid in step.grids_and_blocks():
        for field in grid.fields.values():
            if isinstance(field, OutputField) and field._labels.dimensions:
                field._labels = Labels(has_characters=field._labels.has_characters)


def as_outputs(fields: Any) -> dict[str, OutputField]:
    if not isinstance(fields, Mapping) or not all(isinstance(name, str) for name in fields):
        raise InvalidArgumentError("fields are given by name, as in {'T': array}")
    outputs = {}
    for name, values in fields.items():
        with in_context(f"field {name!r}"):
            name.encode()
            outputs[name] = as_output(
                values if isinstance(values, OutputField) else OutputField(values)
            )
    return outputs


def particle_set_of(given: Any) -> ParticleSet | None:
    fields = given.fields if isinstance(given, OutputParticles) else given
    return fields if isinstance(fields, ParticleSet) else None


def as_particles(given: Any, part: int, parts: int, is_whole: bool = False) -> OutputParticles:
    """With an OutputField for each field. Of a set that was read, it reads only that part.

    With `is_whole`, the ranks write all of such a set between them, and it may keep its files.
    """
    particles = given if isinstance(given, OutputParticles) else OutputParticles(given)
    fields: Any = particles.fields
    if isinstance(fields, ParticleSet):
        columns = fields.read(part=part, parts=parts)
        particles = replace(
            particles, attributes={**fields.attributes, **(particles.attributes or {})}
        )
        fields = {
            name: Source.of_values(
                columns[name],
                info,
                original=Original.of(fields._step, "particles", fields.name, info)
                if is_whole
                else None,
            )
            for name, info in fields.fields.items()
        }
    elif isinstance(fields, np.ndarray) and fields.dtype.names:
        fields = {member: fields[member] for member in fields.dtype.names}
    elif is_xarray(fields, "Dataset"):
        particles = replace(particles, attributes={**fields.attrs, **(particles.attributes or {})})
        fields = {name: fields[name] for name in fields.variables}
    if isinstance(fields, Mapping):
        fields = {name: _by_particle(name, values) for name, values in fields.items()}
    return replace(particles, fields=as_outputs(fields))


def _by_particle(name: Any, values: Any) -> Any:
    if not is_xarray(values, "DataArray"):
        return values
    roles = {role_of(axis, values.coords.variables.get(axis)): axis for axis in values.dims}
    if "time" in roles:
        raise InvalidArgumentError(
            f"field {name!r} has the dimension {roles['time']!r}; write particles step by step"
        )
    return values.transpose(..., roles["component"]) if "component" in roles else values
