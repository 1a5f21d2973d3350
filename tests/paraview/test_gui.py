"""Opening, refining and the panel, in the real window."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from xml.etree.ElementTree import ElementTree

import numpy as np
import pytest
from programs import info, run, wavepatch
from window import (
    OPEN_SHELL,
    PANEL,
    SETTLE,
    WARNING,
    WINDOW,
    check,
    drag,
    event,
    file_menu,
    keep,
    levels,
    open_and_apply,
    parallel_server,
    play,
    python,
    select,
)


@pytest.fixture(autouse=True)
def _waves(_in_empty_directory):
    z, y, x = np.indices((192, 192, 192), sparse=True)
    np.save("T.npy", (np.sin(x / 3) * np.cos(y / 5) + z / 100).astype("f8"))
    wavepatch("convert", "T.npy", "waves.wvp", "--tolerance", "0.01", "--patch", "32")


@pytest.mark.usefixtures("compiled_plugin")
def test_open_refine_zoom_and_the_panel():
    play(
        [
            *open_and_apply("waves.wvp"),
            # Only the face that the camera sees is refined.
            levels((0, 36), (1, 180)),
            check(f"{PANEL}/progress", "As sharp as the view needs"),
            check(f"{PANEL}/tolerances", "T: within 0.01"),
            check(f"{PANEL}/resolution", "As sharp as the screen"),
            check(WARNING, "false", "visible"),
            event(f"{PANEL}/pause", "set_boolean", "true"),
            *drag(2, (0.5, 0.3), (0.5, 0.6)),
            *SETTLE,
            levels((0, 36), (1, 180)),
            event(f"{PANEL}/pause", "set_boolean", "false"),
            *SETTLE,
            levels((0, 16), (1, 200)),
            event(f"{PANEL}/PixelsPerCell", "set_double", "500"),
            *SETTLE,
            levels((1, 216)),
            check(WARNING, "waves.wvp - Coarser than the screen: level 1"),
            check(WARNING, "true", "visible"),
            check(f"{PANEL}/progress", "Refined within the chosen limits"),
            event(f"{PANEL}/PixelsPerCell", "set_double", "1"),
            event(f"{PANEL}/MemoryBudget", "set_double", "1"),
            *SETTLE,
            check(f"{PANEL}/progress", "Memory budget reached"),
            event(f"{PANEL}/MemoryBudget", "set_double", "1024"),
            *SETTLE,
            event(f"{PANEL}/fixLevel", "activate"),
            *SETTLE,
            check(f"{PANEL}/resolution", "Full resolution"),
            check(WARNING, "false", "visible"),
            *file_menu("actionFileSaveData", "FileSaveDialog", "saved.wvp"),
            event(f"{WINDOW}/WriterSettingsDialog/widget/OKButton", "activate"),
            event(f"{PANEL}/resume", "activate"),
            *SETTLE,
            levels((0, 16), (1, 200)),
            *file_menu("actionFileSaveServerState", "FileSaveServerStateDialog", "state.pvsm"),
        ]
    )
    play([*SETTLE, *SETTLE, levels((0, 16), (1, 200))], "--state=state.pvsm")
    assert info("saved.wvp")["steps"][0]["grids"][0]["points"] == [192, 192, 192]


@pytest.mark.usefixtures("compiled_plugin")
def test_against_a_parallel_server():
    with parallel_server() as url:
        play(
            [
                *open_and_apply("waves.wvp"),
                *SETTLE,
                levels((0, 36), (1, 180)),
                event(f"{PANEL}/fixLevel", "activate"),
                *SETTLE,
                check(f"{PANEL}/resolution", "Full resolution"),
            ],
            f"--url={url}",
        )


@pytest.mark.usefixtures("datasets", "either_plugin")
def test_every_grid_of_a_step_is_shown_and_its_fill_value_is_not():
    shown = "{name: s for (name, _), s in GetSources().items() if GetRepresentation(s).Visibility}"
    play(
        [
            *open_and_apply("small.wvp"),
            *OPEN_SHELL,
            python("assert status(GetActiveSource())['text']['activity'] == 'Loaded whole'"),
            keep("names", f"sorted({shown})"),
            keep(
                "points",
                f"[source.GetDataInformation().GetNumberOfPoints() "
                f"for _, source in sorted({shown}.items())]",
            ),
            *select(0),
            python("assert GetActiveSource() == FindSource('small.wvp: 8')"),
            keep("index", "fetched(FindSource('small.wvp: 8'), 'index')"),
        ]
    )
    grids = ["13", "8", "9", "flat", "stretched"]
    assert list(np.load("names.npy")) == [f"small.wvp: {grid}" for grid in grids]
    assert list(np.load("points.npy")) == [13**3, 8**3, 9**3, 13 * 9, 13 * 9 * 8]
    assert 101 not in np.load("index.npy") and np.isnan(np.load("index.npy")).sum() == 1


@pytest.mark.usefixtures("compiled_plugin")
def test_particles_open_beside_their_grid():
    run("galaxies", "galaxies.wvp", 200_000, 1)
    play(
        [
            *open_and_apply("galaxies.wvp"),
            check(f"{PANEL}/name", "galaxies.wvp: stars"),
            check(f"{PANEL}/levels", "200,000 of 200,000"),
            event(f"{PANEL}/level", "set_double", "0.125"),
            event(f"{PANEL}/fixLevel", "activate"),
            *SETTLE,
            check(f"{PANEL}/resolution", "A sample: 12.5% of the particles"),
            event(f"{PANEL}/MemoryBudget", "set_double", "77"),
            *file_menu("actionFileSaveServerState", "FileSaveServerStateDialog", "state.pvsm"),
        ]
    )
    state = ElementTree(file="state.pvsm")

    def values(group, name):
        found = state.findall(f".//Proxy[@group='{group}']/Property[@name='{name}']/Element")
        return sorted(element.get("value") for element in found)

    assert values("sources", "Particles") == ["", "stars"]
    assert values("sources", "MemoryBudget") == ["77", "77"]
    assert values("representations", "Representation") == ["Surface", "Surface"]
    assert np.allclose(np.array(values("representations", "PointSize"), float), [2, 4])


@pytest.mark.parametrize(
    "server", [nullcontext, pytest.param(parallel_server, marks=pytest.mark.slow)]
)
@pytest.mark.usefixtures("compiled_plugin")
def test_the_panel_follows_a_writer_that_appends_and_rewinds(server):
    def write(step):
        wavepatch("convert", "T.npy", "live.wvp", "--append", "--step", step, "--repeat", "rewind")

    def signal(name):
        return file_menu("actionFileSaveServerState", "FileSaveServerStateDialog", f"{name}.pvsm")

    np.save("T.npy", np.random.default_rng(0).random((20, 20, 20)))
    write(0)
    write(10)
    events = [
        *open_and_apply("live.wvp"),
        check(f"{PANEL}/step", "0"),
        event(f"{PANEL}/follow", "set_boolean", "true"),
        *SETTLE,
        check(f"{PANEL}/step", "10"),
    ]
    for step in (20, 5):
        events += [*signal(step), *SETTLE * 5, check(f"{PANEL}/step", str(step))]
    with server() as url, ThreadPoolExecutor() as pool:
        playing = pool.submit(play, events, *([f"--url={url}"] if url else []))
        for step in (20, 5):
            while not Path(f"{step}.pvsm").exists() and not playing.done():
                time.sleep(0.02)
            write(step)
        playing.result()
