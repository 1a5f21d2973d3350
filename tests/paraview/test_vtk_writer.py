"""Save Data, on one process and on several ranks."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from programs import info, pvpython, wavepatch
from saving import save
from stored import code, fields, grids, read


@pytest.mark.parametrize("ranks", [None, 4])
@pytest.mark.usefixtures("either_plugin")
def test_pieces_join_and_keep_their_place(ranks):
    messages, _ = save(
        """
        store("faces", "partitions(*at, half(0), half(1))")
        store("ghosts", "partitions(*at, half(0, ghosts=2), half(1, ghosts=2))")
        store("origins", "blocks(*at, a=half(1, local=True), b=half(0, local=True, ghosts=1))")
        store("copies", "partitions(0, 1, half(0), half(1))")
        store("stretched", "blocks(*at, a=half(0, rectilinear=True, ghosts=1),"
                          "b=half(1, rectilinear=True, local=True))")
        store("apart", "blocks(*at, near=half(0), far=piece((20, 0, 0), (22, 2, 2)))")
        store("turned", "blocks(*at, a=half(0), b=changed(half(1), rotate))")
        store("gap", "partitions(*at, half(0), half(2))", AllowGaps=1, Fill=-7.5)
        store("exact", "partitions(*at, line(4500000, 10), line(4500101, 10))")
        store("rounded", "partitions(*at, line(5000, 0.1), line(np.float32(5000.9), 0.1),"
                         "line(np.float32(5001.8), 0.1))")
        store("blanked", "partitions(*at, changed(half(0), blank), half(1))")
        """,
        ranks,
    )
    assert set(messages.values()) == {""}
    for name in "faces", "ghosts", "origins", "copies", "stretched":
        np.testing.assert_array_equal(read(name, "p"), code((2, 3, 4), (11, 12, 13)))
        np.testing.assert_array_equal(read(name, "c"), code((2, 3, 4), (10, 11, 12)))
        assert sorted(fields(name)) == ["c", "p"]
        place = "9:9,25:25,36:36" if name == "stretched" else "3.5:3.5,10.5:10.5,30.5:30.5"
        assert read(name, "p", "--bounds", place).item() == 60503
    assert [grid["name"] for grid in grids("turned")] == ["a", "b"]
    assert [grid["name"] for grid in grids("apart")] == ["near", "far"]
    np.testing.assert_array_equal(read("apart", "c", "--grid", "far"), code((20, 0, 0), (22, 2, 2)))
    assert read("gap", "p")[0, 0, 4:9].tolist() == [40306, -7.5, -7.5, -7.5, 40310]
    assert [grid["origin"][0] for grid in grids("exact")] == [4500000, 4500101]
    assert [grid["points"][0] for grid in grids("rounded")] == [28]
    flags = read("blanked", "vtkGhostType")
    assert flags[0, 0, 1] == flags.sum() == 2


@pytest.mark.parametrize("ranks", [None, 4])
@pytest.mark.usefixtures("either_plugin")
def test_refusals_name_the_cause_and_leave_nothing(ranks):
    messages, stderr = save(
        """
        store("view", "partitions(*at, half(0), changed(half(1), mark))")
        store("gap", "partitions(*at, half(0), half(2))")
        store("empty", "partitions(*at)")
        store("patch", Wavelet(), Patch=48)
        store("kept", "partitions(*at, half(0))")
        store("kept", "partitions(*at, half(1))")
        store("text", "partitions(*at, half(0), changed(half(1), label))")
        store("chosen", "partitions(*at, changed(half(0), label))", Fields=["c"])
        store("bunch", "partitions(*at, changed(cloud(0, 4, cells=None), bunch))")
        store("long", "partitions(*at, noted(half(0), np.arange(1e6)))")
        store("face", "partitions(*at, half(0), changed(half(1), spoil_face))")
        store("overlap", "partitions(*at, half(0), changed(piece((5, 3, 4), (9, 11, 12)), spoil))")
        """,
        ranks,
        errors=True,
    )
    causes = {
        "view": "Progressive off",
        "gap": "gap",
        "empty": "is empty",
        "patch": "power of two",
        "kept": "exists",
        "text": "'labels' cannot be stored",
        "bunch": "'charge' cannot be stored",
        "long": "'note' cannot be stored",
        "face": "'p' is both -1 and 40306",
        "overlap": "'c' is both -1 and 40305",
    }
    for name, cause in causes.items():
        assert cause in messages[name] and cause in stderr
    assert all("Fields" in messages[name] for name in ("text", "bunch", "long"))
    assert sorted(path.name for path in Path().glob("*.wvp")) == ["chosen.wvp", "kept.wvp"]
    assert read("kept", "p")[0, 0, 0] == 40302


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.usefixtures("either_plugin")
def test_field_data_is_stored(ranks):
    _, stderr = save(
        """
        store("notes", "partitions(*at, changed(half(0), annotate))", Tolerance=0.5)
        store("blocks", "blocks(*at, a=noted(half(0), [1]), b=noted(half(1), [2.5]))")
        """,
        ranks,
        errors=True,
    )
    assert info("notes.wvp")["steps"][0]["attributes"] == {
        "Reynolds": 180.5,
        "history": " ".join(map(str, range(100))),
        "QA": "first record\nGerät 2",
    }
    assert info("blocks.wvp")["steps"][0]["attributes"] == {"a/note": 1, "b/note": 2.5}
    assert fields("notes")["p"]["tolerance"] == [0.75]
    assert read("notes", "p (cells)").dtype == np.int16
    assert len(re.findall("WARN[|]|WavePatchWriter: ", stderr)) == stderr.count("'p (cells)'") == 1


def test_convert_refuses_what_save_data_refuses():
    Path("in.vti").write_text(
        """<VTKFile type="ImageData"><ImageData WholeExtent="0 1 0 0 0 0">
        <Piece Extent="0 1 0 0 0 0"><PointData>
        <DataArray type="Float32" Name="T" format="ascii">1 2</DataArray>
        <Array type="String" Name="labels" format="ascii">97 0 98 0</Array>
        </PointData></Piece></ImageData></VTKFile>"""
    )
    said = wavepatch("convert", "in.vti", "out.wvp", status=1).stderr
    assert "'labels' cannot be stored" in said and "--field" in said
    wavepatch("convert", "in.vti", "out.wvp", "--field", "T")
    assert read("out", "T").ravel().tolist() == [1, 2]


@pytest.mark.usefixtures("compiled_plugin")
def test_ordinary_filters_on_several_ranks_need_no_options():
    messages, _ = save(
        """
        source = Wavelet()
        cells = PointDatatoCellData(source, PassPointData=0)
        store("plain", source)
        store("ghosts", with_ghosts(source, BuildIfRequired=0))
        store("cells", with_ghosts(cells, BuildIfRequired=0))
        store("gradient", Gradient(source))
        store("averaged", CellDatatoPointData(cells))
        store("ranks", ranks_of(source))
        store("fractal", Mandelbrot())
        store("computed", Calculator(source, Function="sin(coordsX) * RTData"))
        store("height", Elevation(source))
        store("resampled", ResampleToImage(source, SamplingDimensions=[30, 30, 30]))
        store("cloud", PointSource(NumberOfPoints=20))
        """,
        4,
    )
    assert set(messages.values()) == {""}
    save('store("serial", CellDatatoPointData(PointDatatoCellData(Wavelet(), PassPointData=0)))')
    np.testing.assert_allclose(read("averaged", "RTData"), read("serial", "RTData"), rtol=1e-6)
    assert list(fields("ghosts")) == list(fields("cells")) == ["RTData"]
    np.testing.assert_array_equal(read("ghosts", "RTData"), read("plain", "RTData"))


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.usefixtures("either_plugin")
def test_hidden_samples_stay_hidden_and_widen_no_tolerance(ranks):
    save(
        """
        ball = Clip(Calculator(Wavelet(), ResultArrayName="T", Function="80000 + coordsX / 4"))
        ball.ClipType = "Sphere"
        ball.ClipType.Radius = 9
        image = ResampleToImage(ball, SamplingDimensions=[20, 20, 20])
        store("exact", image)
        store("lossy", image, RelativeTolerance=1e-3, Fields=["T"])
        """,
        ranks,
    )
    points, cells = read("exact", "vtkGhostType"), read("exact", "vtkGhostType (cells)")
    assert set(points.ravel()) == {0, 2} and set(cells.ravel()) == {0, 32}
    shown = pvpython(
        """
        mesh = output(OpenDataFile("lossy.wvp"))
        flags = mesh.GetPointGhostArray(), mesh.GetCellGhostArray()
        print(json.dumps([vtk_to_numpy(array).tolist() for array in flags]))
        """
    )
    assert json.loads(shown.stdout) == [points.ravel().tolist(), cells.ravel().tolist()]
    visible = read("exact", "T")[points == 0]
    assert 4 < np.ptp(visible) < 5
    assert np.abs(read("lossy", "T")[points == 0] - visible).max() <= 1e-3 * np.ptp(visible)


@pytest.mark.usefixtures("either_plugin")
def test_a_pointwise_tolerance():
    save(
        """
        image = Calculator(Wavelet(), ResultArrayName="rho", Function="exp(RTData / 8)")
        store("exact", image)
        store("lossy", image, PointwiseTolerance=0.01)
        """,
        None,
    )
    shares = read("lossy", "rho") / read("exact", "rho")
    assert 0.005 < abs(shares - 1).max() <= 0.01


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.usefixtures("either_plugin")
def test_time_steps_and_options(ranks):
    values = np.random.default_rng(1).random((3, 20, 21, 22), dtype=np.float32)
    for step, time in enumerate([0.5, 1.5, 4]):
        np.save("T.npy", values[step])
        wavepatch("convert", "T.npy", "in.wvp", "--append", "--time", time)
    save(
        """
        reader = OpenDataFile("in.wvp")
        SaveData("all.wvp", Wavelet())
        store("all", reader, WriteTimeSteps=1, Overwrite=1, Tolerance=0.01, Patch=[8, 16, 4],
             Codec="zfp", Files=2, Layout="patch")
        store("again", OpenDataFile("all.wvp"), WriteTimeSteps=1, Tolerance=0.02)
        for time in 4, 1.5:
            CreateWriter("some.wvp", reader, Append=1).UpdatePipeline(time)
        """,
        ranks,
    )
    steps = info("all.wvp")["steps"]
    assert [(step["step"], step["time"]) for step in steps] == [(0, 0.5), (1, 1.5), (2, 4)]
    assert (steps[0]["files"], steps[0]["layout"]) == (2, "patch")
    assert (grids("all")[0]["patch"], fields("all")["T"]["codec"]) == ([8, 16, 4], "zfp")
    for step in range(3):
        assert 0 < np.abs(read("all", "T", "--step", step) - values[step]).max() <= 0.01
    assert fields("again")["T"]["tolerance"] == pytest.approx([0.03])
    assert np.abs(read("again", "T") - read("all", "T")).max() <= 0.02
    assert [step["time"] for step in info("some.wvp")["steps"]] == [4, 1.5]
    np.testing.assert_array_equal(read("some", "T"), values[1])


@pytest.mark.usefixtures("compiled_plugin")
def test_input_that_fails_on_one_rank_stops_all():
    np.save("T.npy", np.random.default_rng(2).random((64, 16, 16)))
    wavepatch("convert", "T.npy", "in.wvp", "--patch", 16, "--files", 4, "--order", "row")
    last = max(
        path for path in Path("in.wvp").rglob("*") if path.is_file() and path.stat().st_size > 20000
    )
    last.write_bytes(b"")
    messages, _ = save('store("out", OpenDataFile("in.wvp"))', ranks=3, errors=True)
    assert "WavePatchReader failed" in messages["out"]
    assert not Path("out.wvp").exists()


@pytest.mark.usefixtures("either_plugin")
def test_time_steps_that_fail_half_way_leave_the_old_dataset():
    np.save("T.npy", np.ones((4, 4, 4)))
    wavepatch("convert", "T.npy", "old.wvp", "--field", "kept")
    for name in "T", "other":
        wavepatch("convert", "T.npy", "in.wvp", "--append", "--field", name)
    result = pvpython(
        'SaveData("old.wvp", OpenDataFile("in.wvp"), WriteTimeSteps=1, Overwrite=1, Fields=["T"])',
        errors=True,
        status=1,
    )
    assert "Cannot write" in result.stderr
    assert len(info("old.wvp")["steps"]) == 1 and list(fields("old")) == ["kept"]
