"""Checks a rank's part of an AMR mesh, and hands it to the writer."""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._amr import AmrMesh
from ._copying import as_outputs
from ._describing import as_arguments, forget_other_kinds, prepare
from ._errors import InvalidArgumentError
from ._output import OutputAmr, OutputAmrField, OutputGrid
from ._placement import Axis, Placement
from ._refinement import in_xyz
from ._sources import Original, Source
from ._values import as_attributes, in_context
from ._writer import Output


def share_of(mesh: AmrMesh, part: int, parts: int) -> OutputAmr:
    """Reads that part of a stored mesh, with the fields' metadata and error bounds."""
    fields = {}
    for name, stored in mesh.items():
        field = fields[name] = OutputAmrField(nodal=stored.nodal)
        original = Original.of(mesh._step, "amr", mesh.name, stored)
        for refinement in range(mesh.refinements):
            boxes = stored.boxes(refinement, part, parts)
            for box, array in zip(boxes, stored.read_boxes(refinement, boxes), strict=True):
                source: Any = Source.of_values(array, stored, original=original)
                field.add_box(refinement, source, box.start)
    return OutputAmr.like(mesh, fields)


def _geometry(mesh: OutputAmr) -> dict[str, Any]:
    dimensions = len(mesh.shape)
    if dimensions not in (2, 3):
        raise InvalidArgumentError(f"it has 2 or 3 dimensions, not the shape {tuple(mesh.shape)}")
    cells = in_xyz(mesh.shape, dimensions, 1)
    first = in_xyz([0] * dimensions if mesh.start is None else mesh.start, dimensions, 0)
    where = OutputGrid({}, origin=mesh.origin, spacing=mesh.spacing)
    axes = Placement(tuple(map(Axis, cells)), dimensions).changed_by(where).axes
    if isinstance(mesh.ratios, int):
        raise InvalidArgumentError("ratios is a list, with one for each refinement after the first")
    ratios: list[Any] = [r if np.ndim(r) else [r] * dimensions for r in mesh.ratios]
    return {
        "allow_gaps": bool(mesh.allow_gaps),
        "dimensions": dimensions,
        "lo": first,
        "hi": [*map(operator.add, first, cells)],
        "origin": [axis.origin for axis in axes],
        "spacing": [axis.spacing for axis in axes],
        "ratios": [in_xyz(ratio, dimensions, 1) for ratio in ratios],
    }


def add_amr(output: Output, mesh: OutputAmr, defaults: Mapping[str, Any]) -> None:
    geometry = _geometry(mesh)
    dimensions = geometry["dimensions"]
    if not isinstance(mesh.fields, Mapping) or not all(
        isinstance(field, OutputAmrField) for field in mesh.fields.values()
    ):
        raise InvalidArgumentError("its fields are OutputAmrFields by name")
    output.add_amr(name=mesh.name, attributes=as_attributes(mesh.attributes), **geometry)
    plain = as_outputs({name: field._field for name, field in mesh.fields.items()})
    for prepared in prepare(plain, defaults):
        field = mesh.fields[prepared.name]
        with in_context(f"field {prepared.name!r}"):
            if not isinstance(field.nodal, str) or not set(field.nodal) <= set("xyz"[:dimensions]):
                raise InvalidArgumentError(f"nodal names axes, as in 'xy', not {field.nodal!r}")
            forget_other_kinds(prepared, "amr")
            arguments = as_arguments(prepared, (), dimensions)
            boxes = zip(field._refinements, arguments.pop("boxes"), strict=True)
            output.add_amr_field(
                [(refinement, *box) for refinement, box in boxes],
                nodal=[axis in field.nodal for axis in "xyz"],
                **arguments,
            )
