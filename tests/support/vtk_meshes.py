"""Curvilinear and unstructured meshes as VTK itself has them."""

from pathlib import Path

import numpy as np
from vtkmodules import vtkIOXML
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import (
    VTK_POLYHEDRON,
    vtkCompositeDataSet,
    vtkImageData,
    vtkStructuredGrid,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkFiltersSources import vtkCellTypeSource

KINDS = {"s": "StructuredGrid", "u": "UnstructuredGrid", "p": "PolyData", "i": "ImageData"}


def read(path):
    path = Path(path)
    kind = "MultiBlockData" if path.suffix == ".vtm" else KINDS[path.suffix[-1]]
    reader = getattr(vtkIOXML, f"vtkXML{'P' * path.suffix.startswith('.p')}{kind}Reader")()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutputDataObject(0)


def write(mesh, path):
    path = Path(path)
    kind = "MultiBlockData" if path.suffix == ".vtm" else KINDS[path.suffix[-1]]
    writer = getattr(vtkIOXML, f"vtkXML{kind}Writer")()
    writer.SetFileName(str(path))
    writer.SetInputData(mesh)
    assert writer.Write()


def named_blocks(tree):
    names = (
        tree.GetMetaData(i).Get(vtkCompositeDataSet.NAME()) for i in range(tree.GetNumberOfBlocks())
    )
    return {name: tree.GetBlock(i) for i, name in enumerate(names)}


def positions(mesh):
    return vtk_to_numpy(mesh.GetPoints().GetData())


def arrays(mesh):
    """By place and name."""
    return {
        (place, data.GetArrayName(i)): vtk_to_numpy(data.GetArray(i))
        for place, data in enumerate((mesh.GetPointData(), mesh.GetCellData()))
        for i in range(data.GetNumberOfArrays())
    }


def structure(mesh):
    """All that says which points the cells have."""
    if mesh.IsA("vtkStructuredGrid"):
        return [np.diff(np.reshape(mesh.GetExtent(), (3, 2)))]
    if mesh.IsA("vtkPolyData"):
        lists = [mesh.GetVerts(), mesh.GetLines(), mesh.GetPolys(), mesh.GetStrips()]
        more = []
    else:
        lists = [mesh.GetCells()]
        more = [np.array([mesh.GetCellType(i) for i in range(mesh.GetNumberOfCells())])]
        if hasattr(mesh, "GetPolyhedronFaces") and VTK_POLYHEDRON in more[0]:
            lists += [mesh.GetPolyhedronFaces(), mesh.GetPolyhedronFaceLocations()]
        elif VTK_POLYHEDRON in more[0]:
            more.append(vtk_to_numpy(mesh.GetFaces()))
    parts = [(cells.GetOffsetsArray(), cells.GetConnectivityArray()) for cells in lists]
    return [vtk_to_numpy(array) for pair in parts for array in pair] + more


def assert_same(found, expected, relative_tolerance=0.0):
    """The same points, cells and order, and fields within that share of their ranges."""
    assert found.GetClassName() == expected.GetClassName()
    assert positions(found).dtype == positions(expected).dtype
    assert np.array_equal(positions(found), positions(expected))
    for ours, theirs in zip(structure(found), structure(expected), strict=True):
        assert np.array_equal(ours, theirs)
    ours, theirs = arrays(found), arrays(expected)
    assert ours.keys() == theirs.keys()
    for key, values in theirs.items():
        assert (ours[key].shape, ours[key].dtype) == (values.shape, values.dtype), key
        share = relative_tolerance if values.dtype.kind == "f" else 0
        bound = share * np.ptp(values.astype(float), axis=0)
        assert (np.abs(ours[key].astype(float) - values) <= bound).all(), key


def add_array(data, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    data.AddArray(array)
    return array


def with_fields(mesh):
    """Adds the distance from the origin, "r", and each cell's number, "n"."""
    add_array(mesh.GetPointData(), "r", np.linalg.norm(positions(mesh), axis=1))
    add_array(mesh.GetCellData(), "n", np.arange(mesh.GetNumberOfCells(), dtype="i4"))
    return mesh


def set_positions(mesh, values):
    points = vtkPoints()
    points.SetData(numpy_to_vtk(np.ascontiguousarray(values), deep=True))
    mesh.SetPoints(points)
    return mesh


def block_of_cells(cell_type, size=(3, 2, 2), order=3):
    """Unit cubes, or squares or segments, each of one or several cells."""
    source = vtkCellTypeSource()
    source.SetCellType(cell_type)
    source.SetBlocksDimensions(*size)
    source.SetCellOrder(order)
    source.Update()
    mesh = vtkUnstructuredGrid()
    mesh.CopyStructure(source.GetOutput())
    return with_fields(mesh)


def half_pipe(size, radii=(1, 2)):
    """A curvilinear block around z, with y >= 0 and z from 0 to 1."""
    z, turn, radius = np.meshgrid(
        np.linspace(0, 1, size[2]),
        np.linspace(0, np.pi, size[1]),
        np.linspace(*radii, size[0]),
        indexing="ij",
    )
    block = vtkStructuredGrid()
    block.SetDimensions(*size)
    places = np.stack([radius * np.cos(turn), radius * np.sin(turn), z], axis=-1)
    return with_fields(set_positions(block, places.reshape(-1, 3).astype("f4")))


def as_unstructured(*parts):
    joined = vtkAppendFilter()
    for part in parts:
        joined.AddInputData(part)
    joined.Update()
    return joined.GetOutput()


def rotated_image():
    """Its field "n" is each point's number."""
    image = vtkImageData()
    image.SetExtent(2, 11, -3, 4, 0, 5)
    image.SetOrigin(1, 2, 3)
    image.SetSpacing(0.5, 1, 2)
    image.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
    add_array(image.GetPointData(), "n", np.arange(image.GetNumberOfPoints()))
    return image
