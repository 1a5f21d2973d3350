"""Makes VTK's data of what the library has read."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import (
    VTK_SIGNED_CHAR,
    vtkPoints,
    vtkTypeInt32Array,
    vtkTypeInt64Array,
)
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkDataSetAttributes

from ._library import Reply


def _array(name: str, values: Any) -> Any:
    """A copy, since VTK's filters may share an array's memory for longer than the array lives."""
    # ParaView 5.11 would choose char, which has no sign on Arm.
    array_type = VTK_SIGNED_CHAR if values.dtype == np.int8 else None
    array = numpy_to_vtk(values, deep=True, array_type=array_type)
    if array.GetNumberOfTuples() != len(values):
        raise MemoryError
    array.SetName(name)
    return array


def _take_samples(block: Reply, index: int) -> Any:
    field = block.result["arrays"][index]
    taken = block.call("take_array", index=index)
    samples = taken.memory(taken.result, field["bytes"]).view(field["type"])
    return samples.reshape(-1, field["components"])


def _add_bound_and_fill(mesh: Any, field: dict[str, Any]) -> None:
    numbers = {}
    if max(field["error_bound"]) > 0:
        numbers["ErrorBound"] = field["error_bound"]
    if isinstance(field["fill"], float) and math.isfinite(field["fill"]):
        numbers["FillValue"] = [field["fill"]]
    for prefix, values in numbers.items():
        mesh.GetFieldData().AddArray(_array(f"{prefix}:{field['name']}", np.array(values, float)))


def _add_field(mesh: Any, field: dict[str, Any], samples: Any) -> None:
    data = mesh.GetPointData() if field["centering"] == "point" else mesh.GetCellData()
    array = _array(field["name_in_vtk"], samples)
    data.AddArray(array)
    if field["components"] == 1 and not field["is_mask"] and data.GetScalars() is None:
        data.SetScalars(array)
    if field["components"] == 3 and data.GetVectors() is None:
        data.SetVectors(array)


def fill_grid(grid: Any, block: Reply) -> None:
    """An image, or a rectilinear grid if the block has coordinates."""
    described = block.result
    grid.SetExtent(described["extent"])
    if "coordinates" in described:
        setters = grid.SetXCoordinates, grid.SetYCoordinates, grid.SetZCoordinates
        for axis, along in enumerate(described["coordinates"]):
            setters[axis](numpy_to_vtk(np.array(along, float), deep=True))
    else:
        grid.SetOrigin(described["origin"])
        grid.SetSpacing(described["spacing"])
    for index, field in enumerate(described["arrays"]):
        _add_bound_and_fill(grid, field)
        _add_field(grid, field, _take_samples(block, index))


def _numbers_below(count: int, kind: Any) -> Any:
    array = kind()
    if not array.SetNumberOfValues(count):
        raise MemoryError
    numbers = vtk_to_numpy(array)
    numbers[:] = np.arange(count, dtype=numbers.dtype)
    return array


def _set_points(mesh: Any, positions: Any) -> None:
    count, dimensions = positions.shape
    points, vertices = vtkPoints(), vtkCellArray()
    in_space = positions if dimensions == 3 else np.pad(positions, ((0, 0), (0, 1)))
    points.SetData(_array("position", in_space))
    kind = vtkTypeInt32Array if count < 2**31 - 1 else vtkTypeInt64Array
    vertices.SetData(_numbers_below(count + 1, kind), _numbers_below(count, kind))
    mesh.SetPoints(points)
    mesh.SetVerts(vertices)


def fill_particles(mesh: Any, block: Reply) -> None:
    """Poly data with a vertex for each particle."""
    for index, field in enumerate(block.result["arrays"]):
        _add_bound_and_fill(mesh, field)
        samples = _take_samples(block, index)
        if index == 0:
            _set_points(mesh, samples)
        else:
            _add_field(mesh, field, samples)
        if field["is_mask"]:
            # VTK draws a vertex unless the cell itself is hidden.
            hidden = samples & vtkDataSetAttributes.HIDDENPOINT
            flags = np.where(hidden, np.uint8(vtkDataSetAttributes.HIDDENCELL), np.uint8(0))
            mesh.GetCellData().AddArray(_array(field["name_in_vtk"], flags))
