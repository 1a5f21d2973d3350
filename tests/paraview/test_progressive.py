"""Refinement, driven from pvpython."""

from pathlib import Path

import pytest
from programs import pvpython

pytestmark = pytest.mark.usefixtures("datasets")

SCENE = """
        view = CreateRenderView(ViewSize=[300, 300], OrientationAxesVisibility=0)
        def look(position, focus, angle=30):
            Render()
            view.CameraPosition, view.CameraFocalPoint = position, focus
            view.CameraViewAngle = angle
"""


@pytest.mark.parametrize("grid", ["volume", "stretched", "flat"])
def test_pictures_start_coarse_and_end_as_the_full_data_looks(grid):
    pvpython(
        SCENE
        + f"""
        grid = {grid!r}
        cases = [("Surface", "POINTS", "ripple"), ("Surface", "CELLS", "cell_ripple"),
                 ("Surface", "POINTS", "velocity"),
                 ("Contour", "POINTS", "ripple" if grid == "flat" else "index")]
        if grid != "flat":
            cases += [("Slice", "POINTS", "ripple"), ("Slice", "CELLS", "cell_ripple"),
                      ("Volume", "POINTS", "ripple")]
        if grid == "volume":
            cases += [("Volume", "CELLS", "cell_ripple"), ("Volume", "POINTS", "velocity")]
        for style, association, field in cases:
            name = f"{{style}}-{{field}}"
            reader = shown = WavePatchReader(FileName="large.wvp", Grid=grid, Progressive=1)
            if style == "Slice":
                shown = Slice(reader)
                shown.SliceType.Normal, shown.SliceType.Origin = [0.3, 0.2, 1], [60, 52, 48]
            if style == "Contour":
                value = 1 if grid == "flat" else 1.9
                shown = Contour(reader, ContourBy="ripple", Isosurfaces=[value])
            display = Show(shown, LineWidth=3)
            ColorBy(display, (association, field))
            display.SetRepresentationType("Volume" if style == "Volume" else "Surface")
            if grid == "flat":
                look([60, 45, 100], [60, 45, 0], 12)
            else:
                look([170, 140, 260], [60, 52, 48], 16)
            reader.PixelsPerCell = 1e6
            settle(reader)
            coarse = picture(name + "-coarse")
            reader.PixelsPerCell = 1
            assert settle(reader)["patches_by_level"][0] > 0, name
            refined = picture(name)
            if style == "Volume" and grid == "volume":
                assert len(blocks(reader)) == 1
            reader.Progressive = 0
            full = picture(name + "-full")
            print(name, differing(coarse, full), differing(refined, full))
            assert differing(full, full[:1]) > 0.01, name
            assert differing(refined, full) < 0.01, name
            assert np.abs(refined - full).mean() < np.abs(coarse - full).mean() / 3, name
            Hide(shown)
        """,
        display=True,
    )


def test_refinement_follows_the_camera_and_reads_only_what_is_new():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="series.wvp", Progressive=1)
        display = Show(reader, Representation="Outline")
        assert status(reader)["patches_by_level"][0] == 0
        true_range = (0, 103 + 100 * 100 + 10000 * 100)
        assert reader.PointData["index"].GetRange() == true_range

        def finest_bounds():
            fine = [b.GetBounds() for b in blocks(reader, view.ViewTime) if b.GetSpacing()[0] == 1]
            return min(b[0] for b in fine), max(b[1] for b in fine)

        look([8, 8, 1000], [8, 8, 0], 0.5)
        first = settle(reader)
        assert finest_bounds() == (0, 16)
        volume = lambda b: np.prod(np.diff(np.reshape(b.GetBounds(), (3, 2))))
        assert sum(map(volume, blocks(reader))) == 102 * 100 * 100
        look([72, 8, 1000], [72, 8, 0], 0.5)
        second = settle(reader)
        assert finest_bounds() == (64, 80)
        assert first["bytes_read"] < second["bytes_read"] < second["stored_bytes"] / 2
        look([8, 8, 1000], [8, 8, 0], 0.5)
        assert settle(reader)["bytes_read"] == second["bytes_read"]

        view.ViewTime = 0.1
        Render()
        assert status(reader)["step"] == 10 and status(reader)["patches_by_level"][0] == 0
        assert settle(reader)["patches_by_level"][0] > 0

        look([50, 50, 300], [50, 50, 50])
        reader.MemoryBudget = 40
        limited = settle(reader)
        assert limited["limited_by_budget"] and limited["memory_bytes"] <= 40 << 20
        assert 0 < limited["patches_by_level"][0] < limited["patches"]
        """,
        display=True,
    )


def test_a_region_or_values_confine_it_and_state_files_keep_that():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1)
        sphere = Contour(reader, ContourBy="distance", Isosurfaces=[10])
        Show(sphere)
        look([60, 52, 400], [60, 52, 48])
        reader.RefineRegion = "Box"
        reader.RefineRegion.Position, reader.RefineRegion.Length = [17, 17, 17], [20, 5, 5]
        assert settle(reader)["patches_by_level"][0] == 2
        reader.RefineRegion = "Everywhere"
        reader.ConfineToValues, reader.ValueField, reader.ValueInterval = 1, "distance", [10, 10]
        confined = settle(reader)
        assert 8 <= confined["patches_by_level"][0] < confined["patches"] / 3

        # The blocks' contours join to a closed sphere.
        joined = Clean(ExtractSurface(MergeBlocks(sphere)))
        rims = FeatureEdges(joined, FeatureEdges=0, NonManifoldEdges=0)
        assert output(rims).GetNumberOfCells() == 0
        area = output(IntegrateVariables(joined)).GetCellData().GetArray("Area").GetValue(0)
        assert abs(area / (400 * np.pi) - 1) < 0.005

        SaveState("state.pvsm")
        ResetSession()
        LoadState("state.pvsm")
        reader = FindSource("WavePatchReader1")
        SetActiveView(GetRenderViews()[0])
        assert settle(reader)["patches_by_level"] == confined["patches_by_level"]
        """,
        display=True,
    )


def test_a_slice_has_the_true_colour_range_and_loads_only_its_patches():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1)
        cut = Slice(reader)
        cut.SliceType.Normal, cut.SliceType.Origin = [0, 0, 1], [0, 0, 40]
        ColorBy(Show(cut), ("POINTS", "index"))
        look([60, 52, 300], [60, 52, 40])
        assert settle(reader)["patches_by_level"][0] == 8 * 7
        points = GetColorTransferFunction("index").RGBPoints
        assert (points[0], points[-4]) == (0, 120 + 100 * 104 + 10000 * 96)
        """,
        display=True,
    )


def test_the_slice_representation_gets_a_fixed_level():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1, MemoryBudget=9)
        display = Show(reader)
        ColorBy(display, ("POINTS", "ripple"))
        display.SetRepresentationType("Slice")
        look([60, 52, 300], [60, 52, 40])
        assert settle(reader)["level"] == 1
        shown = picture("slice")
        assert differing(shown, shown[:1]) > 0.2
        """,
        display=True,
    )


def test_view_dependent_data_is_not_saved():
    errors = pvpython(
        """
        reader = WavePatchReader(FileName="large.wvp", Progressive=1, PointArrays=["distance"])
        SaveData("blocks.vtpd", reader)
        SaveData("sphere.vtpd", Contour(reader, ContourBy="distance", Isosurfaces=[10]))
        SaveData("table.csv", reader)
        assert blocks(reader)
        CreateExtractor("VTPD", reader).Writer.FileName = "extract.vtpd"
        SaveExtracts(ExtractsOutputDirectory=".")
        reader.Progressive, reader.Level = 0, 2
        SaveData("level.vti", reader)
        """,
        errors=True,
    ).stderr
    assert "depends on the view" in errors
    assert sorted(path.name for path in Path().glob("*.*") if not path.is_symlink()) == [
        "level.vti",
        "script.py",
    ]


def test_ranks_share_the_blocks():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1)
        sphere = Contour(reader, ContourBy="distance", Isosurfaces=[30])
        ColorBy(Show(sphere), ("POINTS", "index"))
        look([170, 140, 260], [60, 52, 48])
        done = settle(reader)
        assert reader.GetDataInformation().GetNumberOfCells() == 120 * 104 * 96
        assert done["bytes_read"] >= done["stored_bytes"]
        refined = picture("refined")
        reader.Progressive = 0
        assert differing(refined, picture("full")) < 0.01 < differing(refined, refined[:1])
        """,
        ranks=3,
        display=True,
    )
