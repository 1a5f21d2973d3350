"""A script for any version of VTK. Its arguments are FILE.vtkhdf TIME FILE.xml, again and again.

It says whether VTK reads the same mesh and arrays from both files of each pair.
"""

import sys

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkIOHDF import vtkHDFReader
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader, vtkXMLUniformGridAMRReader

POLYHEDRON = 42


def parts_of(data):
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    iterator, parts = data.NewIterator(), []
    iterator.InitTraversal()
    while not iterator.IsDoneWithTraversal():
        parts.append(iterator.GetCurrentDataObject())
        iterator.GoToNextItem()
    return parts


def named(data):
    names = (data.GetArrayName(i) for i in range(data.GetNumberOfArrays()))
    return {
        name.replace("/", "_"): vtk_to_numpy(data.GetArray(name))
        for name in names
        if name != "vtkGhostType"
    }


def rows(arrays, count):
    return [
        tuple((name, arrays[name].dtype.str, arrays[name][i].tobytes()) for name in sorted(arrays))
        for i in range(count)
    ]


def cells_of(part):
    """Each with its values and those of its points, in a form that no order of cells changes."""
    count = part.GetNumberOfPoints()
    on_points = rows(named(part.GetPointData()), count)
    points = [(*np.round(part.GetPoint(i), 12), on_points[i]) for i in range(count)]
    ids, cells = vtkIdList(), []
    for i, values in enumerate(rows(named(part.GetCellData()), part.GetNumberOfCells())):
        kind = part.GetCellType(i)
        if kind == POLYHEDRON:
            cell = part.GetCell(i)
            faces = (cell.GetFace(f) for f in range(cell.GetNumberOfFaces()))
            corners = [
                [points[f.GetPointId(k)] for k in range(f.GetNumberOfPoints())] for f in faces
            ]
        else:
            part.GetCellPoints(i, ids)
            corners = [points[ids.GetId(k)] for k in range(ids.GetNumberOfIds())]
        cells.append((kind, corners, values))
    return cells


def compare(ours, time, theirs):
    reader = vtkHDFReader()
    reader.SetFileName(ours)
    reader.UpdateTimeStep(float(time))
    if theirs.endswith(".vthb"):
        xml = vtkXMLUniformGridAMRReader()
        xml.SetMaximumLevelsToReadByDefault(0)
    else:
        xml = vtkXMLGenericDataObjectReader()
    xml.SetFileName(theirs)
    xml.Update()
    found = []
    for source in reader, xml:
        data = source.GetOutputDataObject(0)
        # As any filter does. Before VTK 9.7, the reader's own image ignores its direction.
        if data.IsA("vtkImageData"):
            data = data.NewInstance()
            data.ShallowCopy(source.GetOutputDataObject(0))
        found.append(sorted(cell for part in parts_of(data) for cell in cells_of(part)))
    print("same as" if found[0] == found[1] else "unlike", theirs, flush=True)


if __name__ == "__main__":
    for start in range(1, len(sys.argv), 3):
        compare(*sys.argv[start : start + 3])
