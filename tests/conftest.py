import locale
import os
import shutil
import signal
from pathlib import Path

import hot_cell
import numpy as np
import pytest
from packages import newest_package, require_path
from pages import BUILD
from programs import run, wavepatch

LOCALE = locale.setlocale(locale.LC_ALL)


def pytest_configure():
    """Under nohup or in the background these are ignored, and the programs would inherit that."""
    for number in (signal.SIGHUP, signal.SIGINT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        quick = item.get_closest_marker("quick_with")
        if quick and item.callspec.params["either_plugin"] != quick.args[0]:
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """VTK's legacy writer leaves the process in the C locale, where text files are ASCII."""
    locale.setlocale(locale.LC_ALL, LOCALE)


@pytest.fixture(autouse=True)
def _in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public datasets that docs/development.md lists."""
    if "WAVEPATCH_TEST_DATA" not in os.environ:
        pytest.skip("WAVEPATCH_TEST_DATA is not set")
    return Path(os.environ["WAVEPATCH_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def _datasets(tmp_path_factory):
    directory = tmp_path_factory.mktemp("datasets")
    run("make_test_datasets", cwd=directory)
    return directory


@pytest.fixture
def datasets(_datasets):
    """Links the datasets of make_datasets.cpp into the directory."""
    for dataset in _datasets.iterdir():
        Path(dataset.name).symlink_to(dataset)


@pytest.fixture(scope="session")
def _hot(tmp_path_factory):
    directory = tmp_path_factory.mktemp("hot")
    for step in range(hot_cell.STEPS):
        np.save(directory / "T.npy", hot_cell.field(step))
        options = "--patch", 32, "--append", "--step", step, "--time", step
        wavepatch("convert", "T.npy", "hot.wvp", *options, cwd=directory)
    return directory / "hot.wvp"


@pytest.fixture
def hot(_hot):
    """Links hot.wvp, which has the steps of hot_cell.py, into the directory."""
    Path("hot.wvp").symlink_to(_hot)


@pytest.fixture
def without_questions(monkeypatch):
    """ParaView's window would ask before a plot over time or a volume, which may be slow."""
    monkeypatch.setenv("DASHBOARD_TEST_FROM_CTEST", "1")


@pytest.fixture(scope="session")
def _unzipped_plugin(tmp_path_factory):
    directory = tmp_path_factory.mktemp("Téléchargements & co")
    shutil.unpack_archive(newest_package("wavepatch-paraview-*.zip"), directory)
    return directory / "wavepatch_plugin.py"


def _use_plugin(request, monkeypatch):
    if request.param.endswith("in ParaView 6"):
        monkeypatch.setenv(
            "OTHER_PARAVIEW", str(require_path(BUILD / "paraview-6/launch", "ParaView 6"))
        )
    if request.param.startswith("portable"):
        monkeypatch.setenv("PORTABLE_PLUGIN", str(request.getfixturevalue("_unzipped_plugin")))


def _in_both_versions(plugin):
    return [plugin, pytest.param(f"{plugin} in ParaView 6", marks=pytest.mark.slow)]


@pytest.fixture(params=_in_both_versions("compiled"))
def compiled_plugin(request, monkeypatch):
    _use_plugin(request, monkeypatch)


@pytest.fixture(params=_in_both_versions("portable"))
def portable_plugin(request, monkeypatch, _unzipped_plugin):
    """ParaView then has nothing of the build on its paths, and loads this plugin."""
    _use_plugin(request, monkeypatch)
    return _unzipped_plugin


@pytest.fixture(params=[*_in_both_versions("compiled"), *_in_both_versions("portable")])
def either_plugin(request, monkeypatch):
    _use_plugin(request, monkeypatch)
