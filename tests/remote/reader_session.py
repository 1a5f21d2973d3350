"""Calls the reader library, through reader_session.cpp."""

import json
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from programs import require, wavepatch


class ReadError(Exception):
    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


class Session:
    def __init__(self):
        require("reader_session")
        self.process = subprocess.Popen(
            ["timeout", "120", "reader_session"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()
        assert self.process.returncode == 0

    def __call__(self, call, **arguments):
        self.process.stdin.write(json.dumps({"call": call, **arguments}).encode() + b"\n")
        self.process.stdin.flush()
        reply = json.loads(self.process.stdout.readline())
        if "kind" in reply:
            raise ReadError(**reply)
        return reply["result"]

    def open(self, location, **options):
        self("open", location=str(location), **options)
        self("step")


def everything(location, **options):
    """The results of each kind of query, from coarse to fine."""
    with Session() as session:
        session.open(location, **options)
        return [
            session("steps"),
            session("read", level=3),
            session("read", box=[[5, 20, 3], [50, 41, 30]]),
            session("read"),
            session("patches_meeting", min=1.5, max=2),
            session("verify"),
        ]


@contextmanager
def failing(kind, pattern):
    with pytest.raises(ReadError, match=pattern) as caught:
        yield caught
    assert caught.value.kind == kind, caught.value


def write_step(dataset, step, *options, size=64):
    """A field of noise, which differs from one call to the next for the same step too."""
    write_step.calls += 1
    random = np.random.default_rng(write_step.calls)
    np.save("T.npy", random.random((size,) * 3, "f4") + np.linspace(0, 1, size, dtype="f4"))
    wavepatch("convert", "T.npy", dataset, "--step", step, *options)


write_step.calls = 0
