"""Measuring and saving after File > Open, in the real window."""

import json
from contextlib import nullcontext
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from hot_cell import HOT, POINTS, field
from programs import pvpython, skip_in_paraview_6, wavepatch
from window import (
    APPLY,
    CLOSE_SECOND_VIEW,
    OPEN_SHELL,
    PANEL,
    SETTLE,
    WINDOW,
    add_filter,
    check,
    event,
    file_menu,
    keep,
    menu,
    open_and_apply,
    parallel_server,
    play,
    python,
    select,
)

pytestmark = pytest.mark.usefixtures("hot", "without_questions")


@pytest.mark.parametrize(
    "server", [nullcontext, pytest.param(parallel_server, marks=pytest.mark.slow)]
)
@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("portable")
def test_a_probe_its_plot_over_time_and_a_line(server):
    events = [
        *open_and_apply("hot.wvp"),
        *OPEN_SHELL,
        python("reader = GetActiveSource()"),
        *add_filter("ProbePoint"),
        APPLY,
        python(f"probe = GetActiveSource(); probe.ProbeType.Center = {HOT}; RenderAllViews()"),
        keep("probed", "fetched(probe, 'T')"),
        CLOSE_SECOND_VIEW,
        *add_filter("PlotDataOverTime"),
        APPLY,
        *SETTLE,
        *file_menu("actionExport", "FileExportDialog", "chart.csv"),
        event(f"{WINDOW}/ProxyWidgetDialog/widget/OKButton", "activate"),
        CLOSE_SECOND_VIEW,
        *select(0),
        *SETTLE,
        keep("before", "status(reader)['patches_by_level']"),
        *add_filter("ProbeLine"),
        APPLY,
        *SETTLE,
        keep("line", "fetched(GetActiveSource(), 'T')"),
        keep("after", "status(reader)['patches_by_level']"),
    ]
    with server() as url:
        play(events, *([f"--url={url}"] if url else []))
    assert np.load("probed.npy") == [5]
    assert list(np.loadtxt("chart.csv", delimiter=",", skiprows=1, usecols=1)) == [5, 6, 7, 8, 9]
    assert np.load("line.npy")[-1] == field(0)[-1, -1, -1]
    assert np.load("after.npy")[0] <= np.load("before.npy")[0] < 100


@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("compiled")
def test_find_data_stops_reading_once_it_is_cleared():
    find = f"{WINDOW}/findDataDock/findDataScrollArea/scrollArea/qt_scrollarea_viewport"
    query = f"{find}/findDataWidget/container/1pqProxyWidget0/QueryString/1QWidget0/1QWidget0"
    play(
        [
            *open_and_apply("hot.wvp"),
            *menu("menu_View", "Find Data"),
            event(f"{query}/value", "set_string", "6753"),
            event(f"{find}/findDataWidget/findData", "activate"),
            *SETTLE,
            *OPEN_SHELL,
            python("reader = GetActiveSource(); ClearSelection(reader); Render()"),
            event(f"{WINDOW}/VCRToolbar/actionVCRNextFrame", "activate"),
            *SETTLE,
            keep("read", "[status(reader)[name] for name in ('step_bytes_read', 'stored_bytes')]"),
        ]
    )
    read, stored = np.load("read.npy")
    assert read < stored / 2


@pytest.mark.usefixtures("compiled_plugin")
def test_the_panel_of_a_reader_that_is_only_measured():
    pvpython(
        """
        CreateRenderView()
        probe = ProbeLocation(WavePatchReader(FileName="hot.wvp", Progressive=1))
        Show(probe)
        Render()
        SaveState("probed.pvsm")
    """,
        display=True,
    )
    events = [check(f"{PANEL}/step", "0"), check(f"{PANEL}/fixLevel", "true", "enabled")]
    play([*SETTLE, *events], "--state=probed.pvsm")


@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("portable")
def test_an_integral_and_saved_data():
    play(
        [
            *open_and_apply("hot.wvp"),
            event(f"{WINDOW}/VCRToolbar/actionVCRNextFrame", "activate"),
            *file_menu("actionFileSaveData", "FileSaveDialog", "saved.wvp"),
            event(f"{WINDOW}/WriterSettingsDialog/widget/OKButton", "activate"),
            *add_filter("IntegrateAttributes"),
            APPLY,
            *OPEN_SHELL,
            keep("volume", "GetActiveSource().CellData['Volume'].GetRange()[0]"),
        ]
    )
    assert np.load("volume.npy") == np.prod(np.subtract(POINTS, 1))
    wavepatch("extract", "saved.wvp", "saved.npy")
    assert np.array_equal(np.load("saved.npy"), field(1))


@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("compiled")
def test_screenshots_and_animations_from_the_menu():
    def save(action, file_dialog, dialog, name):
        form = f"{WINDOW}/{dialog}/scrollArea/qt_scrollarea_viewport/Container/ProxyWidget"
        size = f"{form}/ImageResolution"
        return [
            *file_menu(action, file_dialog, f"{name}.png"),
            event(f"{size}/width", "set_string", "1200"),
            event(f"{size}/height", "set_string", "1200"),
            event(f"{WINDOW}/{dialog}/widget/OKButton", "activate"),
        ]

    def save_both(name):
        return [
            *save(
                "actionFileSaveScreenshot", "SaveScreenshotFileDialog", "SaveScreenshotDialog", name
            ),
            *save(
                "actionFileSaveAnimation", "SaveAnimationFileDialog", "SaveAnimationDialog", name
            ),
            event(f"{WINDOW}/VCRToolbar/actionVCRFirstFrame", "activate"),
        ]

    play(
        [
            *open_and_apply("hot.wvp"),
            *OPEN_SHELL,
            python("Render(); GetActiveCamera().Dolly(0.25); Render()"),
            python("colours = GetColorTransferFunction('T')"),
            python("colours.AutomaticRescaleRangeMode = 'Never'"),
            python("colours.RescaleTransferFunction(0.8, 1.2)"),
            *SETTLE,
            keep("levels", "status(GetActiveSource())['patches_by_level']"),
            *save_both("progressive"),
            python("reader = GetActiveSource(); reader.Progressive = 0; Render()"),
            *save_both("full"),
        ]
    )
    assert np.load("levels.npy")[0] == 0
    pvpython("""
        for name in [".png", *(f".{frame:04}.png" for frame in range(5))]:
            full = pixels("full" + name)
            assert len(full) == 1200**2 and differing(full, full[:1]) > 0.03
            assert differing(pixels("progressive" + name), full) < 0.0005, name
    """)


@pytest.mark.usefixtures("either_plugin")
def test_an_exported_animated_scene_has_full_resolution():
    skip_in_paraview_6("Export Animated Scene lacks its Python module")
    Path("out").mkdir()
    play(
        [
            *open_and_apply("hot.wvp"),
            *OPEN_SHELL,
            python("reader = GetActiveSource(); reader.PixelsPerCell = 1000; Hide(reader)"),
            python("Show(Contour(reader, ContourBy='T', Isosurfaces=[3])); Render()"),
            *SETTLE,
            *file_menu("actionAnimatedExport", "ExportAnimatedSceneFileDialog", "out/scene.vtkjs"),
            *SETTLE,
            keep("cells_after", "GetActiveSource().GetDataInformation().GetNumberOfCells()"),
        ]
    )
    with ZipFile("out/scene.vtkjs") as archive:
        names = archive.namelist()
        print(names)
        meshes = [json.loads(archive.read(name)) for name in names if name.endswith("index.json")]
    assert [mesh["points"]["size"] for mesh in meshes if "points" in mesh] == [6 * 3] * 5
    assert np.load("cells_after.npy") == 0
