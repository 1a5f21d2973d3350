"""From AMR meshes to other datasets and to files, which VTK's own readers check."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import wavepatch as package
from amr_meshes import finest, shell
from programs import ROOT, info, pvpython, run, wavepatch

LOAD = """
    import pickle
    from vtkmodules.util.numpy_support import vtk_to_numpy
    reader = OpenDataFile("out.vthb")
    reader.DefaultNumberOfLevels = 0
    assert output(reader).IsA("vtkOverlappingAMR")
    output(reader).Audit()
    sums = servermanager.Fetch(IntegrateVariables(reader)).GetCellData()
    image = output(OpenDataFile("out.vti"))
    pickle.dump({"sums": {name: sums.GetArray(name).GetValue(0)
                          for name in ("Volume", "r", "level")},
                 "bounds": image.GetBounds(),
                 "r": vtk_to_numpy(image.GetCellData().GetArray("r")).copy()},
                open("found.pickle", "wb"))
"""


@pytest.fixture
def mesh():
    package.write("a.wvp", shell(), tolerance=1e-4)
    return package.open("a.wvp")[0].amr[""]


def with_cli(*arguments, **options):
    wavepatch("extract", *arguments, **options)


def with_pvbatch(*arguments, **options):
    run("pvbatch", ROOT / "paraview-plugin/extract_region.py", *arguments, **options)


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("extract", [with_cli, with_pvbatch])
def test_boxes_images_and_arrays(mesh, extract, ranks):
    whole = finest(mesh, "r")
    extract("a.wvp", "out.vthb", ranks=ranks)
    extract(
        "a.wvp", "out.vti", "--field", "r", "--refinement", 1, "--box", "4:20,0:32,8:9", ranks=ranks
    )
    extract("a.wvp", "out.npy", "--field", "r", ranks=ranks)
    assert np.array_equal(np.load("out.npy"), whole)
    pvpython(LOAD)
    found = pickle.loads(Path("found.pickle").read_bytes())
    assert found["sums"] == pytest.approx(
        {"Volume": 1, "r": whole.mean(), "level": finest(mesh, "level").mean()}
    )
    assert found["bounds"] == (4 / 32, 20 / 32, 0, 1, 8 / 32, 9 / 32)
    assert np.array_equal(found["r"], finest(mesh, "r", 1)[8:9, :, 4:20].ravel())


def test_a_part_of_the_mesh_stays_a_mesh(mesh):
    wavepatch("extract", "a.wvp", "b.wvp", "--field", "r", "--refinement", 1, ranks=2)
    part = package.open("b.wvp")[0].amr[""]
    assert (list(part), part.refinements, part["r"].tolerance) == (["r"], 2, (1e-4,))
    assert np.array_equal(finest(part, "r"), finest(mesh, "r", 1))
    wavepatch("convert", "a.wvp", "c.wvp", ranks=3)
    copy = package.open("c.wvp")[0].amr[""]
    for name in mesh:
        assert np.array_equal(copy[name].read_boxes(2), mesh[name].read_boxes(2))
    assert (
        "no refinement 3"
        in wavepatch(
            "extract", "a.wvp", "d.npy", "--field", "r", "--refinement", 3, status=1
        ).stderr
    )


def test_the_sample_regrids():
    run("vortex_amr", "one.wvp", 3, ranks=1)
    run("vortex_amr", "three.wvp", 3, ranks=3)
    assert len(info("three.wvp")["steps"]) == 3
    one, three = (
        [step.amr[""] for step in package.open(name)] for name in ("one.wvp", "three.wvp")
    )
    assert len({tuple(mesh.boxes(2)) for mesh in three}) == 3
    for alone, shared in zip(one, three, strict=True):
        dye = finest(shared, "dye")
        assert np.array_equal(dye, finest(alone, "dye"))
        assert dye.mean() == pytest.approx(4 / 3 * np.pi * 0.15**3, rel=0.08)


def test_a_step_of_a_series_may_lack_the_refinement():
    with package.Writer("a.wvp") as writer:
        for ratios in (2,), (2, 2):
            writer.write(shell(ratios=ratios, dimensions=2))
    assert "at refinement 2" in wavepatch("extract", "a.wvp", "a.pvd", "--refinement", 2).stderr
    assert b'WholeExtent="0 32 0 32' in Path("a_0.vti").read_bytes()
    said = wavepatch("extract", "a.wvp", "b.pvd", "--refinement", 2, "--box", "0:8,0:8", status=1)
    assert "step 0 has no refinement 2" in said.stderr


@pytest.mark.parametrize("name", ["a.npy", "a.vti"])
def test_a_grid_that_no_disk_holds_is_refused(name):
    field = package.OutputAmrField()
    for refinement in range(13):
        field.add_box(refinement, np.ones((4, 4, 4)), (0, 0, 0))
    package.write("a.wvp", package.OutputAmr({"f": field}, shape=(4, 4, 4), ratios=[2] * 12))
    assert "the whole disk has" in wavepatch("extract", "a.wvp", name, status=1, timeout=20).stderr
    assert [path.name for path in Path().iterdir()] == ["a.wvp"]


def test_damage_is_named_by_refinement_and_never_read(mesh):
    (path,) = Path("a.wvp").rglob("data-*.bin")
    path.write_bytes(path.read_bytes()[:-50] + bytes(50))
    found = json.loads(wavepatch("verify", "a.wvp", "--json", status=1).stdout)["damage"][0]
    assert found["amr"] == ""
    field = package.open("a.wvp")[0].amr[""][found["field"]]
    with pytest.raises(package.DamagedError):
        field.read_boxes(int(found["place"].removeprefix("refinement ")))
