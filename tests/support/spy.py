"""Runs programs with call_spy.cpp, which logs and disturbs their calls on files in this folder."""

import os
import subprocess
import tempfile
import time
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path

from pages import BUILD
from programs import require, started

Call = namedtuple("Call", "process name path first second")
LARGEST_PAGE = 64 << 10


class Spy:
    """Counting the `calls` of each process from 0, number `at` gets the `action`.

    The calls are write, sync, rename, remove and link. The action is fail, kill, or hold until
    go(). The machine may `pretend` no-flock, no-links or nfs.
    """

    def __init__(self, action="", calls="", at=0, pretend=""):
        self.folder = tempfile.TemporaryDirectory()
        self.log = Path(self.folder.name, "log")
        self.log.touch()
        self.environment = {
            "LD_PRELOAD": BUILD / "lib/libcall_spy.so",
            "SPY_FOLDER": Path.cwd(),
            "SPY_LOG": self.log,
            "SPY_GO": Path(self.folder.name, "go"),
            "SPY_ACTION": action,
            "SPY_CALLS": calls,
            "SPY_AT": at,
            "SPY_PRETEND": pretend,
        }
        assert self.environment["LD_PRELOAD"].exists()

    def words(self, command, ranks=None):
        require(command[0])
        words = ["env", *(f"{name}={value}" for name, value in self.environment.items()), *command]
        return [str(word) for word in (["mpiexec", "-n", ranks, *words] if ranks else words)]

    def run(self, *command, ranks=None):
        """Returns the exit status."""
        with started(self.words(command, ranks)) as process:
            return process.wait(240)

    @contextmanager
    def held(self, *command, ranks=None):
        """The process, once it has come to the call at which it is held."""
        with started(self.words(command, ranks), stderr=subprocess.PIPE, text=True) as process:
            deadline = time.monotonic() + 200
            while not self.calls("held"):
                assert process.poll() is None, process.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.02)
            yield process

    def go(self):
        self.environment["SPY_GO"].touch()

    def calls(self, *names):
        lines = (line.split("\t") for line in self.log.read_text().split("\n")[:-1])
        return [
            Call(int(process), name, path and os.path.relpath(path), int(first), int(second))
            for process, name, path, first, second in lines
            if name in names
        ]

    def writers_of_pages(self):
        """The processes that wrote into each page, by file and page."""
        writers = {}
        for call in self.calls("write"):
            last = call.first + call.second - 1
            for page in range(call.first // LARGEST_PAGE, last // LARGEST_PAGE + 1):
                writers.setdefault((call.path, page), set()).add(call.process)
        return writers
