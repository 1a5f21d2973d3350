"""Screenshots, animations and extracts of a progressive reader, against those of level 0."""

import resource
from pathlib import Path

import pytest
from programs import pvpython, run, wavepatch

pytestmark = pytest.mark.usefixtures("hot", "either_plugin")

SCENE = """
        view = CreateRenderView(ViewSize=[60, 60], OrientationAxesVisibility=0)
        reader = WavePatchReader(FileName="hot.wvp", Progressive=1)
        GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        reader.UpdatePipeline()
        cut = Slice(reader)
        cut.SliceType.Normal, cut.SliceType.Origin = [0, 0, 1], [0, 0, 121]
        ColorBy(Show(cut), ("POINTS", "T"))
        Show(reader)
        colours = GetColorTransferFunction("T")
        colours.AutomaticRescaleRangeMode = "Never"
        colours.RescaleTransferFunction(0.8, 1.2)
        Render()

        def compare(save, names):
            reader.Progressive = 1
            save("progressive")
            reader.Progressive = 0
            save("full")
            for name in names:
                full = pixels("full" + name)
                assert differing(full, full[:1]) > 0.2, name
                assert differing(pixels("progressive" + name), full) < 0.001, name
"""


@pytest.mark.parametrize("ranks", [None, 2])
def test_screenshots_are_refined_for_their_own_size(ranks):
    pvpython(
        SCENE
        + """
        assert settle(reader)["patches_by_level"][0] == 0
        compare(lambda name: SaveScreenshot(name + ".png", ImageResolution=[600, 600]), [".png"])
        layout = CreateLayout()
        AssignViewToLayout(view, layout)
        save = lambda name: SaveScreenshot(name + ".png", layout, ImageResolution=[420, 420])
        compare(save, [".png"])

        # The budget is for exploring, and a saved picture may exceed it.
        reader.MemoryBudget = 2
        compare(lambda name: SaveScreenshot(name + ".png", ImageResolution=[600, 600]), [".png"])
        reader.Progressive = 1
        assert settle(reader)["memory_bytes"] <= 2 << 20
        """,
        ranks=ranks,
        display=True,
    )


def test_every_frame_of_an_animation_and_every_extract():
    pvpython(
        SCENE
        + """
        def animate(name):
            SaveAnimation(name + ".png", view, ImageResolution=[480, 480], FrameWindow=[0, 2])
        compare(animate, [f".{frame:04}.png" for frame in range(3)])

        extractor = CreateExtractor("PNG", view)
        extractor.Writer.ImageResolution = [480, 480]
        def extract(name):
            extractor.Writer.FileName = name + "_{timestep}.png"
            SaveExtracts(ExtractsOutputDirectory=".", FrameWindow=[0, 2])
        compare(extract, [f"_{frame}.png" for frame in range(3)])
        """,
        display=True,
    )


@pytest.mark.quick_with("compiled")
def test_every_screenshot_that_memory_blurs_has_a_warning():
    with Path("zeros_1024x1024x1024_float32.raw").open("wb") as sparse:
        sparse.truncate(4 << 30)
    wavepatch("convert", "zeros_1024x1024x1024_float32.raw", "zeros.wvp", "--field", "T")
    said = pvpython(
        """
        view = CreateRenderView(ViewSize=[60, 60])
        reader = WavePatchReader(FileName="zeros.wvp", Progressive=1, MemoryBudget=8)
        Show(MaskPoints(reader, MaximumNumberofPoints=1))
        view.CameraFocalPoint, view.CameraPosition = [512] * 3, [512, 512, 3000]
        for _ in range(2):
            SaveScreenshot("blurred.png", ImageResolution=[600, 600])
        """,
        display=True,
        errors=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30)),
    ).stderr
    assert said.count("The saved picture is coarser than its pixels") == 2, said


@pytest.mark.quick_with("portable")
def test_a_state_file_gives_sharp_pictures_with_default_displays():
    pvpython(
        """
        for name, progressive in ("full", 0), ("progressive", 1):
            view = CreateRenderView(ViewSize=[300, 300], OrientationAxesVisibility=0)
            reader = WavePatchReader(FileName="hot.wvp", Progressive=progressive)
            display = Show(reader)
            ColorBy(display, ("POINTS", "T"))
            display.SetRepresentationType("Volume")
            ResetCamera()
            SaveState("state.pvsm")
            ResetSession()
            LoadState("state.pvsm")
            SaveScreenshot(name + ".png", GetRenderViews()[0])
            ResetSession()
        full = pixels("full.png")
        assert differing(pixels("progressive.png"), full) < 0.001 < 0.1 < differing(full, full[:1])
        """,
        display=True,
    )


@pytest.mark.quick_with("compiled")
def test_all_particles_in_view_are_in_a_screenshot():
    run("galaxies", "galaxies.wvp", 300_000, 1)
    pvpython(
        """
        view = CreateRenderView(ViewSize=[100, 100], OrientationAxesVisibility=0)
        stars = WavePatchReader(FileName="galaxies.wvp", Particles="stars", Progressive=1)
        stars.MemoryBudget = 10
        ColorBy(Show(stars), None)
        Render()
        assert settle(stars)["fraction"] < 0.5
        saved = picture("progressive", ImageResolution=[400, 400])
        stars.Progressive = 0
        full = picture("full", ImageResolution=[400, 400])
        assert differing(saved, full) == 0 < differing(saved, saved[:1])
        """,
        display=True,
    )
