"""A log is fetched from its end, so a server's needs care when that is cut off."""

from pathlib import Path

import numpy as np
import pytest
from programs import wavepatch


@pytest.mark.parametrize("directives", ["", "max_ranges 0;"])
def test_the_steps_before_the_cut_stay_readable(directives, serve):
    for step in range(3):
        np.save("a.npy", np.full((2, 2), step))
        wavepatch("convert", "a.npy", "a.wvp", "--append")
    (log,) = Path("a.wvp").glob("steps-*.txt")
    log.write_bytes(log.read_bytes()[:-5])
    url = f"{serve(directives)}/a.wvp"
    said = wavepatch("info", url, status=1)
    assert "3 steps (0, 1, ?)" in said.stdout
    assert log.name in said.stderr and "`wavepatch repair`" in said.stderr
    wavepatch("extract", url, "b.npy", "--step", 1)
    assert np.load("b.npy").tolist() == [[1, 1], [1, 1]]
