"""Checks a rank's part of a curvilinear mesh, and hands it to the writer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ._copying import as_outputs
from ._describing import as_arguments, forget_displaced, prepare
from ._errors import InvalidArgumentError
from ._masks import with_masks
from ._output import OutputGrid, PlannedBlocks, boxes_of
from ._refinement import in_xyz
from ._sources import Source
from ._values import as_attributes, in_context
from ._writer import Output


def _shape_of(block: OutputGrid) -> Sequence[int] | None:
    """None for a block of which this rank says nothing."""
    boxes = [box for field in block.fields.values() for box in boxes_of(field)]
    if block.shape is not None or not boxes:
        return block.shape
    if block.start is not None or any(start is not None for _, start in boxes):
        raise InvalidArgumentError("an array with a start needs the shape of the whole block")
    for part, _ in boxes_of(block.fields["position"]) if "position" in block.fields else ():
        shape = np.shape(part.samples if isinstance(part, Source) else part)
        if len(shape) not in (3, 4) or shape[-1] not in (2, 3):
            raise InvalidArgumentError(
                "its field 'position' is [z, y, x] or [y, x], with 2 or 3 coordinates as a last "
                f"axis, and not of the shape {shape}"
            )
        return shape[:-1]
    for part, _ in boxes:
        if isinstance(part, Source) and part.placement is not None:
            return part.placement.shape
    raise InvalidArgumentError("it has no field 'position'")


def with_outputs(mesh: PlannedBlocks) -> PlannedBlocks:
    """With a shape for each block, and an OutputField for each field."""
    blocks = []
    for given in mesh.blocks:
        with in_context(f"curvilinear mesh {mesh.name!r}: block {given.name!r}"):
            block = replace(given, fields=as_outputs(with_masks(given).fields))
            if (shape := _shape_of(block)) is not None:
                blocks.append(replace(block, shape=shape))
    return replace(mesh, blocks=blocks)


def add_curvilinear(
    output: Output,
    mesh: PlannedBlocks,
    defaults: Mapping[str, Any],
    of_positions: Mapping[str, Any],
) -> None:
    output.add_curvilinear(mesh.name, as_attributes(mesh.attributes))
    for block in mesh.blocks:
        with in_context(f"block {block.name!r}"):
            shape = () if block.shape is None else tuple(block.shape)
            dimensions = len(shape)
            if dimensions not in (2, 3):
                raise InvalidArgumentError(f"it has 2 or 3 dimensions, not the shape {shape}")
            output.add_block(block.name, in_xyz(shape, dimensions, 1))
            start = [0] * dimensions if block.start is None else block.start
            for field in prepare(block.fields, defaults, of_positions):
                with in_context(f"field {field.name!r}"):
                    forget_displaced(field, block)
                    arguments = as_arguments(field, start, dimensions)
                    output.add_block_field(centering=field.given.centering, **arguments)
