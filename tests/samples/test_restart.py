"""Stopping and restarting the sample simulation."""

import numpy as np
from programs import info, run, wavepatch


def final_bits(dataset, field):
    wavepatch("extract", dataset, f"{dataset}.{field}.npy", "--field", field)
    return np.load(f"{dataset}.{field}.npy").view("u4")


def test_restarts_on_other_rank_counts_end_bit_identical_to_an_unbroken_run():
    run("gray_scott_restartable", "unbroken.wvp", 37, 120, 20, ranks=2)
    # The first two stop between steps, so their last iterations are computed again.
    for ranks, last in [(4, 50), (3, 95), (1, 120)]:
        run("gray_scott_restartable", "restarted.wvp", 37, last, 20, ranks=ranks)
    assert [step["step"] for step in info("restarted.wvp")["steps"]] == list(range(20, 121, 20))
    for field in "UV":
        expected = final_bits("unbroken.wvp", field)
        assert len(np.unique(expected)) > 1000
        assert (final_bits("restarted.wvp", field) == expected).all()
