"""docs/format.md is enough to read a box that was cut from a lossy dataset."""

from pathlib import Path

import independent
import numpy as np
import pytest
import wavepatch
from programs import wavepatch as command


@pytest.mark.parametrize(
    ("dtype", "tolerance", "part"),
    [
        ("f4", 1e-3, "excerpts with a base level"),
        ("f4", 0.1, "method excerpts"),
        ("f8", 1e-6, "bands of float64 in int32"),
        ("f8", 1e-10, "excerpt with two lists"),
    ],
)
def test_the_page_leads_to_the_same_bits_of_excerpts(met, dtype, tolerance, part):
    z, y, x = np.indices((38, 41, 45))
    values = np.sin(x / 7) * np.cos(y / 5) + z / 20
    values += np.random.default_rng(1).normal(0, min(tolerance * 30, 0.03), values.shape)
    values[10:13, 20:30, 31:34] = np.nan
    wavepatch.write("a.wvp", {"T": values.astype(dtype)}, tolerance=tolerance, patch=32)
    command("extract", "a.wvp", "b.wvp", "--box", "5:44,3:40,1:35")

    field = independent.Dataset(Path("b.wvp")).steps[0].grids[""].fields["T"]
    expected = wavepatch.open("a.wvp")[0]["T"][...][1:35, 3:40, 5:44]
    assert field.levels[0].tobytes() == expected.tobytes()
    assert {"method excerpts", "exceptions", part} <= met
