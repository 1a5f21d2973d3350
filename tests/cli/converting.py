"""What the tests of input files share."""

import numpy as np
from programs import info, snapshot, wavepatch


def converted(name, *options, **how):
    """Converts a file with one field to out.wvp, and returns the samples."""
    wavepatch("convert", name, "out.wvp", "--overwrite", *options, **how)
    return extracted()


def extracted(*options):
    wavepatch("extract", "out.wvp", "out.npy", "--overwrite", *options)
    return np.load("out.npy")


def stored_grid():
    return info("out.wvp")["steps"][-1]["grids"][0]


def refusal(name, *options, **how):
    """The one line that a conversion fails with. It must change nothing on disk."""
    before = snapshot()
    said = wavepatch("convert", name, "refused.wvp", *options, status=1, **how).stderr
    assert snapshot() == before
    assert said.count("wavepatch: ") == 1
    return said
