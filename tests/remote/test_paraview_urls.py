"""ParaView opens URLs: in scripts, on several ranks and in its window."""

import select
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
import window as gui
from programs import ROOT, pvpython, run, skip_in_paraview_6, wavepatch
from reader_session import write_step
from web_servers import Mock, Reply, nginx

NEEDS_TOKEN = 'if ($http_authorization != "Bearer key") { return 401; }'


@pytest.mark.usefixtures("either_plugin")
def test_a_script_reads_a_url_and_reloads_new_steps(expected, monkeypatch):
    monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN", "key")
    write_step("other.wvp", 0)
    shutil.copytree("run.wvp", "later.wvp")
    wavepatch("convert", "T.npy", "later.wvp", "--append", "--step", 20)
    with nginx(NEEDS_TOKEN) as server:
        monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN_ORIGIN", server.url)
        pvpython(f"""
            import shutil
            def values(reader, time):
                return vtk_to_numpy(output(reader, time).GetPointData().GetArray("T"))

            disk = WavePatchReader(FileName="run.wvp", Level=1)
            for end in ["", "/", "/manifest.json?a=b"]:
                web = WavePatchReader(FileName="{server.url}/run.wvp" + end, Level=1)
                assert list(web.TimestepValues) == [0, 10]
                for time in (0, 10):
                    assert values(web, time).size == 32**3
                    assert np.array_equal(values(web, time), values(disk, time))

            shutil.copytree("later.wvp", "run.wvp", dirs_exist_ok=True)
            ReloadFiles(web)
            assert list(web.TimestepValues) == [0, 10, 20]
            assert np.array_equal(values(web, 20), np.load("T.npy")[::2, ::2, ::2].ravel())
        """)


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.usefixtures("either_plugin")
def test_states_and_traces_hold_no_password_or_query(expected, ranks):
    if ranks:
        skip_in_paraview_6("LoadState hangs on several ranks")

    def guarded(request):
        is_allowed = "Authorization" in request.headers and "key=s3cr3t" in request.path
        return request.proper() if is_allowed else Reply(401)

    with Mock(guarded) as server:
        bare = f"{server.url}/run.wvp"
        url = bare.replace("://", "://ada:s3cr3t@") + "?key=s3cr3t"
        script = f"""
            from paraview import smstate, smtrace
            def cells(reader):
                reader.UpdatePipeline()
                return reader.GetDataInformation().GetNumberOfCells()

            smtrace.start_trace()
            first = WavePatchReader(FileName="{url}")
            second = WavePatchReader(FileName="run.wvp")
            second.FileName = "{url.replace("run.wvp", "run.wvp/")}"
            open("trace.py", "w").write(smtrace.stop_trace())
            assert cells(first) == cells(second) == 63**3
            SaveState("state.pvsm")
            open("state.py", "w").write(smstate.get_state())
            open("printed.txt", "w").write(str(first.GetClientSideObject()))
            LoadState("state.pvsm")
            assert [cells(reader) for reader in GetSources().values()] == [63**3] * 4
        """
        pvpython(script, ranks=ranks)
    for name in "trace.py", "state.pvsm", "state.py":
        text = Path(name).read_text()
        assert "s3cr3t" not in text and bare in text, name
    assert "s3cr3t" not in Path("printed.txt").read_text()


def test_ranks_of_pvbatch_extract_from_a_url(expected):
    wavepatch("extract", "run.wvp", "disk.npy", "--level", 1)
    with nginx() as server:
        script = ROOT / "paraview-plugin/extract_region.py"
        run("pvbatch", script, f"{server.url}/run.wvp", "web.npy", "--level", 1, ranks=2)
    assert np.array_equal(np.load("web.npy"), np.load("disk.npy"))


@pytest.mark.usefixtures("compiled_plugin")
def test_the_window_refines_a_url():
    write_step("run.wvp", 0, "--patch", 32, "--tolerance", 0.001, size=192)
    with nginx() as server:
        Path("open.py").write_text(
            "from paraview.simple import *\n"
            f"Show(WavePatchReader(FileName='{server.url}/run.wvp', Progressive=1))"
            ".SetRepresentationType('Surface')\n"
            "Render()\n"
        )
        sharp = gui.check(f"{gui.PANEL}/progress", "As sharp as the view needs")
        gui.play(
            [*gui.SETTLE, *gui.SETTLE, sharp, gui.levels((0, 36), (1, 180))], "--script=open.py"
        )


@pytest.mark.usefixtures("compiled_plugin")
def test_the_window_does_not_wait_for_a_pass_and_the_camera_cancels_it():
    write_step("run.wvp", 0, "--patch", 32, "--tolerance", 0.001, size=192)
    cancelled = threading.Event()

    def hold_between_the_marks(handler):
        while Path("hold").exists() and not Path("go").exists():
            if select.select([handler.connection], [], [], 0.02)[0]:
                cancelled.set()
                break
        return handler.proper()

    with Mock(hold_between_the_marks) as server:
        url = f"{server.url}/run.wvp"
        gui.play(
            [
                *gui.OPEN_SHELL,
                gui.python(f"reader = WavePatchReader(FileName={url!r}, Progressive=1)"),
                gui.python("Show(reader, Representation='Surface'); Render(); open('hold', 'w')"),
                *gui.SETTLE,
                *gui.drag(1, (0.5, 0.5), (0.6, 0.6)),
                *gui.SETTLE,
                gui.levels((1, 216)),
                gui.check(gui.WARNING, "true", "visible"),
                gui.python("open('go', 'w')"),
                *gui.SETTLE * 2,
                gui.check(f"{gui.PANEL}/progress", "As sharp as the view needs"),
            ]
        )
    assert cancelled.is_set()


@pytest.mark.usefixtures("compiled_plugin")
def test_the_file_menu_opens_a_url():
    write_step("run.wvp", 0, "--patch", 32, "--tolerance", 0.001, size=192)
    window, dialog = gui.WINDOW, f"{gui.WINDOW}/wavePatchUrlDialog"
    with nginx('if ($arg_key != "s3cr3t") { return 401; }') as server:
        gui.play(
            [
                gui.event(f"{window}/menubar", "activate", "menu_File"),
                gui.event(f"{window}/menubar/menu_File", "activate", "actionOpenWavePatchUrl"),
                gui.event(
                    f"{dialog}/1QLineEdit0", "set_string", f"{server.url}/run.wvp/?key=s3cr3t"
                ),
                gui.event(f"{dialog}/1QDialogButtonBox0/1QPushButton0", "activate"),
                gui.event(f"{window}/propertiesDock/propertiesPanel/Accept", "activate"),
                *gui.SETTLE,
                gui.levels((0, 36), (1, 180)),
                gui.check(f"{gui.PANEL}/name", "run.wvp"),
                *gui.file_menu("actionFileSaveServerState", "FileSaveServerStateDialog", "s.pvsm"),
            ]
        )
    state = Path("s.pvsm").read_text()
    assert "s3cr3t" not in state and server.url in state
