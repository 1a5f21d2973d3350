"""Refinement, driven from pvpython."""

from pathlib import Path

import numpy as np
import pytest
from programs import pvpython, wavepatch

pytestmark = pytest.mark.usefixtures("datasets", "either_plugin")

SCENE = """
        view = CreateRenderView(ViewSize=[300, 300], OrientationAxesVisibility=0)
        def look(position, focus, angle=30):
            Render()
            view.CameraPosition, view.CameraFocalPoint = position, focus
            view.CameraViewAngle = angle
"""


@pytest.mark.parametrize(
    "grid",
    [
        "volume",
        pytest.param("stretched", marks=pytest.mark.slow),
        pytest.param("flat", marks=pytest.mark.slow),
    ],
)
@pytest.mark.quick_with("portable")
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
            if style == "Surface":
                reader.Progressive = 1
                assert differing(picture(name + "-again"), full) < 0.01, name
            Hide(shown)
        """,
        display=True,
    )


@pytest.mark.quick_with("portable")
def test_refinement_follows_the_camera_and_reads_only_what_is_new():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="series.wvp", Progressive=1)
        display = Show(reader, Representation="Surface")
        assert status(reader)["patches_by_level"][0] == 0
        true_range = (0, 103 + 100 * 100 + 10000 * 100)
        assert reader.PointData["index"].GetRange() == true_range

        def finest_bounds():
            fine = [b.GetBounds() for b in blocks(reader, view.ViewTime) if level_of(b) == 0]
            return min(b[0] for b in fine), max(b[1] for b in fine)

        look([8, 8, 1000], [8, 8, 0], 0.5)
        first = settle(reader)
        assert finest_bounds() == (0, 16)
        volume = lambda b: np.prod(np.diff(np.reshape(b.GetBounds(), (3, 2))))
        assert sum(map(volume, blocks(reader))) == 103 * 100 * 100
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

        look([250, 250, 250], [50, 50, 50])
        reader.MemoryBudget = 10
        limited = settle(reader)
        assert limited["limited_by_budget"] and limited["memory_bytes"] <= 10 << 20
        assert 0 < limited["patches_by_level"][0] < limited["patches"]
        """,
        display=True,
    )


@pytest.mark.quick_with("compiled")
def test_a_region_or_values_confine_it_and_state_files_keep_that():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1)
        Show(Threshold(reader, Scalars="distance", LowerThreshold=0, UpperThreshold=10))
        look([60, 52, 400], [60, 52, 48])
        reader.RefineRegion = "Box"
        reader.RefineRegion.Position, reader.RefineRegion.Length = [17, 17, 17], [20, 5, 5]
        boxed = settle(reader)
        assert boxed["patches_by_level"][0] == 2 and not boxed["sharp"]
        reader.RefineRegion = "Everywhere"
        reader.ConfineToValues, reader.ValueField, reader.ValueInterval = 1, "distance", [10, 10]
        confined = settle(reader)
        assert 8 <= confined["patches_by_level"][0] < confined["patches"] / 3

        SaveState("state.pvsm")
        ResetSession()
        LoadState("state.pvsm")
        reader = FindSource("WavePatchReader1")
        SetActiveView(GetRenderViews()[0])
        assert settle(reader)["patches_by_level"] == confined["patches_by_level"]
        """,
        display=True,
    )


@pytest.mark.quick_with("portable")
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


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.quick_with("compiled")
def test_the_slice_representation_shows_any_plane_at_full_resolution(ranks):
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1, MemoryBudget=9)
        display = Show(reader)
        ColorBy(display, ("POINTS", "ripple"))
        display.SetRepresentationType("Slice")
        assert display.Slice == 48
        assert reader.GetDataInformation().GetExtent() == (0, 120, 0, 104, 0, 96)
        look([260, 252, 300], [60, 52, 40])
        for display.SliceMode, display.Slice in ("XY Plane", 41), ("YZ Plane", 120):
            reader.Progressive = 1
            shown = picture("slice")
            assert reader.Progressive and status(reader)["sharp"]
            reader.Progressive = 0
            assert differing(shown, picture("full")) == 0 and differing(shown, shown[:1]) > 0.1
        """,
        ranks=ranks,
        display=True,
    )


@pytest.mark.parametrize("ranks", [None, 3])
def test_ranges_of_indices_are_those_of_the_grid_whatever_the_picture(ranks):
    pvpython(
        SCENE
        + """
        whole = [0, 120, 0, 104, 0, 96]
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Level=2, MemoryBudget=9)
        display = Show(reader)
        display.SetRepresentationType("Slice")
        Render()
        assert reader.GetDataInformation().GetExtent() == (0, 30, 0, 26, 0, 24)
        reader.Progressive = 1
        Render()
        assert list(reader.GetDataInformation().GetExtent()) == whole
        assert display.GetProperty("Slice").FindDomain("vtkSMDimensionsDomain").GetMaximum(0) == 96

        ColorBy(display, ("POINTS", "ripple"))
        display.SetRepresentationType("Volume")
        reader.PixelsPerCell = 1e6
        assert settle(reader)["patches_by_level"][0] == 0
        assert list(ExtractSubset(reader).VOI) == whole
        """,
        ranks=ranks,
        display=True,
    )


@pytest.mark.quick_with("compiled")
def test_small_data_comes_whole_as_one_data_set():
    pvpython("""
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1, Level=2)
        assert output(reader).IsA("vtkPartitionedDataSet")
        reader.PointArrays = ["ripple"]
        assert output(reader).IsA("vtkImageData")
        assert output(reader).GetDimensions() == (121, 105, 97)
        assert output(Slice(reader)).IsA("vtkPolyData")
        reader.Refine()
        assert status(reader)["done"] and status(reader)["sharp"]
        SaveData("whole.vti", reader)
        reader.MemoryBudget = 1
        assert output(reader).IsA("vtkPartitionedDataSet")
    """)


@pytest.mark.quick_with("portable")
def test_the_picture_covers_the_whole_domain_at_every_level():
    np.save("T.npy", np.random.default_rng(0).random((128, 128, 128), "f4"))
    wavepatch("convert", "T.npy", "cube.wvp")
    pvpython(
        SCENE
        + """
        seen = set()
        for name, grid in ("cube.wvp", ""), ("large.wvp", "stretched"), ("large.wvp", "flat"):
            whole = output(WavePatchReader(FileName=name, Grid=grid)).GetBounds()
            for budget in 15, 4, 1:
                reader = WavePatchReader(FileName=name, Grid=grid, Progressive=1)
                reader.MemoryBudget = budget
                size = lambda box: np.prod([d for d in np.diff(box)[::2] if d])
                assert np.isclose(sum(size(b.GetBounds()) for b in blocks(reader)), size(whole))
                seen.add(np.argmax(status(reader)["patches_by_level"]))
                reader.PixelsPerCell = 1e6
                for style in "Surface", "Outline", "Wireframe":
                    display = Show(reader, Representation=style)
                    Render()
                    drawn = display.SMProxy.GetRepresentedDataInformation()
                    assert np.allclose(drawn.GetBounds(), whole)
                Hide(reader)
        assert seen >= {1, 2, 3}, seen
        """,
        display=True,
    )


@pytest.mark.parametrize("codec", ["interp", "zfp"])
@pytest.mark.quick_with("compiled")
def test_contours_are_closed_where_levels_differ(codec):
    z, y, x = np.indices((150, 139, 161), sparse=True)
    noise = np.random.default_rng(1).random((150, 139, 161))
    ball = np.sqrt((x - 80) ** 2 + (y - 70) ** 2 + (z - 75) ** 2) + 6 * np.sin(x / 5) * np.cos(
        y / 7 + z / 4
    )
    np.save("ball.npy", ball + 3 * noise)
    np.save(
        "disc.npy",
        (ball + 3 * noise)[75].repeat(4, 0).repeat(4, 1)
        + np.random.default_rng(2).random((556, 644)),
    )
    for name in "ball", "disc":
        wavepatch(
            "convert",
            f"{name}.npy",
            f"{name}.wvp",
            "--field",
            "r",
            "--patch",
            16,
            "--codec",
            codec,
            "--tolerance",
            0.01,
        )
    pvpython(
        SCENE
        + """
        for name, budget, centre in ("ball", 20, [80, 70, 75]), ("disc", 1, [320, 280, 0]):
            reader = WavePatchReader(FileName=name + ".wvp", Progressive=1, MemoryBudget=budget)
            surface = Contour(reader, ContourBy="r", Isosurfaces=[30.01, 50.01])
            Show(surface)
            reader.RefineRegion = "Box"
            reader.RefineRegion.Position, reader.RefineRegion.Length = centre, [100, 40, 70]
            for distance in 300, 1500:
                look(np.add(centre, [0, 0, distance]), centre)
                levels = settle(reader)["patches_by_level"]
                assert np.count_nonzero(levels) > 1 or distance > 300, levels
                assert open_edges(surface) == 0, (name, levels, open_edges(surface))
            Hide(surface)

        # Values that a filter has made are contoured in one block.
        reader = WavePatchReader(FileName="ball.wvp", Progressive=1, MemoryBudget=20)
        doubled = Calculator(reader, Function="2 * r")
        surface = Contour(doubled, ContourBy="Result", Isosurfaces=[80.01])
        Show(surface)
        look([80, 70, 600], [80, 70, 75])
        settle(reader)
        assert open_edges(surface) == 0
        """,
        display=True,
    )


@pytest.mark.quick_with("compiled")
def test_a_transform_filter_is_taken_into_account():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1)
        moved = Transform(reader)
        moved.Transform.Translate, moved.Transform.Rotate = [500, 0, 0], [0, 90, 0]
        moved.Transform.Scale = [2, 2, 2]
        cut = Slice(moved)
        cut.SliceType.Normal, cut.SliceType.Origin = [1, 0, 0], [580, 0, 0]
        ColorBy(Show(cut), ("POINTS", "ripple"))
        look([900, 50, -50], [580, 50, -50], 8)
        done = settle(reader)
        fine = np.array([b.GetBounds() for b in blocks(reader) if level_of(b) == 0])
        assert list(fine.min(0)[::2]) == [0, 0, 32], fine
        assert list(fine.max(0)[1::2]) == [48, 48, 48], fine
        refined = picture("refined")
        reader.Progressive = 0
        assert done["sharp"]
        assert differing(refined, picture("full")) < 0.001 < differing(refined, refined[:1])
        """,
        display=True,
    )


@pytest.mark.quick_with("portable")
def test_the_picture_is_blurred_only_if_the_screen_could_show_more():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1)
        Show(reader, Representation="Surface")
        look([60, 52, 3000], [60, 52, 48])
        assert settle(reader)["patches_by_level"][0] == 0 and status(reader)["sharp"]
        look([60, 52, 300], [60, 52, 48])
        Render()
        assert not status(reader)["sharp"] and settle(reader)["sharp"]
        reader.PixelsPerCell = 50
        assert not settle(reader)["sharp"]
        reader.Progressive, reader.Level = 0, 1
        assert not settle(reader)["sharp"]
        look([60, 52, 3000], [60, 52, 48])
        assert settle(reader)["sharp"]
        """,
        display=True,
    )


@pytest.mark.quick_with("compiled")
def test_from_contour_to_volume():
    with Path("zeros_512x512x512_float32.raw").open("wb") as sparse:
        sparse.truncate(4 * 512**3)
    wavepatch("convert", "zeros_512x512x512_float32.raw", "zeros.wvp", "--field", "T")
    pvpython(
        SCENE
        + """
        view.ViewSize = [745, 360]
        reader = WavePatchReader(FileName="zeros.wvp", Progressive=1, MemoryBudget=200)
        contour = Contour(reader, ContourBy="T", Isosurfaces=[0])
        Show(contour)
        look([435, 394, 563], [255.5] * 3)
        for _ in range(9):
            reader.Refine()
            Render()
        assert len(blocks(reader)) > 20
        Hide(contour)
        display = Show(reader)
        ColorBy(display, ("POINTS", "T"))
        display.SetRepresentationType("Volume")
        GetOpacityTransferFunction("T").Points = [0, 0.5, 0.5, 0, 1, 0.5, 0.5, 0]
        view.CameraPosition = [900, 700, 1200]
        Render()
        assert len(blocks(reader)) == 1
        settle(reader)
        reader.PixelsPerCell = 2
        seen = picture("volume").reshape(360, 745, 3)
        assert (np.abs(seen[140:220, 330:415] - seen[0, 0]).max(axis=2) > 12).all()
        """,
        display=True,
    )


@pytest.mark.quick_with("portable")
def test_ranks_share_the_blocks():
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="large.wvp", Grid="volume", Progressive=1)
        sphere = Contour(reader, ContourBy="distance", Isosurfaces=[30])
        ColorBy(Show(sphere), ("POINTS", "index"))
        look([170, 140, 260], [60, 52, 48])
        done = settle(reader)
        assert reader.GetDataInformation().GetBounds() == (0, 120, 0, 104, 0, 96)
        assert done["bytes_read"] >= done["stored_bytes"] / 2
        refined = picture("refined")
        reader.Progressive = 0
        assert differing(refined, picture("full")) < 0.01 < differing(refined, refined[:1])
        """,
        ranks=3,
        display=True,
    )
