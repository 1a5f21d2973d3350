"""The pages' Python, after what it takes for granted."""

import sys
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from pages import blocks
from programs import pvpython, run

TEMPERATURE = np.arange(128 * 8 * 8, dtype="f4").reshape(128, 8, 8)
DUST = {
    "position": np.full((20_000, 3), 0.25),
    "id": np.arange(20_000),
    "mass": np.arange(20_000) % 4.0,
    "velocity": np.full((20_000, 3), 8.0),
}


@pytest.fixture
def page():
    names = "first", "opening", "values", "particles", "xarray", "writing", "parallel", "copying"
    return dict(zip(names, blocks("python", "python"), strict=True))


def execute(*examples, **names):
    names["wavepatch"] = wavepatch
    exec("\n".join(examples), names)
    return names


def test_first_steps(page):
    found = execute(page["first"])
    expected = found["temperature"][100, ::4, ::4]
    np.testing.assert_allclose(found["plane"], expected, rtol=0, atol=1e-3)
    wavepatch.write("first.wvp", {"T": TEMPERATURE})
    assert np.array_equal(execute(*blocks("README", "python"))["plane"], TEMPERATURE[32])


def test_reading(page):
    wavepatch.write("run.wvp", {"T": TEMPERATURE}, particles={"dust": DUST}, time=0.5)
    found = execute(page["opening"], page["values"], page["particles"], rank=0)
    assert found["hot"] == (TEMPERATURE > 900).sum()
    assert (len(found["sample"]["id"]), len(found["fast"]["id"])) == (200, 10_000)
    assert 0 < len(found["more"]["id"]) < 8000


def test_xarray(page):
    wavepatch.write("run.wvp", {"T": TEMPERATURE}, time=0.5)
    script = (
        f"import xarray, matplotlib.pyplot as plt\n{page['xarray']}\nprint(plt.gca().get_title())"
    )
    assert "z = 2.0" in run("env", "MPLBACKEND=Agg", sys.executable, "-c", script).stdout


def test_writing(page):
    arrays = {"t": TEMPERATURE, "p": TEMPERATURE[1:, 1:, 1:], "heights": np.arange(128.0) ** 2}
    execute(page["writing"], xyz=DUST["position"], ids=DUST["id"], **arrays)
    step = wavepatch.open("run.wvp")[-1]
    assert (step.time, step["p"].attributes) == (0.25, {"units": "Pa"})
    assert step.particles["dust"].count == 20_000


def test_copying(page):
    for time in (0.5, 2):
        wavepatch.write(
            "run.wvp", {"T": TEMPERATURE}, particles={"dust": DUST}, time=time, mode="append"
        )
    execute(page["copying"])
    found = [
        (s.time, s["T"].tolerance, len(s.particles["dust"])) for s in wavepatch.open("run.wvp")
    ]
    assert found == [(0.5, (0.1,), 20_000), (2, (0.1,), 20_000)]


def test_writing_in_parallel(page):
    before = """
import numpy as np, wavepatch
from mpi4py import MPI
nz, ny, nx, z0, y0, x0 = 2, 3, 4, MPI.COMM_WORLD.rank, 0, 0
t = np.pad(np.full((1, ny, nx), z0), 1, constant_values=-1)
"""
    run(sys.executable, "-c", before + page["parallel"], ranks=2)
    assert np.array_equal(wavepatch.open("run.wvp")[-1]["T"], np.indices((2, 3, 4))[0])


def test_in_paraview():
    opening, refining = blocks("paraview", "python")
    (saving,) = blocks("extracting", "python")
    (extracting,) = blocks("catalyst", "python")
    wavepatch.write("run.wvp", {"T": TEMPERATURE}, particles={"stars": DUST})
    script = f"""
{opening}
assert (output(reader).GetDimensions(), output(stars).GetNumberOfPoints()) == ((2, 2, 32), 2000)
{refining}
assert not status(reader)["failed"] and status(reader)["patches_by_level"][0] > 0
import os
os.mkdir("saved")
os.chdir("saved")
source = grid = Wavelet()
{saving}
{extracting}
SaveExtracts(ExtractsOutputDirectory=".")
"""
    pvpython(script, display=True)
    for name in "run.wvp", "grid.wvp":
        assert wavepatch.open(Path("saved", name))[0]["RTData"].tolerance == (1e-3,)
