"""With Progressive on, whatever is measured or saved has full resolution."""

import os
import re
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest
from hot_cell import field
from programs import info, is_portable, pvpython, run, skip_unless_it_can_save_on, wavepatch

pytestmark = pytest.mark.usefixtures("hot", "either_plugin")

OPEN = """
        from hot_cell import HOT, POINTS, field
        reader = WavePatchReader(FileName="hot.wvp", Progressive=1)
        reader.UpdatePipeline()
        assert status(reader)["picture"] and status(reader)["patches_by_level"][0] == 0
        PATCH = status(reader)["stored_bytes"] / status(reader)["patches"]

        def probe(source, at=HOT):
            result = ProbeLocation(source, ProbeType="Fixed Radius Point Source")
            result.ProbeType.Center = at
            return result

        def read_for(work):
            before = status(reader)["bytes_read"]
            result = work()
            return result, status(reader)["bytes_read"] - before
"""


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.quick_with("portable")
def test_probes_lines_and_plots_over_time(ranks):
    pvpython(
        OPEN
        + """
        assert fetched(probe(reader), "T") == [5]
        corner = probe(reader, [64, 64, 64])
        assert fetched(corner, "T") == field(0)[64, 64, 64]
        over_time = lambda: PlotDataOverTime(probe(reader), OnlyReportSelectionStatistics=0)
        values, read = read_for(lambda: fetched(over_time(), "T", where=6))
        assert list(values) == [5, 6, 7, 8, 9]
        assert read < 5 * 3 * PATCH, read

        line = PlotOverLine(reader, Resolution=999)
        assert list(line.Point2) == [n - 1 for n in POINTS]
        values, read = read_for(lambda: fetched(line, "T"))
        assert values[-1] == field(0)[-1, -1, -1] and np.isfinite(values).all()
        assert read < status(reader)["stored_bytes"] / 5, read
        line.Point1, line.Point2, line.Resolution = [0, *HOT[1:]], [223, *HOT[1:]], 223
        assert np.allclose(fetched(line, "T"), field(0)[HOT[2], HOT[1]], atol=1e-4)
        line.SamplingPattern = "Sample At Segment Centers"
        assert len(fetched(line, "T")) >= 223 and fetched(line, "T").max() > 2.9
        assert fetched(probe(reader, [-50, 0, 0]), "vtkValidPointMask") == [0]
        """,
        ranks=ranks,
    )


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.quick_with("compiled")
def test_fetched_data_histograms_integrals_and_slices(ranks):
    pvpython(
        OPEN
        + f"""
        cells = np.prod(np.subtract(POINTS, 1))
        if not {ranks}:
            assert np.array_equal(fetched(reader, "T"), field(0).ravel())
            counts = fetched(Histogram(reader, BinCount=4), "bin_values", where=6)
            assert list(counts) == [np.prod(POINTS) - 1, 0, 0, 1]
        cut = Slice(reader)
        cut.SliceType.Normal, cut.SliceType.Origin = [0, 0, 1], HOT
        area, read = read_for(lambda: fetched(IntegrateVariables(cut), "Area", where=1))
        assert area == [223 * 207] and read < 1.5 * 7 * 7 * PATCH * 1.3, (area, read)
        assert fetched(cut, "T").max() == 5

        exact = WavePatchReader(FileName="hot.wvp")
        def measure(source, normal):
            cut = Slice(source)
            cut.SliceType.Normal, cut.SliceType.Origin = normal, [128, 96, 96]
            total = IntegrateVariables(cut)
            return fetched(total, "Area", where=1)[0], fetched(total, "T")[0]
        for normal in [1, 0, 0], [1, 1, 0], [1, 2, 3]:
            assert np.allclose(measure(reader, normal), measure(exact, normal), rtol=1e-6), normal

        def hot_volume(source):
            gradient = Gradient(source, ScalarArray="T", ComputeDivergence=0)
            steep = Contour(gradient, ContourBy="T", Isosurfaces=[3])
            total = IntegrateVariables(Calculator(steep, Function="mag(Gradient)"))
            return fetched(total, "Result")[0]
        assert hot_volume(reader) > 0 and np.isclose(hot_volume(reader), hot_volume(exact))
        """,
        ranks=ranks,
    )


@pytest.mark.quick_with("portable")
def test_integrals_cover_the_whole_domain():
    pvpython(
        OPEN
        + """
        assert fetched(IntegrateVariables(reader), "Volume", where=1) == [223 * 207 * 199]
        """
    )


def test_a_branch_is_exact_only_while_it_is_measured():
    pvpython(
        OPEN
        + """
        CreateRenderView(ViewSize=[100, 100])
        reader.PixelsPerCell = 1000
        peak = Contour(reader, ContourBy="T", Isosurfaces=[3])
        Show(peak)
        settle(reader)
        assert peak.GetDataInformation().GetNumberOfCells() == 0
        area = IntegrateVariables(peak)
        assert np.isclose(fetched(area, "Area", where=1)[0], 4 * 3**0.5 * 0.5**2, rtol=0.15)
        Render()
        assert peak.GetDataInformation().GetNumberOfCells() == 8
        Delete(area)
        del area
        Render()
        assert peak.GetDataInformation().GetNumberOfCells() == 0

        # A filter that is both shown and probed has the picture, and exact data at the probe.
        doubled = Calculator(reader, Function="2 * T")
        moved = Transform(doubled)
        moved.Transform.Translate, moved.Transform.Rotate = [1000, 0, 0], [0, 0, 90]
        Show(moved, Representation="Surface")
        there = probe(moved, [1000 - HOT[1], HOT[0], HOT[2]])
        values, read = read_for(lambda: fetched(there, "Result"))
        assert np.allclose(values, 10, atol=0.01) and read < 20 * PATCH, (values, read)
        Render()
        assert np.allclose(moved.GetDataInformation().GetBounds(), [793, 1000, 0, 223, 0, 199])
        """,
        display=True,
    )


def test_the_spreadsheet_find_data_and_exports():
    pvpython(
        OPEN
        + """
        view = CreateRenderView(ViewSize=[100, 100])
        Show(reader, Representation="Surface")
        Render()
        QuerySelect(QueryString="T > 2", FieldType="POINT", Source=reader)
        found = ExtractSelection(reader)
        assert list(fetched(found, "T")) == [5]
        assert reader.SMProxy.GetSelectionOutput(0).GetDataInformation(0) is not None
        Render()
        assert reader.SMProxy.GetSelectionOutput(0).GetDataInformation(0).GetNumberOfPoints() == 1
        ClearSelection(reader)

        Hide(reader)
        peak = Contour(reader, ContourBy="T", Isosurfaces=[3])
        Show(peak)
        Render()
        ExportView("scene.vrml", view)
        assert "coordIndex" in open("scene.vrml").read()
        Render()
        assert peak.GetDataInformation().GetNumberOfCells() == 0

        sheet = CreateView("SpreadSheetView")
        Show(peak, sheet)
        ExportView("peak.csv", sheet)
        assert len(open("peak.csv").readlines()) == 1 + 6
        Hide(peak, sheet)
        Show(reader, sheet)
        Render(sheet)
        assert sheet.GetClientSideObject().GetNumberOfRows() == np.prod(POINTS)
        """,
        display=True,
    )


@pytest.mark.parametrize("ranks", [None, 3])
def test_writers_and_extractors(ranks):
    skip_unless_it_can_save_on(ranks)
    pvpython(
        OPEN
        + """
        SaveData("copy.wvp", reader)
        SaveData("blocks.vtpd", reader)
        peak = Contour(reader, ContourBy="T", Isosurfaces=[3])
        SaveData("peak.csv", peak)
        assert CreateWriter("all.csv", reader).FieldAssociation == "Point Data"
        SaveData("peak.pvtu", MergeBlocks(peak))
        assert OpenDataFile("peak.pvtu").PointData["T"].GetRange() == (3, 3)
        SaveData("part.wvp", ExtractSubset(reader, VOI=[100, 102, 110, 112, 120, 122]))
        CreateExtractor("CSV", probe(reader)).Writer.FileName = "probe_{timestep}.csv"
        GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        SaveExtracts(ExtractsOutputDirectory=".")
        back = OpenDataFile("blocks.vtpd")
        back.UpdatePipeline()
        assert back.PointData["T"].GetRange()[1] == 5
        assert back.GetDataInformation().GetNumberOfCells() >= np.prod(np.subtract(POINTS, 1))
        """,
        ranks=ranks,
    )
    for name, expected in [("copy", field(0)), ("part", field(0)[120:123, 110:113, 100:103])]:
        wavepatch("extract", f"{name}.wvp", f"{name}.npy")
        assert np.array_equal(np.load(f"{name}.npy"), expected)
    assert len(Path("peak.csv").read_text().splitlines()) == 1 + 6
    probed = [np.genfromtxt(f"probe_{step}.csv", delimiter=",", names=True) for step in range(5)]
    assert [table["T"] for table in probed] == [5, 6, 7, 8, 9]


def test_what_names_no_time_gets_the_step_that_was_last_asked_for():
    pvpython(
        OPEN
        + """
        writer = CreateWriter("kept.wvp", reader, Append=1)
        for step in 3, 1:
            reader.UpdatePipeline(step)
            assert fetched(reader, "T").max() == fetched(probe(reader), "T") == 5 + step
            SaveData(f"{step}.csv", probe(reader))
            assert np.genfromtxt(f"{step}.csv", delimiter=",", names=True)["T"] == 5 + step
            writer.UpdatePipeline()

        # Neither of these updates the reader's own output.
        for step, kind, shown in (2, "RenderView", reader), (4, "SpreadSheetView", probe(reader)):
            view = CreateView(kind)
            view.ViewTime = step
            Show(shown, view)
            Render(view)
            writer.UpdatePipeline()
            Hide(shown, view)
        """,
        display=True,
    )
    assert [step["time"] for step in info("kept.wvp")["steps"]] == [3, 1, 2, 4]


def test_a_fixed_level_is_respected():
    pvpython(
        OPEN
        + """
        reader.Progressive, reader.Level = 0, 1
        assert len(fetched(reader, "T", 0.0)) == np.prod(POINTS) // 8
        corners = field(0)[120:123:2, 110:113:2, 100:103:2]
        assert np.isclose(fetched(probe(reader), "T"), corners.mean())
        reader.Level = 0
        values, read = read_for(lambda: fetched(probe(reader), "T"))
        assert values == [5] and read < 3 * PATCH
        reader.UpdatePipeline()
        assert reader.GetDataInformation().GetNumberOfPoints() == np.prod(POINTS)
        """
    )


def test_what_does_not_fit_is_an_error_and_probes_still_work():
    with Path("zeros_1024x1024x1024_float32.raw").open("wb") as sparse:
        sparse.truncate(4 << 30)
    wavepatch("convert", "zeros_1024x1024x1024_float32.raw", "zeros.wvp", "--field", "T")
    errors = pvpython(
        """
        for progressive in 0, 1:
            reader = WavePatchReader(FileName="zeros.wvp", Progressive=progressive)
            line = PlotOverLine(reader)
            line.Point1, line.Point2 = [0, 0, 0], [1023, 1023, 1023]
            assert (fetched(line, "T") == 0).all()
            cut = Slice(reader)
            cut.SliceType.Normal, cut.SliceType.Origin = [0, 1, 0], [5, 5.5, 5]
            assert len(fetched(cut, "T")) == 1024**2
        reader.UpdatePipeline()
        everything = Threshold(reader, Scalars="T", LowerThreshold=1, UpperThreshold=2)
        everything.UpdatePipeline()
        for source in reader, everything:
            total = IntegrateVariables(source)
            for _ in range(2):
                total.UpdatePipeline(0.0)
                assert total.GetDataInformation().GetNumberOfPoints() == 0
        SaveData("coarse.csv", reader)
        """,
        errors=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30)),
    ).stderr
    assert "level 0 needs 4.29 GB" in errors
    assert "turn Progressive off and set Level to 1, choose a smaller Region" in errors
    assert not Path("coarse.csv").exists()


def test_a_point_picked_in_the_picture_is_followed_at_its_place():
    errors = pvpython(
        OPEN
        + """
        view = CreateRenderView(ViewSize=[200, 200])
        # ParaView 6 picks hidden points of a surface that has one colour.
        ColorBy(Show(reader, Representation="Surface"), ("POINTS", "T"))
        GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        Render()
        for select, where in (SelectSurfacePoints, 0), (SelectSurfaceCells, 1):
            select(Rectangle=[90, 110, 91, 111])
            Render()
            picked = servermanager.Fetch(ExtractSelection(reader))
            [picked] = leaves(picked)
            assert 1 <= picked.GetNumberOfElements(where) <= 4
            x, y, z = vtk_to_numpy(picked.GetPoints().GetData()).astype(int).T
            assert np.ptp(x) < 8 and 60 < x[0] < 112 and 104 < y[0] < 160 and z[0] >= 197, (x, y, z)
            values = vtk_to_numpy(picked.GetPointData().GetArray("T"))
            assert np.array_equal(values, field(0)[z, y, x])
            SetActiveSource(reader)
        assert status(reader)["bytes_read"] < status(reader)["stored_bytes"] / 2
        print("then an area", file=sys.stderr, flush=True)
        SelectSurfaceCells(Rectangle=[50, 50, 150, 150])
        Render()
        assert reader.SMProxy.GetSelectionInput(0) is None
        """,
        display=True,
        errors=True,
    ).stderr
    before, after = errors.split("then an area")
    assert "ERR|" not in before and "Use Select Cells Through or Find Data" in after


def test_symmetric_mode_has_no_pictures():
    pvpython(
        """
        reader = WavePatchReader(FileName="hot.wvp", Progressive=1)
        reader.UpdatePipeline()
        assert not status(reader)["picture"] and status(reader)["level"] == 0
        assert reader.GetClientSideObject().GetOutputDataObject(0).IsA("vtkImageData")
        """,
        ranks=2,
        symmetric=True,
    )
    if not is_portable():
        saving = "SaveData('copy.wvp', WavePatchReader(FileName='hot.wvp', Progressive=1))"
        pvpython(saving, ranks=2, symmetric=True)
        wavepatch("extract", "copy.wvp", "copy.npy")
        assert np.array_equal(np.load("copy.npy"), field(0))


def test_all_particles_are_measured():
    run("galaxies", "galaxies.wvp", 300_000, 1)
    pvpython(
        """
        stars = WavePatchReader(FileName="galaxies.wvp", Particles="stars", Progressive=1)
        stars.MemoryBudget = 10
        stars.UpdatePipeline()
        assert stars.GetDataInformation().GetNumberOfPoints() < 100_000
        assert sorted(fetched(stars, "id")) == list(range(300_000))
        assert len(fetched(Calculator(stars, Function="id"), "Result")) == 300_000
        SaveData("stars.pvtp", stars)
        back = OpenDataFile("stars.pvtp")
        back.UpdatePipeline()
        assert back.GetDataInformation().GetNumberOfPoints() == 300_000
        """
    )


@pytest.mark.quick_with("compiled")
def test_slices_with_offsets_along_a_normal_of_any_length():
    pvpython(
        OPEN
        + """
        # Behind a filter that the reader does not know, a slice gets the whole grid.
        whole = ids_of(WavePatchReader(FileName="hot.wvp"))
        def area(source, normal, offset, values):
            cut = Slice(source, SliceOffsetValues=values)
            cut.SliceType.Normal, cut.SliceType.Origin = normal, [100, 90, 80.5]
            cut.SliceType.Offset = offset
            return fetched(IntegrateVariables(cut), "Area", where=1)[0]
        for normal in [0, 0, 1], [0, 0, 1.5], [1, 1, 0]:
            for offsets in (0, [20]), (15, [0]), (5, [-20, 10]):
                expected = area(whole, normal, *offsets)
                assert expected > 0
                assert np.isclose(area(reader, normal, *offsets), expected), (normal, offsets)
        """
    )


@pytest.mark.quick_with("portable")
def test_the_status_survives_a_level_that_does_not_exist():
    errors = pvpython(
        OPEN
        + """
        reader.Progressive = 0
        values = probe(reader)
        values.UpdatePipeline()
        reader.Level = 99
        values.UpdatePipeline()
        assert "level" not in status(reader)
        reader.Level, reader.UseRegion, reader.Region = 0, 1, [1, 1, 1, 1, 1, 1]
        reader.Level = 2
        values.UpdatePipeline()
        assert "level" not in status(reader)
        """,
        errors=True,
    ).stderr
    assert "level 99" in errors and "holds no point of level 2" in errors


def test_damage_that_one_rank_meets_fails_the_measurement_on_all():
    shutil.copytree("hot.wvp", "damaged.wvp")
    largest = max(Path("damaged.wvp").rglob("*"), key=lambda path: path.stat().st_size)
    step = int(re.findall(r"\d+", largest.parent.name)[0])
    with largest.open("r+b") as file:
        file.seek(-1000, os.SEEK_END)
        file.write(bytes(100))
    errors = pvpython(
        f"""
        reader = WavePatchReader(FileName="damaged.wvp", Progressive=1)
        for measurement in IntegrateVariables(reader), Histogram(reader):
            measurement.UpdatePipeline({step})
            information = measurement.GetDataInformation()
            assert information.GetNumberOfPoints() == information.GetNumberOfRows() == 0
        """,
        ranks=3,
        errors=True,
    ).stderr
    assert largest.name in errors and "another rank" in errors
