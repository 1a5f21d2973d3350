"""A conversion of several steps is committed whole or not at all; series_test.cpp has the kills."""

import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from pages import blocks, run_cxx
from programs import snapshot, wavepatch
from stored import numbers, read

WAYS = {
    "--overwrite": [0, 1],
    "--append --repeat replace": [0, 1, 2],
    "--append --repeat rewind": [0, 1],
}


@pytest.fixture(autouse=True)
def _datasets(_in_empty_directory):
    np.save("T.npy", np.zeros((2, 3, 4)))
    for _ in range(3):
        wavepatch("convert", "T.npy", "old.wvp", "--append", "--sync", "off")
    Path("old.wvp/notes.txt").write_text("mine")
    for values in np.ones((2, 3, 4)), np.random.default_rng(0).random((32, 32, 32)):
        np.save("T.npy", values)
        wavepatch("convert", "T.npy", "in.wvp", "--append", "--sync", "off")


def leave_room_for_the_first_step_only():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))


def fail_half_way(*words):
    limit = leave_room_for_the_first_step_only
    return wavepatch("convert", "in.wvp", *words, status=1, preexec_fn=limit).stderr


@pytest.mark.parametrize("way", WAYS)
def test_the_old_dataset_stays_until_the_new_steps_are_whole(way):
    before = snapshot()
    said = fail_half_way("old.wvp", *way.split())
    assert snapshot() == before
    assert "File too large" in said and "none of the steps was written" in said
    wavepatch("convert", "in.wvp", "old.wvp", *way.split(), ranks=2)
    assert numbers("old") == WAYS[way] and (read("old", "T", "--step", 0) == 1).all()
    assert len(list(Path("old.wvp/steps").iterdir())) == len(WAYS[way])
    assert Path("old.wvp/notes.txt").read_text() == "mine"


def test_a_new_dataset_is_not_left_half_written():
    before = snapshot()
    fail_half_way("new/new.wvp")
    assert snapshot() == before


def test_the_manuals_series():
    (series,) = blocks("safety", "cpp")
    run_cxx(f"""
        wavepatch::Writer writer("old.wvp", {{.mode = wavepatch::Mode::overwrite}});
        const std::vector<wavepatch::OutputStep> steps{{{{.step = 5}}, {{.step = 6}}}};
        {series}
    """)
    assert numbers("old") == [5, 6]
