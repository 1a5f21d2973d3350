"""A mask hides samples of the fields beside it, so it goes where they go."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ._errors import InvalidArgumentError
from ._field import Field, Grid
from ._labelled_samples import is_xarray
from ._output import OutputField, OutputGrid, boxes_of

MASK_NAMES = ("vtkGhostType", "vtkGhostType (cells)")


def mask_of(field: Field) -> Field | None:
    for name in MASK_NAMES[: 2 if field.centering == "cell" else 1]:
        if name in field.grid:
            mask = type(field)(field.grid, name, field.level)
            if (mask.centering, mask.dtype.name, mask.components) == (field.centering, "uint8", 1):
                return mask
    return None


def _mask_of_part(part: Any) -> Any:
    if is_xarray(part, "DataArray"):
        return next((part.coords[name] for name in MASK_NAMES if name in part.coords), None)
    return mask_of(part) if isinstance(part, Field) else None


def _centering(values: Any) -> str:
    for part, _ in boxes_of(values):
        if isinstance(part, Field):
            return part.centering
        if any(str(name).endswith("_cell") for name in getattr(part, "dims", ())):
            return "cell"
    return values.centering if isinstance(values, OutputField) else "point"


def _are_alike(first: Any, second: Any) -> bool:
    if isinstance(first, Field) and isinstance(second, Field):
        if (first.grid._step, repr(first.grid)) == (second.grid._step, repr(second.grid)):
            return True
    elif is_xarray(first, "DataArray") and is_xarray(second, "DataArray"):
        return bool(first.variable.broadcast_equals(second.variable))
    return np.array_equal(first, second)


def with_masks(grid: OutputGrid) -> OutputGrid:
    """With the masks that its fields had, unless it has one for their centering."""
    if not isinstance(grid.fields, Mapping) or isinstance(grid.fields, Grid):
        return grid
    fields: dict[str, Any] = dict(grid.fields)
    given = {_centering(fields[name]) for name in MASK_NAMES if name in fields}
    added: dict[str, list[tuple[Any, Any]]] = {}
    for name, values in grid.fields.items():
        boxes = [(m, at) for part, at in boxes_of(values) if (m := _mask_of_part(part)) is not None]
        if not boxes or (centering := _centering(values)) in given:
            continue
        if centering in added:
            if all(
                _are_alike(a, b) for (a, _), (b, _) in zip(added[centering], boxes, strict=False)
            ):
                continue
        elif (mask_name := boxes[0][0].name) not in fields:
            fill = boxes[0][0].fill if isinstance(boxes[0][0], Field) else None
            fields[mask_name] = OutputField(centering=centering, fill=fill)
            fields[mask_name]._boxes = added[centering] = boxes
            continue
        raise InvalidArgumentError(
            f"field {name!r} has another vtkGhostType than the fields beside it; "
            "give the one that is meant, or give each field an OutputGrid with a name"
        )
    return replace(grid, fields=fields)
