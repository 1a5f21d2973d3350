"""A field that is chosen alone keeps the mask that hides some of its samples."""

from pathlib import Path

import numpy as np
import wavepatch
from programs import wavepatch as command

RANDOM = np.random.default_rng(0)
HIDDEN = RANDOM.random((6, 7, 8)) < 0.3
VALUES = np.where(HIDDEN, -1e5, 1) * RANDOM.random(HIDDEN.shape)


def test_a_chosen_field_of_a_grid_keeps_its_mask():
    fields = {
        "vtkGhostType": np.zeros((7, 8, 9), "u1"),
        "T": wavepatch.OutputField(VALUES, centering="cell"),
        "vtkGhostType (cells)": wavepatch.OutputField(HIDDEN * np.uint8(32), centering="cell"),
    }
    wavepatch.write("run.wvp", fields)
    command("convert", "run.wvp", "small.wvp", "--field", "T", "--relative-tolerance", 1e-3)
    step = wavepatch.open("small.wvp")[0]
    assert list(step) == ["T", "vtkGhostType (cells)"]
    assert np.abs(step["T"][...] - VALUES).max() <= 1e-3

    command("extract", "run.wvp", "T.vti", "--field", "T")
    assert b'Name="vtkGhostType"' in Path("T.vti").read_bytes()


def test_a_chosen_field_of_particles_keeps_its_mask():
    dust = {"position": RANDOM.random((HIDDEN.size, 3)), "T": VALUES.ravel()}
    dust |= {"id": np.arange(HIDDEN.size), "vtkGhostType": HIDDEN.ravel() * np.uint8(2)}
    wavepatch.write("run.wvp", particles={"dust": dust})
    command("extract", "run.wvp", "part.wvp", "--particles", "dust", "--field", "T")
    found = wavepatch.open("part.wvp")[0].particles["dust"].read()
    assert list(found) == ["position", "T", "vtkGhostType"]
    np.testing.assert_array_equal(found["vtkGhostType"] == 2, found["T"] < 0)
