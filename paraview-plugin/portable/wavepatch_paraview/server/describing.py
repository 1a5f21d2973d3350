"""Describes VTK's data to the library, as adapt/vtk_data.hpp has it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import create_vtk_array, vtk_to_numpy
from vtkmodules.vtkCommonCore import VTK_BIT, VTK_UNSIGNED_CHAR, vtkVersion
from vtkmodules.vtkCommonDataModel import VTK_POLY_VERTEX, VTK_VERTEX, vtkCompositeDataSet

IMAGE, RECTILINEAR, POINTS, CURVILINEAR, UNSTRUCTURED, PARTITIONS, BLOCKS, OTHER = range(8)
POLY_DATA = 8
FIELD_DATA = 2


def _item(value: Any) -> Any:
    if not value.IsNumeric():
        return value.ToString()
    return value.ToDouble() if value.IsFloat() or value.IsDouble() else value.ToTypeInt64()


def _array(array: Any, with_items: bool = False) -> dict[str, Any]:
    described = {"name": array.GetName() or "", "class": array.GetClassName(), "items": []}
    if not array.IsA("vtkDataArray"):
        count = array.GetNumberOfValues() if with_items else 0
        items = [_item(array.GetVariantValue(index)) for index in range(count)]
        return described | {"items": items, "numbers": None}
    has_bits = array.GetDataType() == VTK_BIT
    if has_bits or not array.HasStandardMemoryLayout():
        plain = create_vtk_array(VTK_UNSIGNED_CHAR if has_bits else array.GetDataType())
        plain.DeepCopy(array)
        array = plain
    shape = array.GetNumberOfTuples(), array.GetNumberOfComponents()
    return described | {"numbers": vtk_to_numpy(array).reshape(shape)}


def _has_only_vertices(mesh: Any) -> bool:
    if mesh.IsA("vtkPolyData"):
        return bool(mesh.GetNumberOfVerts() == mesh.GetNumberOfCells())
    if mesh.IsA("vtkUnstructuredGrid") and mesh.GetNumberOfCells():
        types = vtk_to_numpy(mesh.GetDistinctCellTypesArray())
        return bool(np.isin(types, [VTK_VERTEX, VTK_POLY_VERTEX]).all())
    return not mesh.GetNumberOfCells()


def _points_and_cells(mesh: Any) -> list[Any]:
    if not mesh.GetNumberOfPoints():
        return []
    if not (mesh.GetNumberOfCells() and mesh.GetCellData().GetNumberOfArrays()):
        return [mesh.GetPoints().GetData()]
    cells = mesh.GetVerts() if mesh.IsA("vtkPolyData") else mesh.GetCells()
    return [mesh.GetPoints().GetData(), cells.GetOffsetsArray(), cells.GetConnectivityArray()]


def _offsets_and_connectivity(*lists: Any) -> list[Any]:
    return [
        part for cells in lists for part in (cells.GetOffsetsArray(), cells.GetConnectivityArray())
    ]


def _faces(grid: Any) -> list[Any]:
    if not hasattr(grid, "GetPolyhedronFaces"):
        return [] if grid.GetFaces() is None else [grid.GetFaces(), grid.GetFaceLocations()]
    faces = grid.GetPolyhedronFaces()
    if faces is None or not faces.GetNumberOfCells():
        return []
    of_cells = _offsets_and_connectivity(grid.GetPolyhedronFaceLocations())
    return of_cells[::-1] + _offsets_and_connectivity(faces)


def _cell_types(grid: Any) -> Any:
    # Older versions have a GetCellTypes() that does something else.
    is_new = vtkVersion.GetVTKMajorVersion() * 100 + vtkVersion.GetVTKMinorVersion() >= 906
    return grid.GetCellTypes() if is_new else grid.GetCellTypesArray()


def _cells(mesh: Any) -> dict[str, Any]:
    if mesh.IsA("vtkPolyData"):
        lists = mesh.GetVerts(), mesh.GetLines(), mesh.GetPolys(), mesh.GetStrips()
        kind, arrays = POLY_DATA, _offsets_and_connectivity(*lists)
    else:
        kind = UNSTRUCTURED
        arrays = [*_offsets_and_connectivity(mesh.GetCells()), _cell_types(mesh), *_faces(mesh)]
    return {"kind": kind, "structure": [*map(_array, [mesh.GetPoints().GetData(), *arrays])]}


def _mesh(mesh: Any) -> dict[str, Any]:
    if mesh.IsA("vtkImageData"):
        place = {"origin": mesh.GetOrigin(), "spacing": mesh.GetSpacing()}
        direction = [mesh.GetDirectionMatrix().GetElement(*divmod(at, 3)) for at in range(9)]
        return place | {"kind": IMAGE, "extent": mesh.GetExtent(), "direction": direction}
    if mesh.IsA("vtkRectilinearGrid"):
        axes = mesh.GetXCoordinates(), mesh.GetYCoordinates(), mesh.GetZCoordinates()
        return {"kind": RECTILINEAR, "extent": mesh.GetExtent(), "structure": [*map(_array, axes)]}
    if mesh.IsA("vtkStructuredGrid"):
        positions = [_array(mesh.GetPoints().GetData())] if mesh.GetPoints() else []
        return {"kind": CURVILINEAR, "extent": mesh.GetExtent(), "structure": positions}
    if mesh.IsA("vtkPointSet") and _has_only_vertices(mesh):
        return {"kind": POINTS, "structure": [*map(_array, _points_and_cells(mesh))]}
    has_cells = mesh.IsA("vtkPolyData") or mesh.IsA("vtkUnstructuredGrid")
    return _cells(mesh) if has_cells else {"kind": OTHER}


def _children(tree: Any) -> Iterator[tuple[int, str | None, Any]]:
    def name(index: int) -> str | None:
        has_name = tree.HasMetaData(index)
        return tree.GetMetaData(index).Get(vtkCompositeDataSet.NAME()) if has_name else None

    if tree.IsA("vtkPartitionedDataSet"):
        for index in range(tree.GetNumberOfPartitions()):
            yield index, None, tree.GetPartitionAsDataObject(index)
    elif tree.IsA("vtkMultiBlockDataSet"):
        for index in range(tree.GetNumberOfBlocks()):
            yield index, name(index), tree.GetBlock(index)
    elif tree.IsA("vtkPartitionedDataSetCollection"):
        for index in range(tree.GetNumberOfPartitionedDataSets()):
            yield index, name(index), tree.GetPartitionedDataSet(index)
    else:
        leaf = tree.NewIterator()
        leaf.InitTraversal()
        while not leaf.IsDoneWithTraversal():
            yield leaf.GetCurrentFlatIndex(), None, leaf.GetCurrentDataObject()
            leaf.GoToNextItem()


def _boxes(mesh: Any) -> Iterator[tuple[int, Any]]:
    """Those that this rank has of an AMR mesh, with their levels."""
    is_new = hasattr(mesh, "GetDataSetAsCartesianGrid")
    count = mesh.GetNumberOfBlocks if is_new else mesh.GetNumberOfDataSets
    box_at = mesh.GetDataSetAsCartesianGrid if is_new else mesh.GetDataSet
    for level in range(mesh.GetNumberOfLevels()):
        boxes = (box_at(level, index) for index in range(count(level)))
        yield from ((level, box) for box in boxes if box is not None)


def describe(data: Any) -> dict[str, Any]:
    """It points into the arrays, and keeps them alive."""
    described: dict[str, Any] = {"kind": OTHER, "class": data.GetClassName()}
    described |= {"structure": [], "arrays": [], "children": []}
    for place in range(3):
        arrays = data.GetAttributesAsFieldData(place)
        count = 0 if arrays is None else arrays.GetNumberOfArrays()
        described["arrays"].append(
            [_array(arrays.GetAbstractArray(index), place == FIELD_DATA) for index in range(count)]
        )
        ids = arrays.GetGlobalIds() if count and place != FIELD_DATA else None
        for array in described["arrays"][place]:
            array["global_ids"] = ids is not None and array["name"] == ids.GetName()
    if data.IsA("vtkDataSet"):
        described |= {"points": data.GetNumberOfPoints(), "cells": data.GetNumberOfCells()}
        described |= _mesh(data)
    elif data.IsA("vtkOverlappingAMR"):
        described["kind"] = BLOCKS
        described["children"] = [
            describe(box) | {"index": index, "refinement": level}
            for index, (level, box) in enumerate(_boxes(data))
        ]
    elif data.IsA("vtkCompositeDataSet"):
        described["kind"] = PARTITIONS if data.IsA("vtkPartitionedDataSet") else BLOCKS
        described["children"] = [
            describe(child) | {"index": index, "name": name or ""}
            for index, name, child in _children(data)
            if child is not None
        ]
    return described
