"""docs/format.md is enough to read the usual lossy method."""

import itertools
from pathlib import Path

import independent
import numpy as np
import wavepatch
from wavepatch import OutputField


def test_the_page_leads_to_the_same_bits_of_bands(met):
    random = np.random.default_rng(2)
    index = np.indices((21, 77, 45)).T
    fields = {"flat": OutputField(index.sum(-1).T * 1.0, tolerance=3)}
    forms = itertools.cycle([("f4", 1e-3), ("f8", 1e-6), ("f8", 1e-2), ("f4", 2e-5)])
    for rates, (dtype, tolerance) in zip(
        itertools.permutations([0.05, 0.3, 1]), forms, strict=False
    ):
        values = np.prod(np.sin(index * rates + random.random(3)), -1).T.astype(dtype)
        values[3:5, 20:30, 31:34] = np.nan
        fields[str(rates)] = OutputField(values, tolerance=tolerance)
    wavepatch.write("a.wvp", fields, patch=(64, 128, 64))

    theirs = independent.Dataset(Path("a.wvp")).steps[0].grids[""].fields
    for name in fields:
        ours = wavepatch.open("a.wvp")[0][name]
        for level, samples in enumerate(theirs[name].levels):
            assert samples.tobytes() == ours.at_level(level)[...].tobytes(), (name, level)
    assert met >= {
        *(f"bands of float{bits} in int{word}" for bits in (32, 64) for word in (16, 32)),
        *(f"bands {''.join(order)}" for order in itertools.permutations("xyz")),
        *(f"bands split across {axis}" for axis in "xyz"),
        *("bands with weights", "bands with an empty stream", "exceptions"),
    }
