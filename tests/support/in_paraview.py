"""For scripts that run inside ParaView."""

import json

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader

# ParaView 6 has renamed them.
ids_of = getattr(simple, "PointAndCellIds", None) or simple.GenerateIds
with_ghosts = getattr(simple, "GhostCells", None) or simple.GhostCellsGenerator
ranks_of = getattr(simple, "ProcessIds", None) or simple.ProcessIdScalars


def output(source, time=0.0):
    source.UpdatePipeline(time)
    return source.GetClientSideObject().GetOutputDataObject(0)


def blocks(source, time=0.0):
    data = output(source, time)
    return [data.GetPartition(i) for i in range(data.GetNumberOfPartitions())]


def leaves(data):
    """The data sets in `data` that have points."""
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    iterator = data.NewIterator()
    iterator.InitTraversal()
    found = []
    while not iterator.IsDoneWithTraversal():
        found.append(iterator.GetCurrentDataObject())
        iterator.GoToNextItem()
    return [leaf for leaf in found if leaf.IsA("vtkTable") or leaf.GetNumberOfPoints()]


def fetched(source, name, time=None, where=0):
    """An array of all ranks and blocks; `where` is 0 for points, 1 for cells and 6 for rows."""
    if time is not None:
        source.UpdatePipeline(time)
    found = leaves(servermanager.Fetch(source))
    return np.concatenate([vtk_to_numpy(one.GetAttributes(where).GetArray(name)) for one in found])


def status(reader):
    reader.SMProxy.UpdatePropertyInformation()
    return json.loads(reader.GetPropertyValue("Status"))


def settle(reader):
    """Refines until nothing changes, and returns the status."""
    for _ in range(50):
        reader.Refine()
        if status(reader)["done"]:
            simple.Render()
            return status(reader)
    raise AssertionError("refinement does not end")


def pixels(path):
    reader = vtkPNGReader()
    reader.SetFileName(str(path))
    reader.Update()
    return vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars())[:, :3].astype(int)


def picture(name, **options):
    simple.SaveScreenshot(f"{name}.png", **options)
    return pixels(f"{name}.png")


def differing(a, b):
    """The share of pixels that are visibly different."""
    return (np.abs(a - b).max(axis=1) > 12).mean()


def open_edges(contour):
    """How many edges, or ends of lines, the contour has as it is drawn that nothing continues.

    Points are joined by rounding. That may part two equal ones, but not with every offset.
    """
    pieces = leaves(contour.GetClientSideObject().GetOutputDataObject(0))
    places = np.concatenate([vtk_to_numpy(piece.GetPoints().GetData()) for piece in pieces])
    first = np.cumsum([0] + [piece.GetNumberOfPoints() for piece in pieces])

    def corners(cells_of):
        ids = [vtk_to_numpy(cells_of(piece).GetConnectivityArray()) for piece in pieces]
        return np.concatenate([some + offset for some, offset in zip(ids, first[:-1], strict=True)])

    def count(offset):
        rounded = np.round(places.astype(float) * 256 + offset)
        joined = np.unique(rounded, axis=0, return_inverse=True)[1]
        triangles = joined[corners(lambda piece: piece.GetPolys())].reshape(-1, 3)
        a, b = np.sort([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()], axis=0)
        ends = np.concatenate(
            [(a * len(places) + b)[a != b], joined[corners(lambda piece: piece.GetLines())]]
        )
        assert len(ends) > 100
        return np.count_nonzero(np.unique(ends, return_counts=True)[1] % 2)

    return min(count(offset) for offset in np.arange(8) / 8 + 0.01)


def level_of(block):
    return block.GetFieldData().GetArray("ViewDependentLevel").GetValue(0)
