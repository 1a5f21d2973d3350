"""Makes VTK data on ParaView's ranks, and saves it."""

import json
from pathlib import Path

from programs import pvpython, skip_unless_it_can_save_on

# Each rank runs `make(rank, ranks)` from this module, so scripts need not quote their sources.
MESHES = """
import numpy as np
import vtkmodules.all as vtk
from vtkmodules.util.numpy_support import numpy_to_vtk

def add(data, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values).ravel(), deep=True)
    array.SetName(name)
    data.AddArray(array)

def code(lo, hi):
    k, j, i = np.mgrid[lo[2]:hi[2], lo[1]:hi[1], lo[0]:hi[0]]
    return i + 100.0 * j + 10000 * k

def piece(lo, hi, ghosts=0, local=False, rectilinear=False):
    '''The cells from lo to hi and their points, inside layers of ghosts that hold NaN.'''
    lo, hi = np.array(lo) - ghosts, np.array(hi) + ghosts
    mesh = vtk.vtkRectilinearGrid() if rectilinear else vtk.vtkImageData()
    shift = lo if local else np.zeros(3, int)
    mesh.SetExtent(*np.column_stack([lo - shift, hi - shift]).ravel().tolist())
    if rectilinear:
        for axis, a, b in zip("XYZ", lo, hi):
            coordinates = numpy_to_vtk(np.arange(a, b + 1.0) ** 2, deep=True)
            getattr(mesh, f"Set{axis}Coordinates")(coordinates)
    else:
        mesh.SetSpacing(1, 2, 5)
        mesh.SetOrigin(*(shift * (1, 2, 5) + 0.5))
    points, cells = code(lo, hi + 1), code(lo, hi)
    if ghosts:
        for values in points, cells:
            inner = values[(slice(ghosts, -ghosts),) * 3].copy()
            values[:] = np.pad(inner, ghosts, constant_values=np.nan)
        add(mesh.GetCellData(), "vtkGhostType", np.isnan(cells).astype(np.uint8))
    add(mesh.GetPointData(), "p", points)
    add(mesh.GetCellData(), "c", cells)
    return mesh

def half(which, **options):
    return piece((2 + 4 * which, 3, 4), (6 + 4 * which, 11, 12), **options)

def blocks(rank, ranks, **meshes):
    tree = vtk.vtkMultiBlockDataSet()
    for i, (name, mesh) in enumerate(meshes.items()):
        tree.SetBlock(i, mesh if (2 * i + 1) % ranks == rank else None)
        tree.GetMetaData(i).Set(tree.NAME(), name)
    return tree

def partitions(rank, ranks, *meshes):
    '''Ranks 0 and 2 of 4 get nothing.'''
    parts = vtk.vtkPartitionedDataSet()
    for i, mesh in enumerate(meshes):
        if (2 * i + 1) % ranks == rank:
            parts.SetPartition(parts.GetNumberOfPartitions(), mesh)
    return parts

def changed(mesh, change):
    change(mesh)
    return mesh

def rotate(mesh):
    mesh.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)

def annotate(mesh):
    add(mesh.GetFieldData(), "ErrorBound:p", [0.25])
    add(mesh.GetFieldData(), "Reynolds", [180.5])
    add(mesh.GetFieldData(), "history", np.arange(100.0))
    add(mesh.GetCellData(), "p", np.ones(mesh.GetNumberOfCells(), np.int16))
    add_text(mesh.GetFieldData(), "QA", ["first record", "Gerät 2"])

def add_text(data, name, texts):
    array = vtk.vtkStringArray()
    array.SetName(name)
    for text in texts:
        array.InsertNextValue(text)
    data.AddArray(array)

def label(mesh):
    add_text(mesh.GetPointData(), "labels", ["a"] * mesh.GetNumberOfPoints())

def noted(mesh, value):
    add(mesh.GetFieldData(), "note", value)
    return mesh

def spoil(mesh):
    mesh.GetCellData().GetArray("c").SetValue(0, -1)

def spoil_face(mesh):
    mesh.GetPointData().GetArray("p").SetValue(0, -1)

def line(origin, spacing):
    mesh = vtk.vtkImageData()
    mesh.SetDimensions(10, 2, 2)
    mesh.SetOrigin(float(origin), 0, 0)
    mesh.SetSpacing(spacing, 1, 1)
    add(mesh.GetPointData(), "p", np.ones(40))
    return mesh

def hide_some(mesh):
    '''Every tenth particle, with a mass that is far from the others.'''
    ids = np.arange(mesh.GetNumberOfPoints())
    add(mesh.GetPointData(), "vtkGhostType", np.where(ids % 10, 0, 2).astype(np.uint8))
    add(mesh.GetPointData(), "mass", np.where(ids % 10, ids, 1e20 * (1 + ids)))

def bunch(mesh):
    '''One cell for two of the particles.'''
    mesh.Allocate(1)
    mesh.InsertNextCell(vtk.VTK_POLY_VERTEX, 2, [0, 1])
    add(mesh.GetCellData(), "charge", [1.0])

def blank(mesh):
    flags = np.zeros(mesh.GetNumberOfPoints(), np.uint8)
    flags[1] = 2
    add(mesh.GetPointData(), "vtkGhostType", flags)

def cloud(first, end, kind="vtkPolyData", cells="vertices", ghosts=0):
    '''Particle i is at (i / 7, 2 i, -i). Copies of others follow, flagged as ghosts.'''
    ids = np.arange(first, end + ghosts)
    mesh, points = getattr(vtk, kind)(), vtk.vtkPoints()
    points.SetData(numpy_to_vtk(np.column_stack([ids / 7, 2 * ids, -ids]), deep=True))
    mesh.SetPoints(points)
    add(mesh.GetPointData(), "id", ids + 2**60)
    add(mesh.GetPointData(), "mass", np.sqrt(ids))
    if ghosts:
        add(mesh.GetPointData(), "vtkGhostType", (ids >= end).astype(np.uint8))
    if cells:
        mesh.Allocate(len(ids))
        order = np.arange(len(ids))[::-1]
        for i in order:
            mesh.InsertNextCell(vtk.VTK_VERTEX, 1, [int(i)])
        add(mesh.GetCellData(), "charge", -ids[order].astype(np.float32))
    return mesh

def mark(mesh):
    add(mesh.GetFieldData(), "ViewDependentLevel", [2])
"""

# A programmable source imports all of NumPy's names, `save` and `source` among them.
PRELUDE = """
def produce(expression):
    kind = "vtkMultiblockDataSet" if expression.startswith("blocks") else "vtkPartitionedDataSet"
    script = (
        "def make(self):\\n"
        "    names = {}\\n"
        "    exec(open('meshes.py').read(), names)\\n"
        "    world = names['vtk'].vtkMultiProcessController.GetGlobalController()\\n"
        "    names['at'] = world.GetLocalProcessId(), world.GetNumberOfProcesses()\\n"
        f"    self.GetOutputDataObject(0).ShallowCopy(eval({expression!r}, names))\\n"
        "make(self)\\n"
    )
    return ProgrammableSource(OutputDataSetType=kind, Script=script)

errors = {}

def store(name, data, **options):
    data = produce(data) if isinstance(data, str) else data
    writer = CreateWriter(name + ".wvp", data, **options)
    writer.UpdatePipeline()
    writer.SMProxy.UpdatePropertyInformation()
    errors[name] = writer.SMProxy.GetProperty("ErrorMessage").GetElement(0)
    json.dump(errors, open("errors.json", "w"))
"""


def save(script, ranks=None, errors=False):
    skip_unless_it_can_save_on(ranks)
    Path("meshes.py").write_text(MESHES)
    lines = "\n".join(line.removeprefix(" " * 8) for line in script.splitlines())
    result = pvpython(PRELUDE + lines, ranks=ranks, errors=errors, timeout=90)
    return json.loads(Path("errors.json").read_text()), result.stderr
