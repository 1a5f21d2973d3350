import ctypes.util
import json
import os
import shutil
import sys
import textwrap
from pathlib import Path

import pytest
from programs import require, run

PRELUDE = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from sender import *
"""
WITH_MPI = """
from mpi4py import MPI
rank, ranks = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size
"""


@pytest.fixture
def libraries():
    require("wavepatch")
    return Path(shutil.which("wavepatch")).parent.parent / "lib"


@pytest.fixture(params=["test loader", "installed libcatalyst"])
def libcatalyst(request, libraries):
    if request.param == "test loader":
        path = libraries / "test-loader/libcatalyst.so"
        if not path.exists():
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("Conduit is not installed; ./run test installs it where micromamba is on PATH")
        return str(path)
    path = os.environ.get("WAVEPATCH_LIBCATALYST") or ctypes.util.find_library("catalyst")
    return path or pytest.skip("libcatalyst is not installed, or not in WAVEPATCH_LIBCATALYST")


@pytest.fixture
def send(libcatalyst):
    """Runs a simulation made of sender.py's functions, without MPI unless ranks is given.

    Returns what it printed, and the status of each Catalyst call, on which all ranks agree.
    """

    def send(script, ranks=None, status=0, **settings):
        start = WITH_MPI if ranks else "rank, ranks = 0, 1\n"
        Path("simulation.py").write_text(PRELUDE + start + textwrap.dedent(script))
        environment = {f"WAVEPATCH_CATALYST_{k.upper()}": str(v) for k, v in settings.items()}
        environment |= {"LIBCATALYST": libcatalyst, "CATALYST_IMPLEMENTATION_NAME": "wavepatch"}
        for stale in Path().glob("statuses-*.json"):
            stale.unlink()
        environment = os.environ | environment
        said = run(sys.executable, "simulation.py", ranks=ranks, status=status, env=environment)
        statuses = {path.read_text() for path in Path().glob("statuses-*.json")}
        assert len(statuses) == 1
        return said.stderr, json.loads(statuses.pop())

    return send
