"""Measuring and saving after File > Open, in the real window."""

import json
import random
from contextlib import nullcontext
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from hot_cell import HOT, POINTS, field
from programs import pvpython, wavepatch
from window import (
    APPLY,
    OPEN_SHELL,
    PANEL,
    SETTLE,
    TURN,
    VIEWS,
    WINDOW,
    add_filter,
    check,
    drag,
    event,
    file_menu,
    keep,
    menu,
    open_and_apply,
    parallel_server,
    play,
    python,
    select,
    show_as,
    show_or_hide,
)

pytestmark = pytest.mark.usefixtures("hot")


@pytest.fixture(autouse=True)
def without_questions(monkeypatch):
    """ParaView would ask before a plot over time or a volume, which may be slow."""
    monkeypatch.setenv("DASHBOARD_TEST_FROM_CTEST", "1")


CLOSE_SECOND_VIEW = event(f"{VIEWS}/Frame.2/Close", "activate")
DELETE = event(f"{WINDOW}/propertiesDock/propertiesPanel/Delete", "activate")


@pytest.mark.parametrize("server", [nullcontext, parallel_server])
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


def test_an_integral_and_saved_data():
    play(
        [
            *open_and_apply("hot.wvp"),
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
    assert np.array_equal(np.load("saved.npy"), field(0))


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
            event(f"{PANEL}/fixLevel", "activate"),
            *SETTLE,
            check(f"{PANEL}/resolution", "Full resolution"),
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


def test_an_exported_animated_scene_has_full_resolution():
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


def random_action(choose, filters):
    """The events of one action, and how many filters the reader has after it."""
    anywhere = lambda: (choose.uniform(0.3, 0.7), choose.uniform(0.3, 0.7))  # noqa: E731
    kind = choose.choice(
        ["filter", "filter", "style", "style", "camera", "time", "budget", "undo", "fix"]
    )
    if kind == "filter" and filters >= 3:
        return [*select(0, 0), DELETE], filters - 1
    if kind == "filter":
        name = choose.choice(
            [
                "Contour",
                "Cut",
                "Clip",
                "Threshold",
                "Calculator",
                "TransformFilter",
                "ProbePoint",
                "ProbeLine",
                "ExtractHistogram",
                "ExtractGrid",
                "CellDataToPointData",
            ]
        )
        opens_view = name in ("ProbePoint", "ProbeLine", "ExtractHistogram")
        made = python(f"assert GetActiveSource().GetXMLName() == {name!r}")
        return [
            *select(0),
            *add_filter(name),
            APPLY,
            made,
            *[CLOSE_SECOND_VIEW] * opens_view,
        ], filters + 1
    if kind == "style":
        style = choose.choice(["Surface", "Volume", "Outline", "Slice", "Wireframe", "Points"])
        return [
            *select(0),
            python("Show(reader)"),
            show_as(style),
            *show_or_hide(0) * (choose.random() < 0.3),
        ], filters
    if kind == "camera":
        reset = [event(f"{WINDOW}/cameraToolbar/actionResetCamera", "activate")]
        return choose.choice(
            [drag(1, anywhere(), anywhere()), drag(2, anywhere(), anywhere()), reset]
        ), filters
    if kind == "time":
        button = choose.choice(["NextFrame", "PreviousFrame", "FirstFrame", "LastFrame"])
        return [event(f"{WINDOW}/VCRToolbar/actionVCR{button}", "activate")], filters
    budget = event(f"{PANEL}/MemoryBudget", "set_double", str(choose.randrange(1, 9)))
    if kind == "budget":
        return [budget], filters
    if kind == "fix":
        fix = [event(f"{PANEL}/level", "set_double", "2"), event(f"{PANEL}/fixLevel", "activate")]
        return [*fix, TURN, event(f"{PANEL}/resume", "activate")], filters
    return [
        *menu("menu_Edit", "actionEditUndo"),
        TURN,
        *menu("menu_Edit", "actionEditRedo"),
    ], filters


@pytest.mark.parametrize(
    ("seed", "actions"), [(1, 40), pytest.param(2, 400, marks=pytest.mark.slow)]
)
def test_a_random_walk_has_no_crash_and_no_error(seed, actions):
    z, y, x = np.indices((70, 66, 90), sparse=True)
    for step in range(3):
        np.save("T.npy", np.sin(x / 9 + step) * np.cos(y / 7) + z / 40)
        wavepatch(
            "convert",
            "T.npy",
            "walk.wvp",
            "--patch",
            16,
            "--append",
            "--step",
            step,
            "--time",
            step,
        )
    choose = random.Random(seed)
    events = [
        *open_and_apply("walk.wvp"),
        event(f"{PANEL}/MemoryBudget", "set_double", "4"),
        *SETTLE,
    ]
    events += [*OPEN_SHELL, python("reader = GetActiveSource()")]
    filters = 0
    for _ in range(actions):
        action, filters = random_action(choose, filters)
        events += [*action, *[TURN] * choose.randrange(3)]
    said = play([*events, *SETTLE, check(f"{PANEL}/name", "walk.wvp")], timeout=6 * actions)
    assert "WARN|" not in said, said
