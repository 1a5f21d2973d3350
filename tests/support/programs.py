"""Runs the built programs and ParaView, which ./run puts on the paths."""

import json
import os
import re
import shutil
import signal
import subprocess
import textwrap
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
XVFB = ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24 -noreset"]
# As VTK, Python and the portable plugin print them.
ERRORS = "ERR[|]|Traceback|WavePatch(Reader|Writer): "
PRELUDE = f"""
import json, sys
sys.path.insert(0, {str(ROOT / "tests/support")!r})
import numpy as np
from paraview.simple import *
from in_paraview import *
"""


def require(program):
    if shutil.which(program) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


@contextmanager
def started(words, **options):
    """A process that does not outlive the block; nor do its children, which would slow the rest."""
    with subprocess.Popen(words, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                # Only mpiexec can end the ranks, which have groups of their own.
                os.killpg(process.pid, signal.SIGTERM)
                try:
                    process.wait(10)
                except subprocess.TimeoutExpired:
                    os.killpg(process.pid, signal.SIGKILL)


def run(*command, ranks=None, display=False, status=0, timeout=240, **options):
    """Runs a command, under mpiexec if ranks is given, and checks its exit status."""
    words = [str(word) for word in command]
    require(words[0])
    if ranks:
        require("mpiexec")
        words = ["mpiexec", "-n", str(ranks), *words]
    if display:
        require(XVFB[0])
        words = [*XVFB, *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started(words, text=True, errors="replace", **pipes, **options) as process:
        output = process.communicate(timeout=timeout)
    result = subprocess.CompletedProcess(words, process.returncode, *output)
    assert result.returncode == status, f"{words}\n{result.stdout}\n{result.stderr}"
    return result


def wavepatch(*arguments, **options):
    return run("wavepatch", *arguments, **options)


def info(dataset):
    return json.loads(wavepatch("info", dataset, "--json").stdout)


def without_the_build():
    """The environment of someone who has only the system's programs."""
    ours = "PV_PLUGIN_PATH", "PYTHONPATH", "CATALYST_IMPLEMENTATION_PATHS"
    return {name: os.environ[name] for name in os.environ if name not in ours} | {
        "PATH": "/usr/bin:/bin"
    }


def is_portable():
    """The fixtures of the plugins set this variable, and OTHER_PARAVIEW."""
    return "PORTABLE_PLUGIN" in os.environ


def is_paraview_6():
    return "OTHER_PARAVIEW" in os.environ


def paraview_environment(loads_portable=False):
    """With `loads_portable`, ParaView finds that plugin by itself."""
    other = os.environ.get("OTHER_PARAVIEW")
    if not other and not is_portable():
        return None
    environment = without_the_build()
    if other:
        environment["PATH"] = f"{other}:{environment['PATH']}"
    if not is_portable():
        return environment | {"PV_PLUGIN_PATH": f"{other}/../build/lib/paraview-plugins"}
    folder = Path(os.environ["PORTABLE_PLUGIN"]).parent
    if loads_portable:
        environment["PV_PLUGIN_PATH"] = str(folder)
    return environment | ({} if other else {"PYTHONPATH": f"{folder}/wavepatch_paraview/fix-5.11"})


def skip_in_paraview_6(fault):
    """For what fails there without any plugin."""
    if is_paraview_6():
        pytest.skip(f"in Debian's ParaView 6.1, {fault}")


def skip_unless_it_can_save_on(ranks):
    if ranks and is_portable():
        pytest.skip("the portable plugin saves from one process")


def pvpython(script, ranks=None, errors=False, symmetric=False, **options):
    """Runs a script after `from paraview.simple import *`, under pvbatch if ranks is given.

    ParaView reports errors without failing, so they fail the test here unless they are expected.
    """
    plugin = os.environ.get("PORTABLE_PLUGIN")
    loading = f"LoadPlugin({plugin!r}, ns=globals())\n" if plugin else ""
    Path("script.py").write_text(PRELUDE + loading + textwrap.dedent(script))
    program = ["pvbatch", "--sym"] if symmetric else ["pvbatch" if ranks else "pvpython"]
    options.setdefault("env", paraview_environment())
    result = run(*program, "script.py", ranks=ranks, **options)
    assert errors or not re.search(f"{ERRORS}|WARN[|]", result.stderr), result.stderr
    return result


def snapshot(directory="."):
    """Every file and folder with its contents, to show that nothing has changed."""
    return {path: path.is_file() and path.read_bytes() for path in Path(directory).rglob("*")}
