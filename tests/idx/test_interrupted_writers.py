"""An IDX dataset is the old one or the new one, wherever its writer is killed or fails."""

import itertools
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from programs import info, snapshot, wavepatch
from spy import Spy

SMALL = "--samples-per-block", 64, "--blocks-per-file", 2
CHANGES = "rename remove link"


@pytest.fixture(autouse=True)
def _old_and_new(_in_empty_directory):
    for name, steps, value in ("old", (0, 1), 10), ("new", (1, 2), 20):
        for step in steps:
            np.save("T.npy", np.full((4, 8, 8), value + step, "f4"))
            wavepatch("convert", "T.npy", f"{name}.wvp", "--append", "--step", step)
    wavepatch("convert", "old.wvp", "start/a.idx", *SMALL)


def contents():
    """The value that fills each step."""
    wavepatch("convert", "work/a.idx", "read.wvp", "--overwrite", "--sync", "off")
    found = {}
    for step in info("read.wvp")["steps"]:
        (low, high), *_ = np.reshape(step["grids"][0]["fields"][0]["range"], (-1, 2))
        assert low == high
        found[step["step"]] = low
    return found


def start_again():
    shutil.rmtree("work", ignore_errors=True)
    shutil.copytree("start", "work")


@pytest.mark.parametrize(
    ("options", "new", "action", "pretend"),
    [
        ("--overwrite", {1: 21, 2: 22}, "kill", ""),
        ("--overwrite", {1: 21, 2: 22}, "fail", ""),
        ("--append --repeat replace --step 1", {0: 10, 1: 21}, "kill", ""),
        ("--append --repeat replace --step 1", {0: 10, 1: 21}, "kill", "no-links no-flock"),
        ("--append --step 2", {0: 10, 1: 11, 2: 22}, "kill", ""),
    ],
)
def test_at_every_change_of_a_name(options, new, action, pretend):
    command = "wavepatch", "convert", "new.wvp", "work/a.idx", *SMALL, *options.split()
    start_again()
    counter = Spy(pretend=pretend)
    assert counter.run(*command) == 0 and contents() == new
    for at in range(len(counter.calls(*CHANGES.split()))):
        start_again()
        status = Spy(action, CHANGES, at, pretend).run(*command)
        assert action == "fail" or status == -signal.SIGKILL
        found = contents()
        assert found == new or (status != 0 and found == {0: 10, 1: 11}), at
        if action == "fail":
            continue
        wavepatch("convert", "T.npy", "work/a.idx", "--append", "--step", 7, "--sync", "off")
        assert contents() == {**found, 7: 22}, at
        folders = sorted(path.name for path in Path("work/a").iterdir())
        assert folders == [f"time{step:09}" for step in (*found, 7)], at


def test_an_overwrite_that_cannot_write_a_later_step_changes_nothing():
    start_again()
    before = snapshot()
    command = "wavepatch", "convert", "new.wvp", "work/a.idx", *SMALL, "--overwrite"
    for at in itertools.count():
        if Spy("fail", "write", at).run(*command) == 0 or contents() != {0: 10, 1: 11}:
            break
        shutil.rmtree("read.wvp")
        assert snapshot() == before
    assert at > 8 and contents() == {1: 21, 2: 22}


def test_a_second_writer_is_refused_without_flock():
    start_again()
    command = "wavepatch", "convert", "T.npy", "work/a.idx", "--append", "--step"
    first = Spy("hold", "write", 1, "no-flock")
    with first.held(*command, 5) as process:
        assert Spy(pretend="no-flock").run(*command, 6) == 1
        first.go()
        assert process.wait(60) == 0
    assert contents() == {0: 10, 1: 11, 5: 22}


def test_writing_without_aggregation_shares_no_page_on_nfs():
    spy = Spy(pretend="nfs")
    assert spy.run("wavepatch", "bench", "idx", "--size", "6,5,4", "--runs", 1, ranks=3) == 0
    pages = {page: who for page, who in spy.writers_of_pages().items() if "/s3d/" in page[0]}
    assert pages and all(len(processes) == 1 for processes in pages.values())
