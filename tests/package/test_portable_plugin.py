"""What is particular to the portable plugin. tests/paraview runs its reader's tests on both."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from pages import blocks
from programs import paraview_environment, pvpython, run
from web_servers import Mock
from window import APPLY, SETTLE, WINDOW, event, file_menu, parallel_server, play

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
        said = pvpython(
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
            WavePatchReader(FileName={url!r} + "?key=s3cr3t").UpdatePipeline()
            """,
            errors=True,
        ).stderr
    assert np.array_equal(np.load("half.npy"), VALUES[1, ::2, ::2, ::2].ravel())
    assert "takes no password or query" in said and "s3cr3t" not in said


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
    # ParaView opens no state of a later version.
    if "OTHER_PARAVIEW" not in os.environ:
        monkeypatch.delenv("PORTABLE_PLUGIN")
        pvpython(loading.format("portable"))


@pytest.mark.usefixtures("portable_plugin")
def test_memory_that_others_use_is_not_taken_for_free():
    script = "from wavepatch_paraview.system import free_memory; print(free_memory())"
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    held = np.ones(1 << 30, "u1")
    assert 0 < float(pvpython(script).stdout) < total - held.size


def test_against_a_parallel_server(portable_plugin):
    with parallel_server() as address:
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
    )
    saved = np.genfromtxt("saved.csv", delimiter=",", names=True)
    assert np.array_equal(saved["T"], VALUES[0].ravel())
