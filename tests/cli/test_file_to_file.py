"""`convert` between formats of which neither is a dataset."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from programs import snapshot, wavepatch


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("ranks", [None, 3])
def test_an_array_goes_through_every_kind_of_file_unchanged(ranks):
    values = np.random.default_rng(0).random((9, 70, 33), "f4")
    np.save("T.npy", values)
    chain = ["T.npy", "a.vti", "b.idx", "c.vtr", "d.npy"]
    for source, sink in pairwise(chain):
        wavepatch("convert", source, sink, ranks=ranks)
    assert np.load("d.npy").tobytes() == values.tobytes()
    assert not [name for name in names() if "input" in name or "partial" in name]


def test_particles_go_from_a_folder_to_a_vtp_and_back():
    Path("in").mkdir()
    positions = np.random.default_rng(0).random((50, 3))
    np.save("in/position.npy", positions)
    np.save("in/id.npy", np.arange(50))
    wavepatch("convert", "in", "a.vtp", "--particles", "dust")
    wavepatch("convert", "a.vtp", "out/", "--particles", "dust")
    assert np.array_equal(np.load("out/position.npy")[np.load("out/id.npy").argsort()], positions)
    assert names() == ["a.vtp", "in", "out"]


def test_a_failure_leaves_nothing_behind():
    np.save("T.npy", np.ones((4, 4)))
    Path("cut.npy").write_bytes(Path("T.npy").read_bytes()[:-8])
    Path("there.vti").write_text("mine")
    before = snapshot()
    assert "cut.npy" in wavepatch("convert", "cut.npy", "a.vti", status=1).stderr
    assert "--overwrite" in wavepatch("convert", "T.npy", "there.vti", status=1).stderr
    assert (
        "needs a dataset"
        in wavepatch("convert", "T.npy", "a.vti", "--tolerance", 1, status=2).stderr
    )
    assert "'no' does not exist" in wavepatch("convert", "T.npy", "no/a.vti", status=1).stderr
    assert "has none" in wavepatch("convert", "T.npy", "a.vtp", status=2).stderr
    assert snapshot() == before
