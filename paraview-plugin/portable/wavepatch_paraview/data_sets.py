"""Makes VTK's data sets of those that the library describes in pipeline/data_set.hpp."""

from __future__ import annotations

import ctypes
from typing import Any

from vtkmodules import vtkCommonDataModel
from vtkmodules.util.numpy_support import create_vtk_array, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkDataArray, vtkInformationVector, vtkPoints

from .cells import set_cells

NO_ATTRIBUTE = -1


def new_data_object(class_name: str) -> Any:
    # In ParaView 5.11, what vtkDataObjectTypes makes is never freed.
    return getattr(vtkCommonDataModel, class_name)()


def _set_range(information: Any, key: Any, ends: list[float]) -> None:
    if ends[0] <= ends[1]:
        information.Set(key, ends, 2)


def _declare_ranges(array: Any, described: dict[str, Any]) -> None:
    information = array.GetInformation()
    for key in vtkDataArray.L2_NORM_RANGE(), vtkDataArray.L2_NORM_FINITE_RANGE():
        _set_range(information, key, described["magnitude_range"])
    for key in vtkDataArray.PER_COMPONENT(), vtkDataArray.PER_FINITE_COMPONENT():
        components = vtkInformationVector()
        components.SetNumberOfInformationObjects(described["components"])
        for index, ends in enumerate(described["ranges"]):
            _set_range(components.GetInformationObject(index), vtkDataArray.COMPONENT_RANGE(), ends)
        information.Set(key, components)


def copy_array(described: dict[str, Any]) -> Any:
    array = create_vtk_array(described["type"])
    array.SetName(described["name"] or None)
    array.SetNumberOfComponents(described["components"])
    if not array.SetNumberOfValues(described["count"] * described["components"]):
        raise MemoryError
    if described["count"]:
        values = vtk_to_numpy(array)
        ctypes.memmove(values.ctypes.data, described["address"], values.nbytes)
    if described["ranges"]:
        _declare_ranges(array, described)
    return array


class DataSets:
    """Arrays are copied, since VTK's filters may share an array's memory for longer than the array
    lives. Those of the picture are copied only once, whatever the pass and the output."""

    def __init__(self) -> None:
        self._copies: dict[int | None, Any] = {}

    def keep_only(self, keys: list[int]) -> None:
        self._copies = {key: self._copies[key] for key in keys if key in self._copies}

    def make(self, described: dict[str, Any]) -> Any:
        mesh = new_data_object(described["class"])
        self._set_structure(mesh, described)
        for place, arrays in enumerate(described["arrays"]):
            data = mesh.GetAttributesAsFieldData(place)
            for one in arrays:
                array = self._array(one)
                data.AddArray(array)
                if one["attribute"] != NO_ATTRIBUTE:
                    data.SetAttribute(array, one["attribute"])
        if described["owned"]:
            mesh.GenerateGhostArray(described["owned"])
        return mesh

    def _array(self, described: dict[str, Any]) -> Any:
        key = described["key"]
        if key is None or key not in self._copies:
            self._copies[key] = copy_array(described)
        return self._copies[key]

    def _set_structure(self, mesh: Any, described: dict[str, Any]) -> None:
        arrays = [self._array(one) for one in described.get("structure", [])]
        if mesh.IsA("vtkImageData"):
            mesh.SetExtent(described["extent"])
            mesh.SetOrigin(described["origin"])
            mesh.SetSpacing(described["spacing"])
            mesh.SetDirectionMatrix(described["direction"])
        elif mesh.IsA("vtkRectilinearGrid"):
            mesh.SetExtent(described["extent"])
            mesh.SetXCoordinates(arrays[0])
            mesh.SetYCoordinates(arrays[1])
            mesh.SetZCoordinates(arrays[2])
        else:
            positions, offsets, connectivity, types = arrays
            points = vtkPoints()
            points.SetData(positions)
            mesh.SetPoints(points)
            if mesh.IsA("vtkStructuredGrid"):
                mesh.SetExtent(described["extent"])
                return
            further = [self._array(one) for one in described["further_cells"]]
            set_cells(mesh, types, [offsets, connectivity, *further])
