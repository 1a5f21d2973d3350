"""Gives poly data and unstructured grids their cells."""

from __future__ import annotations

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCellArray


def _cell_array(offsets: Any, connectivity: Any) -> Any:
    cells = vtkCellArray()
    cells.SetData(offsets, connectivity)
    return cells


def _face_stream(lists: list[Any]) -> list[Any]:
    """Each cell's place in one list of all faces, and that list, as VTK has them before 9.4."""
    face_offsets, points, cell_offsets, _ = map(vtk_to_numpy, lists)
    stream = np.insert(points, face_offsets[:-1], np.diff(face_offsets))
    counts = np.diff(cell_offsets)
    first_faces = cell_offsets[:-1][counts > 0]
    starts = face_offsets[first_faces] + first_faces
    places = np.full(len(counts), -1, np.int64)
    places[counts > 0] = starts + np.arange(len(starts))
    stream = np.insert(stream, starts, counts[counts > 0])
    return [numpy_to_vtkIdTypeArray(array, deep=True) for array in (places, stream)]


def set_cells(mesh: Any, types: Any, lists: list[Any]) -> None:
    """`lists` are pairs of offsets and connectivity, as in pipeline/data_set.hpp."""
    cells, *further = map(_cell_array, lists[::2], lists[1::2])
    if mesh.IsA("vtkPolyData"):
        mesh.SetVerts(cells)
        if further:
            mesh.SetLines(further[0])
            mesh.SetPolys(further[1])
            mesh.SetStrips(further[2])
    elif not further:
        mesh.SetCells(types, cells)
    elif hasattr(mesh, "SetPolyhedralCells"):
        mesh.SetPolyhedralCells(types, cells, further[1], further[0])
    else:
        mesh.SetCells(types, cells, *_face_stream(lists[2:]))
