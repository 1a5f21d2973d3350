"""What is particular to the portable plugin. tests/paraview runs the other tests on both."""

import os
import shutil
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from pages import blocks
from programs import paraview_environment, pvpython, run
from web_servers import Mock, Reply
from window import (
    APPLY,
    OPEN_SHELL,
    SETTLE,
    WINDOW,
    event,
    file_menu,
    menu,
    open_and_apply,
    parallel_server,
    play,
    python,
)

VALUES = np.arange(2 * 9 * 9 * 9, dtype="f4").reshape(2, 9, 9, 9)


@pytest.fixture(autouse=True)
def _run(_in_empty_directory):
    with wavepatch.Writer("Größe.wvp") as writer:
        for step, values in enumerate(VALUES):
            dust = {"position": np.eye(3)[:, :2], "vtkGhostType": np.array([0, 2, 0], "u1")}
            writer.write({"T": values}, particles={"dust": dust}, time=step / 2)


def test_the_script_on_the_page(portable_plugin):
    Path("Größe.wvp").rename("run.wvp")
    shutil.copytree(portable_plugin.parent, ".", dirs_exist_ok=True)
    (script,) = blocks("packages", "python")
    Path("page.py").write_text(script + "print(servermanager.Fetch(reader).GetDimensions())")
    assert run("pvpython", "page.py", env=paraview_environment()).stdout == "(5, 5, 5)\n"


@pytest.mark.usefixtures("portable_plugin")
def test_a_url_new_steps_and_hidden_particles():
    shutil.copytree("Größe.wvp", "later.wvp")
    wavepatch.write("later.wvp", {"T": -VALUES[0]}, mode="append", time=1)
    with Mock() as server:
        url = f"{server.url}/Größe.wvp"
        pvpython(
            f"""
            import shutil
            web = WavePatchReader(FileName={url!r}, Level=1)
            np.save("half.npy", fetched(web, "T", 0.5))
            dust = output(WavePatchReader(FileName={url!r}, Particles="dust"))
            hidden = vtk_to_numpy(dust.GetCellGhostArray()) == 32
            assert vtk_to_numpy(dust.GetPoints().GetData())[hidden].tolist() == [[0, 1, 0]]

            shutil.copytree("later.wvp", "Größe.wvp", dirs_exist_ok=True)
            ReloadFiles(web)
            assert list(web.TimestepValues) == [0, 0.5, 1]
            """
        )
    assert np.array_equal(np.load("half.npy"), VALUES[1, ::2, ::2, ::2].ravel())


@pytest.mark.usefixtures("portable_plugin")
def test_states_of_either_plugin_open_in_the_other(monkeypatch):
    saving = """
        OpenDataFile("Größe.wvp", Level=1, guiName="fixed")
        OpenDataFile("Größe.wvp", Level=1, Progressive=1, guiName="progressive")
        SaveState("{}.pvsm")
    """
    loading = """
        LoadState("{}.pvsm")
        assert fetched(FindSource("fixed"), "T", 0.0).size == 5**3
        assert fetched(FindSource("progressive"), "T", 0.0).size == 9**3
    """
    with monkeypatch.context() as compiled:
        compiled.delenv("PORTABLE_PLUGIN")
        pvpython(saving.format("compiled"))
    pvpython(loading.format("compiled"))
    pvpython(saving.format("portable"))
    pvpython(loading.format("portable"))
    monkeypatch.delenv("PORTABLE_PLUGIN")
    pvpython(loading.format("portable"))


@pytest.mark.usefixtures("portable_plugin")
def test_saving_on_several_ranks_is_refused():
    said = pvpython('SaveData("out.wvp", Wavelet())', ranks=2, errors=True, status=1).stderr
    assert "saves from one process" in said and not Path("out.wvp").exists()


def test_against_a_parallel_server(portable_plugin):
    with parallel_server(loads_plugin=False) as address:
        Path("client.py").write_text(f"""if True:
            from paraview.simple import *
            Connect("127.0.0.1", {address.rpartition(":")[2]})
            LoadPlugin({str(portable_plugin)!r}, remote=True, ns=globals())
            reader = OpenDataFile({str(Path("Größe.wvp").absolute())!r})
            assert list(reader.GetProperty("ParticleSetNames")) == ["", "dust"]
            total = IntegrateVariables(reader)
            total.UpdatePipeline(0.5)
            print(servermanager.Fetch(total).GetPointData().GetArray("T").GetValue(0))
        """)
        said = run("pvpython", "client.py", env=paraview_environment())
    assert float(said.stdout) == VALUES[1].mean() * 8**3 and "ERR|" not in said.stderr


@pytest.mark.parametrize("compiled_first", [True, False])
def test_with_both_loaded_there_is_one_reader_and_it_is_the_compiled_one(
    _unzipped_plugin, compiled_first, monkeypatch
):
    (compiled,) = Path(os.environ["PV_PLUGIN_PATH"].split(":")[0]).glob("*/WavePatch.so")
    first, second = (compiled, _unzipped_plugin)[:: 1 if compiled_first else -1]
    monkeypatch.setenv("PORTABLE_PLUGIN", str(_unzipped_plugin))
    Path("both.py").write_text(f"""if True:
        from paraview.simple import *
        LoadPlugin({str(first)!r}, ns=globals())
        LoadPlugin({str(second)!r}, ns=globals())
        reader = OpenDataFile("Größe.wvp")
        readers = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
        names = readers.GetReaders("Größe.wvp", reader.GetSession())
        print(names.GetLength() // 3, reader.GetClientSideObject().GetClassName())
    """)
    said = run("pvpython", "both.py", env=paraview_environment())
    assert (said.stdout, said.stderr) == ("1 vtkPVWavePatchReader\n", "")


def _waves(name, **more):
    z, y, x = np.indices((192, 192, 192), sparse=True)
    values = np.sin(x / 3) * np.cos(y / 5) + z / 100
    wavepatch.write(name, {"T": values}, tolerance=0.01, patch=32, **more)


SHOWN = "[s.GetInput() for s in GetActiveView().GetClientSideObject().GetNonCompositedRenderer()"
SHOWN += ".GetViewProps() if s.IsA('vtkTextActor') and s.GetVisibility()]"


def _expect(levels, *warnings):
    summary = "reader.GetProperty('Summary').SMProperty.GetElement(0)"
    return [
        *SETTLE,
        python(f"assert status(reader)['patches_by_level'][:2] == {levels}, status(reader)"),
        python(f"assert 'T: within 0.01' in {summary} and {SHOWN} == {list(warnings)}, {SHOWN}"),
    ]


@pytest.mark.parametrize(
    "server", [nullcontext, pytest.param(parallel_server, marks=pytest.mark.slow)]
)
@pytest.mark.usefixtures("portable_plugin")
def test_the_window_refines_and_warns_only_of_a_blurred_picture(server):
    _waves("waves.wvp")
    warning = "waves.wvp - Coarser than the screen: level 1. Refined within the chosen limits"
    events = [
        *open_and_apply("waves.wvp"),
        *OPEN_SHELL,
        python("reader = GetActiveSource()"),
        # This must not take the plugin's observers along.
        python("import gc; ring = [GetActiveView().SMProxy, reader.SMProxy]; ring.append(ring)"),
        python("del ring, reader; gc.collect(); reader = GetActiveSource()"),
        # Only the face that the camera sees is refined.
        *_expect([36, 180]),
        python("reader.PixelsPerCell = 500; Render()"),
        *_expect([0, 216], warning),
        python("yellow = lambda image: (np.abs(image - [255, 214, 94]).max(axis=1) < 3).sum()"),
        python("assert yellow(picture('saved')) == 0"),
        python("reader.PixelsPerCell = 1; GetActiveCamera().Azimuth(45); Render()"),
        *_expect([66, 150]),
        *file_menu("actionFileSaveServerState", "FileSaveServerStateDialog", "state.pvsm"),
    ]
    with server() as url:
        play(events, *([f"--url={url}"] if url else []))
    restored = [*SETTLE, *OPEN_SHELL, python("(reader,) = GetSources().values()")]
    play([*restored, *_expect([66, 150])], "--state=state.pvsm")


@pytest.mark.usefixtures("portable_plugin")
def test_a_url_is_typed_into_a_reader_from_the_sources_menu():
    _waves("run.wvp", particles={"dust": {"position": np.eye(3)}})
    panel = f"{WINDOW}/propertiesDock/propertiesPanel/scrollArea/qt_scrollarea_viewport"
    typed = f"{panel}/scrollAreaWidgetContents/PropertiesFrame/ProxyPanel/FileName/FileName"
    with Mock(
        lambda request: request.proper() if "s3cr3t" in request.path else Reply(401)
    ) as server:
        play(
            [
                *menu("menuSources/Alphabetical", "WavePatchURL"),
                event(typed, "set_string", f"{server.url}/run.wvp?key=s3cr3t"),
                APPLY,
                *OPEN_SHELL,
                python("reader, dust = FindSource('run.wvp'), FindSource('run.wvp: dust')"),
                *_expect([216, 0]),
                python("assert GetRepresentation(dust).Visibility"),
                python("assert output(dust).GetNumberOfPoints() == 3"),
                *file_menu("actionFileSaveServerState", "FileSaveServerStateDialog", "state.pvsm"),
            ]
        )
    state = Path("state.pvsm").read_text()
    assert "s3cr3t" not in state and server.url in state


def test_the_window_loads_it_and_opens_a_dataset(portable_plugin):
    manager = f"{WINDOW}/PluginManagerDialog"
    play(
        [
            event(f"{WINDOW}/menubar", "activate", "menuTools"),
            event(f"{WINDOW}/menubar/menuTools", "activate", "actionManage_Plugins"),
            event(f"{manager}/splitter/localGroup/loadLocal", "activate"),
            event(f"{manager}/pqFileDialog", "filesSelected", str(portable_plugin)),
            event(f"{manager}/buttonBox/1QPushButton0", "activate"),
            *file_menu("actionFileOpen", "FileOpenDialog", "Größe.wvp"),
            APPLY,
            *SETTLE[:3],
            *file_menu("actionFileSaveData", "FileSaveDialog", "saved.csv"),
            event(f"{WINDOW}/WriterSettingsDialog/widget/OKButton", "activate"),
        ],
        timeout=90,
        loads_plugin=False,
    )
    saved = np.genfromtxt("saved.csv", delimiter=",", names=True)
    assert np.array_equal(saved["T"], VALUES[0].ravel())
