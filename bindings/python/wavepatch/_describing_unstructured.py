"""Checks a rank's piece of an unstructured mesh, and hands it to the writer."""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._cell_types import CellType
from ._copying import as_outputs
from ._describing import as_rows, prepare
from ._errors import InvalidArgumentError
from ._output import PIECE_ARRAYS, OutputUnstructured
from ._sources import Original, Source
from ._unstructured import MeshPiece
from ._values import as_attributes, in_context
from ._writer import Output


def piece_to_copy(piece: MeshPiece, is_whole: bool = False) -> OutputUnstructured:
    """With the fields' metadata and error bounds. A field that the mesh lacks is as given."""
    fields: dict[str, Any] = dict(piece.fields)
    for name, info in piece.mesh.fields.items():
        if isinstance(fields.get(name), np.ndarray):
            mesh = piece.mesh
            original = (
                Original.of(mesh._step, "unstructured", mesh.name, info) if is_whole else None
            )
            fields[name] = Source.of_values(fields[name], info, info.centering, original)
    return OutputUnstructured.like(piece, fields)


def _as_integers(name: str, given: Any) -> NDArray[Any]:
    """The array itself, if it is packed."""
    array = np.asarray(given)
    if array.ndim != 1 and (name, array.ndim) != ("connectivity", 2):
        raise InvalidArgumentError(f"{name} cannot have the shape {array.shape}")
    if array.size == 0 or (array.dtype == bool and name.startswith("ghost")):
        return array.astype(np.uint8)
    if array.dtype.kind not in "iu" or np.ma.is_masked(given):
        kind = "masked" if np.ma.is_masked(given) else array.dtype
        raise InvalidArgumentError(f"{name} must be plain integers, and not {kind}")
    return np.require(array, array.dtype.newbyteorder("="), ["C", "A"])


def _as_cell_type(given: Any) -> CellType:
    try:
        if isinstance(given, str):
            return CellType[given.upper()]
        return CellType(operator.index(given))
    except (KeyError, TypeError, ValueError):
        raise InvalidArgumentError(f"{given!r} is no wavepatch.CellType") from None


def _cells_of(mesh: OutputUnstructured) -> dict[str, Any]:
    arrays: dict[str, Any] = {name: getattr(mesh, name) for name in PIECE_ARRAYS}
    cell_type = CellType.EMPTY
    if np.ndim(arrays["cell_types"]) == 0:
        cell_type, arrays["cell_types"] = _as_cell_type(mesh.cell_types), None
    arrays = {name: None if a is None else _as_integers(name, a) for name, a in arrays.items()}
    if (rows := arrays["connectivity"]) is not None and rows.ndim == 2:
        arrays["connectivity"] = rows.ravel()
        # With them the library refuses rows that are not the cells' size.
        if arrays["offsets"] is None:
            arrays["offsets"] = np.arange(len(rows) + 1) * rows.shape[1]
    return {"cell_type": int(cell_type), **arrays}


def add_unstructured(
    output: Output,
    mesh: OutputUnstructured,
    defaults: Mapping[str, Any],
    of_positions: Mapping[str, Any],
) -> None:
    cells = _cells_of(mesh)
    fields = {}
    for field in prepare(as_outputs(mesh.fields), defaults, of_positions):
        with in_context(f"field {field.name!r}"):
            centering = field.given.centering
            fields[field.name] = {"centering": centering, **as_rows(field, centering)}
    has_cells = cells["connectivity"] is not None and cells["connectivity"].size > 0
    if "position" not in fields and (fields or has_cells):
        raise InvalidArgumentError("it has no field 'position'")
    output.add_unstructured(
        name=mesh.name,
        attributes=as_attributes(mesh.attributes),
        is_poly_data=bool(mesh.is_poly_data),
        point_id_name=mesh.point_id_name,
        cell_id_name=mesh.cell_id_name,
        points=len(fields["position"]["values"]) if fields else 0,
        **cells,
    )
    for name, arguments in fields.items():
        with in_context(f"field {name!r}"):
            output.add_unstructured_field(**arguments)
