"""The option `keep` in situ."""

from pathlib import Path

import pytest
from programs import wavepatch
from stored import numbers

RUN = """
initialize(wavepatch={{'channel': {{'other': {{'keep': 0}}}}}})
for step in range({}, {}):
    execute(step, grid=mesh(slab(rank)), other=mesh(slab(rank)))
finalize(rank)
"""


@pytest.mark.parametrize(("ranks", "asynchronous"), [(None, "off"), (2, "on")])
def test_a_channel_keeps_its_last_steps_through_a_relaunch(send, ranks, asynchronous):
    settings = {"keep": 2, "async": asynchronous}
    said, statuses = send(RUN.format(0, 5), ranks, **settings)
    assert said == "" and not any(statuses)
    assert (numbers("grid"), numbers("other")) == ([3, 4], [0, 1, 2, 3, 4])

    _, statuses = send(RUN.format(4, 7), ranks, **settings)
    assert not any(statuses) and numbers("grid") == [5, 6]
    assert len(list(Path("grid.wvp/steps").iterdir())) == 2
    (set_aside,) = Path("grid.wvp/set-aside").iterdir()
    assert numbers(set_aside.with_suffix("")) == [4]
    wavepatch("verify", "grid.wvp")
