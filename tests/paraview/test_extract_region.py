"""extract_region.py under pvbatch. VTK's own readers check what it writes."""

import json
import pickle
import signal
from pathlib import Path

import numpy as np
import pytest
from programs import ROOT, info, pvpython, run, snapshot, wavepatch
from spy import Spy

ODD_NAME = 'T <"é"> & co'

MAKE = f"""
    import vtkmodules.all as vtk
    from vtkmodules.util.numpy_support import numpy_to_vtk
    random = np.random.default_rng(3)

    def save(path, mesh, size, **options):
        mesh.SetDimensions(size)
        cells = mesh.GetNumberOfCells()
        for data, name, values in [
            (mesh.GetPointData(), {ODD_NAME!r}, random.random(mesh.GetNumberOfPoints(), "f4")),
            (mesh.GetPointData(), "v", random.random((mesh.GetNumberOfPoints(), 3))),
            (mesh.GetCellData(), "c", random.integers(999, size=cells, dtype="i2")),
        ]:
            array = numpy_to_vtk(values, deep=True)
            array.SetName(name)
            data.AddArray(array)
        producer = TrivialProducer()
        producer.GetClientSideObject().SetOutput(mesh)
        SaveData(path, producer, Patch=8, Tolerance=0.01, Append=1, **options)

    for step in 0, 10, 20, 30:
        image = vtk.vtkImageData()
        image.SetOrigin(1, 2, 3)
        image.SetSpacing(0.5, 1, 2)
        save("image.wvp", image, (21, 19, 33), Step=step)
    save("flat.wvp", vtk.vtkImageData(), (21, 33, 1))
    stretched = vtk.vtkRectilinearGrid()
    for axis, count in zip("XYZ", (21, 19, 33)):
        coordinates = numpy_to_vtk(np.arange(count) ** 2 / 3, deep=True)
        getattr(stretched, f"Set{{axis}}Coordinates")(coordinates)
    save("stretched.wvp", stretched, (21, 19, 33))
"""

LOAD = """
    import pickle
    from vtkmodules.util.numpy_support import vtk_to_numpy
    found = {}
    for path in PATHS:
        reader = OpenDataFile(path)
        for time in list(reader.TimestepValues) if path.endswith(".pvd") else [None]:
            reader.UpdatePipeline(time)
            mesh = reader.GetClientSideObject().GetOutputDataObject(0)
            found[path, time] = {"bounds": mesh.GetBounds()}
            for data in mesh.GetPointData(), mesh.GetCellData():
                for i in range(data.GetNumberOfArrays()):
                    found[path, time][data.GetArrayName(i)] = vtk_to_numpy(data.GetArray(i)).copy()
    pickle.dump(found, open("found.pickle", "wb"))
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        pvpython(MAKE)
    return folder


def extract_region(*arguments, **options):
    return run("pvbatch", ROOT / "paraview-plugin/extract_region.py", *arguments, **options)


def load(*paths):
    pvpython(LOAD.replace("PATHS", repr(paths)))
    return pickle.loads(Path("found.pickle").read_bytes())


def library(dataset, field, *options):
    wavepatch("extract", dataset, "out.npy", "--overwrite", "--field", field, *options)
    return np.load("out.npy")


def assert_same_bits(found, dataset, points, cells, *options):
    for field, box in (ODD_NAME, points), ("v", points), ("c", cells):
        expected = library(dataset, field, "--box", box, *options)
        assert found[field].dtype == expected.dtype
        assert found[field].tobytes() == expected.tobytes()


@pytest.mark.parametrize("ranks", [1, 3, pytest.param(4, marks=pytest.mark.slow)])
def test_values_equal_the_librarys(data, ranks):
    image, flat, stretched = data / "image.wvp", data / "flat.wvp", data / "stretched.wvp"
    box = "3:18,2:19,5:30"
    result = extract_region(image, "a b.pvti", "--box", box, "--step", 10, "--json", ranks=ranks)
    report = json.loads(result.stdout)
    assert report["bytes_read"] > 0 and report["files_opened"] >= 1
    assert len(report["files"]) == 1 + ranks
    extract_region(flat, "flat.pvti", "--bounds", "1.5:20,3:30.5", ranks=ranks)
    extract_region(stretched, "coarse.pvtr", "--box", box, "--level", 1, ranks=ranks)
    extract_region(image, "series.pvd", "--steps", "5:20", "--level", 2, ranks=ranks)

    found = load("a b.pvti", "flat.pvti", "coarse.pvtr", "series.pvd")
    assert_same_bits(found["a b.pvti", None], image, box, "3:17,2:18,5:29", "--step", 10)
    assert found["a b.pvti", None]["bounds"] == (2.5, 9.5, 4, 20, 13, 61)
    assert_same_bits(found["flat.pvti", None], flat, "2:21,3:31", "2:20,3:30")
    assert_same_bits(found["coarse.pvtr", None], stretched, box, "3:16,2:18,5:28", "--level", 1)
    assert found["coarse.pvtr", None]["bounds"] == tuple(i * i / 3 for i in (4, 16, 2, 18, 6, 28))
    assert [time for path, time in found if path == "series.pvd"] == [10, 20]
    for step in 10, 20:
        options = "--level", 2, "--step", step
        assert_same_bits(found["series.pvd", step], image, ":,:,:", "0:20,0:16,0:32", *options)


def test_a_new_dataset_keeps_step_numbers_and_sums_the_bounds(data):
    image, box = data / "image.wvp", "3:18,2:19,5:30"
    options = "--box", box, "--steps", "20:", "--field", "v", "--tolerance", 0.02
    extract_region(image, "part.wvp", *options, ranks=3)
    steps = info("part.wvp")["steps"]
    assert [step["step"] for step in steps] == [20, 30]
    (field,) = steps[0]["grids"][0]["fields"]
    assert field["tolerance"] == pytest.approx([0.03] * 3)
    assert np.abs(library("part.wvp", "v") - library(image, "v", "--box", box)).max() <= 0.02


def test_failures_have_a_status_and_change_nothing(data):
    image = data / "image.wvp"
    Path("out.vti").write_text("precious")
    before = snapshot()
    stderr = extract_region(image, "out.vti", ranks=3, status=1).stderr
    assert stderr.count("give --overwrite") == 1 and "SIGTERM" not in stderr
    assert "X0:X1" in extract_region(image, "new.vti", "--box", "3", ranks=3, status=2).stderr
    assert ".pvtr" in extract_region(data / "stretched.wvp", "new.pvti", status=1).stderr
    assert "--bounds" in extract_region("--help").stdout
    assert snapshot() == before
    extract_region(image, "out.vti", "--overwrite", ranks=3)
    assert_same_bits(load("out.vti")["out.vti", None], image, ":,:,:", ":,:,:")


@pytest.mark.parametrize(("number", "ranks"), [(signal.SIGINT, None), (signal.SIGTERM, 2)])
def test_a_signal_leaves_no_file(data, number, ranks):
    command = "pvbatch", ROOT / "paraview-plugin/extract_region.py", data / "image.wvp", "out.pvd"
    with Spy("hold", "write", 1).held(*command, ranks=ranks) as process:
        assert snapshot() != {}
        process.send_signal(number)
        assert process.wait(60) != 0
    assert snapshot() == {}


@pytest.mark.parametrize("output", ["out.nc", "out.vtkhdf"])
def test_formats_that_only_the_command_writes_point_to_it(data, output):
    assert (
        "use the wavepatch command" in extract_region(data / "image.wvp", output, status=1).stderr
    )
    assert snapshot() == {}


def test_ranks_that_outlast_a_failure_are_ended_quietly():
    script = f"""
        import os
        sys.path.insert(0, {str(ROOT / "paraview-plugin")!r})
        from extract_region import extract
        extract(["nothing.wvp", "out.vti"])
        # Every rank has left the first call when the second returns.
        os._exit(extract(["nothing.wvp", "out.vti"]))
    """
    stderr = pvpython(script, ranks=2, status=1).stderr
    assert "nothing.wvp" in stderr and "SIGTERM" not in stderr


def test_particles_are_extracted_and_drawn_as_points():
    position = np.random.default_rng(5).random((20000, 3))
    Path("dust").mkdir()
    np.save("dust/position.npy", position)
    np.save("dust/id.npy", np.arange(len(position)))
    wavepatch("convert", "dust", "dust.wvp", "--particles", "dust", "--files", 2)
    options = "--particles", "dust", "--bounds", "0:0.5,:,:", "--where", "id=:9999", "--json"
    inside = np.flatnonzero(position[:10000, 0] <= 0.5)
    for output in "part", "part.vtp":
        report = json.loads(extract_region("dust.wvp", output, *options, ranks=3).stdout)
        assert report["count"] == len(inside) and report["bytes_read"] > 0
    ids = np.load("part/id.npy")
    assert np.array_equal(np.sort(ids), inside)
    assert np.array_equal(np.load("part/position.npy"), position[ids])

    pvpython(
        """
        from vtkmodules.util.numpy_support import vtk_to_numpy
        reader = OpenDataFile("part.vtp")
        points = output(reader)
        np.save("ids.npy", vtk_to_numpy(points.GetPointData().GetArray("id")))
        np.save("points.npy", vtk_to_numpy(points.GetPoints().GetData()))
        vertices = vtk_to_numpy(points.GetVerts().GetData()).reshape(-1, 2)
        assert vertices.tolist() == [[1, i] for i in range(points.GetNumberOfPoints())]
        Show(reader)
        Render()
        shown = picture("shown")
        Hide(reader)
        assert differing(shown, picture("hidden")) > 0.02
        """,
        display=True,
    )
    ids = np.load("ids.npy")
    assert np.array_equal(np.sort(ids), inside)
    assert np.array_equal(np.load("points.npy"), position[ids])
