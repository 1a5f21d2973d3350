import os
import shutil
import sys
from pathlib import Path

import pytest
from programs import ROOT, run

WRITE = """if True:
    import numpy, wavepatch
    wavepatch.write("run.wvp", {"f": numpy.arange(24).reshape(2, 3, 4)})
"""
READ = """if True:
    import importlib.metadata, importlib.resources, sys, wavepatch, xarray
    assert wavepatch.__file__.startswith(sys.prefix)
    assert wavepatch.__version__ == importlib.metadata.version("wavepatch")
    files = {file.name for file in importlib.resources.files("wavepatch").iterdir()}
    assert "py.typed" in files
    assert "libmpi" not in open("/proc/self/maps").read()
    print(wavepatch.open("run.wvp")[-1]["f"][1, 2, 3], int(xarray.open_dataset("run.wvp").f.sum()))
"""


@pytest.fixture
def python(monkeypatch):
    """Of a new environment, which gets the newest NumPy and xarray from the package index."""
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    run(sys.executable, "-m", "venv", "environment")
    return Path("environment/bin/python").absolute()


@pytest.mark.slow
def test_from_a_git_url_without_mpi_or_curl(python, monkeypatch):
    names = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).stdout.split("\0")
    for name in filter(lambda name: (ROOT / name).is_file(), names):
        Path("origin", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, Path("origin", name))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        run("git", *command, cwd="origin")
    missing = ["MPI", "CURL", "CLI11", "ParaView", "VTK"]
    monkeypatch.setenv(
        "CMAKE_ARGS", " ".join(f"-DCMAKE_DISABLE_FIND_PACKAGE_{n}=ON" for n in missing)
    )
    url = f"git+{Path('origin').absolute().as_uri()}"
    run(python, "-m", "pip", "install", url, "xarray", timeout=3000)

    run(python, "-c", WRITE)
    assert run(python, "-c", READ).stdout == "23 276\n"


@pytest.mark.slow
def test_from_the_checkout_with_mpi(python):
    for_tests = "pytest", "mpi4py", "netCDF4"
    run(python, "-m", "pip", "install", f"{ROOT}[xarray]", *for_tests, timeout=3000)
    run(python, "-c", WRITE)
    assert run(python, "-c", READ).stdout == "23 276\n"
    here = Path(__file__).parent
    others = sorted(here.glob("test_python_*.py"))
    no_matplotlib = "not sample_plots"
    run(python, "-m", "pytest", "-p", "no:cacheprovider", *others, "-k", no_matplotlib, timeout=900)
