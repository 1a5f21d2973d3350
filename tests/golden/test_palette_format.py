"""Values that repeat are stored in a palette, which docs/format.md is enough to read."""

from pathlib import Path

import independent
import numpy as np
import pytest
import wavepatch


@pytest.mark.parametrize("dtype", ["f4", "f8", "i4", "u8"])
def test_a_symmetric_field_keeps_every_bit_in_under_two_bits_a_sample(dtype, met):
    squares = np.sum((np.indices((40, 64, 70)) - 30) ** 2, 0)
    values = (np.exp(-squares / 2000) * 1e9 - (4e8 if dtype != "u8" else 0)).astype(dtype)
    if values.dtype.kind == "f":
        values.flat[:5] = np.nan, -np.nan, 0.0, -0.0, np.inf
    wavepatch.write("a.wvp", {"f": values})
    ours = wavepatch.open("a.wvp")[0]["f"]
    assert ours.stored_bytes < values.size / 4 + 3000 * values.itemsize
    theirs = independent.Dataset(Path("a.wvp")).steps[0].grids[""].fields["f"]
    for level, samples in enumerate(theirs.levels):
        expected = values[:: 2**level, :: 2**level, :: 2**level].tobytes()
        assert samples.tobytes() == ours.at_level(level)[...].tobytes() == expected, level
    assert "method palette" in met
