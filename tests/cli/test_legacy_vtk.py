"""`convert` from legacy .vtk files, which VTK itself writes and reads for comparison."""

import resource
from pathlib import Path

import numpy as np
import pytest
import vtk_meshes as meshes
import wavepatch as package
from converting import extracted, refusal
from programs import info, wavepatch
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkBitArray, vtkIdList, vtkStringArray
from vtkmodules.vtkCommonDataModel import (
    VTK_POLYHEDRON,
    VTK_TETRA,
    vtkImageData,
    vtkRectilinearGrid,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersSources import vtkSphereSource
from vtkmodules.vtkIOLegacy import vtkDataSetReader, vtkDataSetWriter
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader


def read_legacy(path):
    reader = vtkDataSetReader()
    reader.SetFileName(str(path))
    for kind in "Scalars", "Vectors", "Normals", "Tensors", "ColorScalars", "TCoords", "Fields":
        getattr(reader, f"ReadAll{kind}On")()
    reader.Update()
    return reader.GetOutput()


def read_xml(path):
    reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName(path)
    reader.Update()
    return reader.GetOutput()


def write_legacy(mesh, path, binary=False, version=42):
    writer = vtkDataSetWriter()
    writer.SetFileName(path)
    writer.SetInputData(mesh)
    writer.SetFileType(2 if binary else 1)
    writer.SetFileVersion(version)
    assert writer.Write()


def image():
    grid = vtkImageData()
    grid.SetDimensions(5, 19, 21)
    grid.SetOrigin(1, 2, 3)
    grid.SetSpacing(0.5, 1, 2)
    return grid


def stretched():
    grid = vtkRectilinearGrid()
    grid.SetDimensions(5, 19, 21)
    for axis, count in zip("XYZ", (5, 19, 21), strict=True):
        getattr(grid, f"Set{axis}Coordinates")(numpy_to_vtk(np.arange(count) ** 2 / 4, deep=True))
    return grid


def sphere():
    source = vtkSphereSource()
    source.Update()
    return source.GetOutput()


def cells():
    mesh = vtkUnstructuredGrid()
    mesh.CopyStructure(meshes.block_of_cells(VTK_TETRA))
    faces = vtkIdList()
    for number in 4, 3, 0, 1, 4, 3, 0, 1, 12, 3, 0, 4, 12, 3, 1, 4, 12:
        faces.InsertNextId(number)
    mesh.InsertNextCell(VTK_POLYHEDRON, faces)
    return mesh


KINDS = {
    "vti": image,
    "vtr": stretched,
    "vts": lambda: meshes.half_pipe((4, 5, 3)),
    "vtu": cells,
    "vtp": sphere,
}


def with_every_role(mesh):
    random = np.random.default_rng(0)
    for place, at in enumerate("pc"):
        data, count = mesh.GetAttributes(place), mesh.GetNumberOfElements(place)
        meshes.add_array(data, f"{at} 100%", random.random(count, "f4"))
        meshes.add_array(data, f"{at}v", random.random((count, 3))).SetComponentName(1, "north")
        meshes.add_array(data, f"{at}t", random.random((count, 9), "f4"))
        meshes.add_array(data, f"2{at}", random.integers(-999, 999, (count, 2), "i2"))
        meshes.add_array(data, f"{at}big", random.integers(2**62, size=count))
        data.SetActiveScalars(f"{at} 100%")
        data.SetActiveVectors(f"{at}v")
        data.SetActiveTensors(f"{at}t")
    meshes.add_array(mesh.GetFieldData(), "TIME", np.array([2.5]))
    note = vtkStringArray()
    note.SetName("note")
    note.InsertNextValue("a long run " * 20)
    mesh.GetFieldData().AddArray(note)
    return mesh


def assert_same_arrays(found, expected):
    ours, theirs = meshes.arrays(found), meshes.arrays(expected)
    assert ours.keys() == theirs.keys()
    for key, values in theirs.items():
        np.testing.assert_array_equal(ours[key], values, strict=True)


@pytest.mark.parametrize(("binary", "version", "ranks"), [(False, 42, None), (True, 51, 3)])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_comes_back_with_all_its_arrays(kind, binary, version, ranks):
    write_legacy(with_every_role(KINDS[kind]()), "a.vtk", binary, version)
    wavepatch("convert", "a.vtk", "a.wvp", "--patch", 8, ranks=ranks)
    wavepatch("extract", "a.wvp", f"back.{kind}")
    found, expected = read_xml(f"back.{kind}"), read_legacy("a.vtk")
    assert_same_arrays(found, expected)
    assert found.GetBounds() == expected.GetBounds()
    if kind not in ("vti", "vtr"):
        meshes.assert_same(found, expected)
    step = info("a.wvp")["steps"][0]
    assert (step["time"], step["attributes"]["note"]) == (2.5, "a long run " * 20)


def test_ranks_share_a_grid_of_text():
    write_legacy(with_every_role(stretched()), "a.vtk")
    wavepatch("convert", "a.vtk", "back.vtr", ranks=2)
    wavepatch("convert", "a.vtk", "a.wvp", "--patch", 8, "--field", "cv", ranks=4)
    assert_same_arrays(read_xml("back.vtr"), read_legacy("a.vtk"))
    stored = package.open("a.wvp")[0]["cv"][...]
    assert np.array_equal(stored.reshape(-1, 3), meshes.arrays(read_legacy("a.vtk"))[1, "cv"])


@pytest.mark.parametrize("binary", [False, True])
def test_bits_and_colours_are_as_vtk_reads_them(binary):
    grid = image()
    count = grid.GetNumberOfPoints()
    meshes.add_array(grid.GetPointData(), "T", np.arange(count, dtype="f4"))
    meshes.add_array(grid.GetPointData(), "rgb", np.arange(3 * count).astype("u1").reshape(-1, 3))
    grid.GetPointData().SetActiveScalars("rgb")
    bits = vtkBitArray()
    bits.SetName("odd")
    for i in range(count):
        bits.InsertNextValue(i % 2)
    grid.GetPointData().AddArray(bits)
    write_legacy(grid, "a.vtk", binary)
    wavepatch("convert", "a.vtk", "a.wvp", "--patch", 8, ranks=2)
    step = package.open("a.wvp")[0]
    assert np.array_equal(step["T"][...].ravel(), np.arange(count))
    assert np.array_equal(step["rgb"][...].ravel(), np.arange(3 * count) % 256)
    assert np.array_equal(step["odd"][...].ravel(), np.arange(count) % 2)


@pytest.mark.parametrize(("name", "kind"), [("office.binary.vtk", "vts"), ("blow.vtk", "vtu")])
def test_public_files_go_in_and_out(public_data, name, kind):
    source = public_data / "imports" / name
    wavepatch("convert", source, "a.wvp", "--relative-tolerance", 1e-3)
    wavepatch("extract", "a.wvp", f"lossy.{kind}")
    wavepatch("convert", source, f"exact.{kind}", ranks=2)
    expected = read_legacy(source)
    assert len(meshes.arrays(expected)) == (20 if name == "blow.vtk" else 2)
    meshes.assert_same(meshes.read(f"exact.{kind}"), expected)
    meshes.assert_same(meshes.read(f"lossy.{kind}"), expected, 1e-3)

    whole = source.read_bytes()
    for size in 10, 70, 2000, len(whole) // 2, len(whole) - 40:
        Path("cut.vtk").write_bytes(whole[:size])
        said = refusal("cut.vtk")
        assert "'cut.vtk'" in said and any(
            x in said for x in ("cut short", "no legacy", "it holds")
        )


HEAD = "# vtk DataFile Version 3.0\nby hand\nASCII\n"
GRID = HEAD + "DATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 1\nORIGIN 0 0 0\nSPACING 1 1 1\n"
VALUES = "POINT_DATA 4\nSCALARS T float\nLOOKUP_TABLE default\n"
POINTS = HEAD + "DATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n0 0 0 1 0 0 0 1 0 0 0 1\n"
TETRA = POINTS + "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n"


@pytest.mark.parametrize("mesh", [GRID, TETRA])
def test_text_as_programs_print_it(mesh):
    text = mesh + VALUES.lower() + "NaN -Infinity 1e-60 +1.5E+00"
    Path("dump.0001").write_bytes(text.replace("\n", "\r\n").encode())
    kind = "vti" if mesh == GRID else "vtu"
    wavepatch("convert", "dump.0001", f"a.{kind}")
    found = meshes.read(f"a.{kind}")
    np.testing.assert_array_equal(meshes.arrays(found)[0, "t"], [np.nan, -np.inf, 0, 1.5])
    assert found.GetFieldData().GetAbstractArray("title").GetValue(0) == "by hand"


BAD = [
    (GRID + VALUES + "1 2 3", "'T': the file is cut short after 3 of its 4 values"),
    (GRID + VALUES + "1 2 3\nSCALARS U float\n", "value 4 of 4 is 'SCALARS'"),
    (GRID + VALUES + "1 2 3 4 5\n", "'5' at byte"),
    (GRID + VALUES + "1 2 3,5 4\n", "'3,5'"),
    (GRID + VALUES + "1 2 3 4\nVECTORS T float\n" + "0 " * 12, "two arrays have the name 'T'"),
    (GRID + VALUES.replace("4", "5") + "1 2 3 4 5\n", "point data for 5 of 4 points"),
    (GRID + VALUES.replace("float", "real") + "1 2 3 4\n", "'real' is not known"),
    (GRID + "POINT_DATA 4\nSCALARS T float 1\n1 2 3 4\n", "in place of LOOKUP_TABLE"),
    (GRID.replace("ASCII", "BINARY") + VALUES + "1 2 3 4\n", "16 bytes should follow, and 8 do"),
    (GRID.replace("2 2 1", "2000000 2000000 2000000"), "more than a file can have"),
    (POINTS + "CELLS 1 5\n4 0 1 2 3\n", "1 CELLS and 0 CELL_TYPES"),
    (TETRA.replace("4 0 1", "9 0 1"), "do not make 1 cell"),
    (TETRA.replace("2 3\n", "2 7\n"), "7"),
    (TETRA.replace("1 0 0 0 1 0", "1 0 0 0 1,5 0"), "damaged"),
    (HEAD + "DATASET TABLE\nROW_DATA 0\n", "it holds 'TABLE'"),
    ('<?xml version="1.0"?>\n<VTKFile/>', "it is XML"),
    ("", "no legacy VTK file"),
]


@pytest.mark.parametrize(("text", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_bad_files_are_refused(text, cause):
    Path("bad.vtk").write_text(text)
    assert cause in refusal("bad.vtk")


def test_a_legacy_file_with_another_extension_is_named_as_such():
    Path("a.vtu").write_text(TETRA)
    assert "must end in .vtk" in refusal("a.vtu", ranks=2)


def test_a_pvd_may_list_legacy_files():
    entries = ""
    for number in range(5):
        Path(f"{number}.vtk").write_text(GRID + VALUES + f"{number} 0 0 0\n")
        entries += f'<DataSet timestep="{number / 2}" file="{number}.vtk"/>'
    Path("a.pvd").write_text(f"<VTKFile><Collection>{entries}</Collection></VTKFile>")
    wavepatch("convert", "a.pvd", "a.wvp", "--steps", "1::2", ranks=2)
    found = [(step.time, step["T"][...].flat[0]) for step in package.open("a.wvp")]
    assert found == [(0.5, 1), (1.5, 3)]


@pytest.mark.slow
def test_a_binary_grid_may_be_larger_than_memory():
    plane = np.arange(1024**2).reshape(1024, 1024)
    head = GRID.replace("ASCII", "BINARY").replace("2 2 1", "1024 1024 320")
    with Path("a.vtk").open("wb") as file:
        file.write((head + VALUES.replace("4", str(320 * plane.size))).encode())
        for z in range(320):
            file.write((plane + z).astype(">f4").tobytes())

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    wavepatch("convert", "a.vtk", "out.wvp", preexec_fn=cap)
    Path("a.vtk").unlink()
    assert np.array_equal(extracted("--box", ":,:,319:320")[0], plane + 319)
