"""Compression, field data and mixed meshes in the VTK files that `extract` writes."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import vtk_meshes as meshes
import wavepatch as package
from amr_meshes import shell
from programs import pvpython, snapshot, wavepatch
from vtkmodules.util.numpy_support import vtk_to_numpy

RANDOM = np.random.default_rng(5)
T = np.round(RANDOM.random((33, 70, 41)) * 8).astype("f4")
V = RANDOM.random((33, 70, 41, 3))


def dust(count):
    return {"position": RANDOM.random((count, 3)), "id": np.arange(count)}


def triangle():
    fields = {"position": np.eye(3), "heat": np.arange(3.0)}
    return package.OutputUnstructured(
        fields, cell_types="triangle", connectivity=[[0, 1, 2]], name="plate"
    )


def field_data(path):
    data = meshes.read(path).GetFieldData()
    arrays = (data.GetAbstractArray(i) for i in range(data.GetNumberOfArrays()))
    return {a.GetName(): [a.GetValue(i) for i in range(a.GetNumberOfValues())] for a in arrays}


@pytest.mark.parametrize("compression", ["zlib", "none"])
def test_the_bytes_do_not_depend_on_ranks_or_threads(compression):
    package.write("a.wvp", {"T": T, "v": V}, patch=16)
    option = "--vtk-compression", compression
    wavepatch("extract", "a.wvp", "alone.vti", *option, "--threads", 2)
    wavepatch("extract", "a.wvp", "shared.vti", *option, ranks=3)
    wavepatch("extract", "a.wvp", "pieces.pvti", *option, ranks=3)
    assert Path("alone.vti").read_bytes() == Path("shared.vti").read_bytes()
    assert (b"vtkZLibDataCompressor" in Path("alone.vti").read_bytes()) == (compression == "zlib")
    for path in "alone.vti", "pieces.pvti":
        found = meshes.arrays(meshes.read(path))
        assert np.array_equal(found[0, "T"], T.ravel())
        assert np.array_equal(found[0, "v"], V.reshape(-1, 3))


def test_files_are_compressed_unless_the_option_says_otherwise():
    # More than a rank holds at a time, and a whole number of blocks.
    ramp = np.broadcast_to(np.arange(256, dtype="f4"), (80, 256, 256))
    package.write("a.wvp", {"T": ramp})
    wavepatch("extract", "a.wvp", "a.vti", ranks=2)
    assert Path("a.vti").stat().st_size < ramp.nbytes / 10
    assert np.array_equal(meshes.arrays(meshes.read("a.vti"))[0, "T"], ramp.ravel())
    assert sorted(path.name for path in Path().iterdir()) == ["a.vti", "a.wvp"]
    for output, value, cause in ("a.npy", "zlib", "needs a .vti"), ("b.vti", "lz4", "neither"):
        said = wavepatch("extract", "a.wvp", output, "--vtk-compression", value, status=2).stderr
        assert cause in said


@pytest.fixture
def mixed():
    """Two steps, each with one mesh of every kind."""
    arch = package.OutputBlock({"position": V[:2, :3, :4], "bend": T[:2, :3, :4]})
    amr = shell(cells=8, ratios=(2,))
    amr.name = "shell"
    grid = package.OutputGrid({"T": T[:4, :5, :6]}, name="box")
    all_meshes = [grid, amr, package.OutputCurvilinear([arch], name="arch"), triangle()]
    with package.Writer("a.wvp") as writer:
        for step in 0, 1:
            sets = {"dust": dust(50 + step), "none": dust(0)}
            writer.write(all_meshes, particles=sets, step=step, time=step / 2)


POINTS = {"box": 120, "shell": 17**3, "arch": 24, "plate": 3, "dust": 51, "none": 0}


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_vtm_has_all_meshes_of_a_step(mixed, ranks):
    report = json.loads(wavepatch("extract", "a.wvp", "all.vtm", "--json", ranks=ranks).stdout)
    assert (report["count"], report["cells"]) == (51, 1)
    blocks = meshes.named_blocks(meshes.read("all.vtm"))
    assert {name: block.GetNumberOfPoints() for name, block in blocks.items()} == POINTS
    stored = package.open("a.wvp")[-1].particles["dust"].read()
    order = meshes.arrays(blocks["dust"])[0, "id"].argsort()
    assert np.array_equal(
        meshes.positions(blocks["dust"])[order], stored["position"][stored["id"].argsort()]
    )
    for options, names in (["--particles", "dust"], ["dust"]), (["--field", "T"], ["box"]):
        wavepatch("extract", "a.wvp", "some.vtm", "--overwrite", *options)
        assert list(meshes.named_blocks(meshes.read("some.vtm"))) == names


def test_paraview_opens_the_series(mixed):
    wavepatch("extract", "a.wvp", "all.pvd")
    wavepatch("extract", "a.wvp", "dust.pvd", "--particles", "dust", ranks=2)
    pvpython(f"""
        everything, dust = OpenDataFile("all.pvd"), OpenDataFile("dust.pvd")
        assert list(everything.TimestepValues) == list(dust.TimestepValues) == [0, 0.5]
        assert output(everything, 0.5).GetNumberOfPoints() == {sum(POINTS.values())}
        assert [output(dust, time).GetNumberOfCells() for time in (0, 0.5)] == [50, 51]
    """)


def test_a_series_of_particles_has_every_chosen_step():
    with package.Writer("a.wvp") as writer:
        for count in 30, 31, 0, 33, 34:
            writer.write(particles={"dust": dust(count)})
    wavepatch("extract", "a.wvp", "a.pvd", "--steps", "::2", "--where", "id=0:31")
    files = re.findall(r'file="(.*?)"', Path("a.pvd").read_text())
    assert files == ["a_0.vtp", "a_2.vtp", "a_4.vtp"]
    assert [meshes.read(name).GetNumberOfPoints() for name in files] == [30, 0, 32]
    wavepatch("convert", "a.pvd", "back.wvp", "--particles", "dust")
    assert sorted(package.open("back.wvp")[-1].particles["dust"].read()["id"]) == list(range(32))
    said = wavepatch("extract", "a.wvp", "f/", "--particles", "dust", "--steps", ":", status=2)
    assert ".pvd" in said.stderr and "holds one step" in said.stderr


@pytest.mark.parametrize("kind", ["vti", "vtu", "vtp"])
def test_attributes_and_small_variables_become_field_data(kind):
    attributes = {"by": 'Zoë <&> "x"\nline', "cycle": 2**60, "gains": [0.5, 2], "tags": ["a", ""]}
    variables = {"energy": 1.5, "table": np.arange(6, dtype="u1").reshape(2, 3), "z": 1 - 2j}
    variables["gaps"] = np.array([np.inf, -np.nan], "f4")
    mesh = {"vti": {"T": T[:2, :2, :2]}, "vtu": triangle(), "vtp": None}[kind]
    sets = {"dust": dust(3)} if kind == "vtp" else None
    with package.Writer("a.wvp") as writer:
        writer.write(mesh, particles=sets, variables=variables, attributes=attributes, time=7)
    wavepatch("convert", "a.wvp", f"a.{kind}")
    found = field_data(f"a.{kind}")
    np.testing.assert_array_equal(found.pop("gaps"), [np.inf, np.nan])
    assert found == {
        "TimeValue": [7],
        "by": [attributes["by"]],
        "cycle": [2**60],
        "gains": [0.5, 2],
        "tags": ["a", ""],
        "energy": [1.5],
        "table": list(range(6)),
        "z": [1, -2],
    }
    wavepatch("convert", f"a.{kind}", "back.wvp")
    assert package.open("back.wvp")[0].attributes["by"] == attributes["by"]


def test_a_conversion_loses_no_variable_unless_it_is_left_out():
    variables = {"large": np.zeros(70_000), "small": np.arange(3.0)}
    package.write("a.wvp", {"T": T[:2, :2, :2]}, variables=variables)
    before = snapshot()
    for output in "a.vti", "a.pvd", "a.npy":
        assert "variable 'large'" in wavepatch("convert", "a.wvp", output, status=1).stderr
    said = wavepatch("extract", "a.wvp", "a.vti", "--field", "small", status=1).stderr
    assert "only beside a mesh" in said and snapshot() == before
    wavepatch("convert", "a.wvp", "named.vti", "--field", "T", "--field", "small")
    wavepatch("extract", "a.wvp", "fitting.vti")
    for path in "named.vti", "fitting.vti":
        assert field_data(path) == {"TimeValue": [0], "small": [0, 1, 2]}


def test_complex_fields_name_their_parts():
    wave = (T + 1j * V[..., 0])[:3, :4, :5]
    package.write("a.wvp", {"psi": wave})
    wavepatch("extract", "a.wvp", "a.vti")
    array = meshes.read("a.vti").GetPointData().GetArray("psi")
    assert [array.GetComponentName(c) for c in (0, 1)] == ["real", "imaginary"]
    assert np.array_equal(vtk_to_numpy(array).view(complex).ravel(), wave.ravel())
