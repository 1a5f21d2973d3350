"""Uses that must not lose a step, an error bound or a secret, or give another step's values."""

import pickle
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
import wavepatch
import xarray

NOISE = np.random.default_rng(0).random((20, 30, 40))


def test_a_tolerance_moves_positions_only_when_it_is_theirs():
    dust = {"position": NOISE.reshape(-1, 3), "id": np.arange(8000)}
    for options, error in (({}, 0), ({"position_tolerance": 0.01}, 0.01)):
        wavepatch.write(
            "a.wvp", particles={"d": dust}, tolerance=0.5, fill=np.nan, mode="overwrite", **options
        )
        read = wavepatch.open("a.wvp")[0].particles["d"].read()
        moved = np.abs(read["position"] - dust["position"][read["id"]]).max()
        assert error / 2 <= moved <= error


def test_closing_reports_a_failed_step():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    writer = wavepatch.Writer("a.wvp")
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        writer.write_async({"T": NOISE})
        with pytest.raises(OSError, match="step 0 was not written"):
            writer.close()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_pickles_notice_a_replaced_step():
    wavepatch.write("a.wvp", {"T": NOISE})
    field = pickle.dumps(wavepatch.open("a.wvp")[0]["T"])
    lazy = pickle.dumps(xarray.open_dataset("a.wvp", decode_coords="all"))
    assert pickle.loads(field).grid._step == wavepatch.open("a.wvp")[0]
    wavepatch.write("a.wvp", {"T": -NOISE}, mode="overwrite")
    with pytest.raises(wavepatch.StaleError):
        pickle.loads(field)
    with pytest.raises(wavepatch.StaleError):
        pickle.loads(lazy).load()


def test_a_copy_keeps_its_place_and_sums_the_bounds():
    cells = wavepatch.OutputField(NOISE, centering="cell", attributes={"units": "K"})
    wavepatch.write("a.wvp", {"T": cells}, tolerance=0.25, origin=(1, 2, 3))
    wavepatch.write("b.wvp", wavepatch.open("a.wvp")[0], tolerance=0.125)
    copy = wavepatch.open("b.wvp")[0]["T"]
    assert (copy.tolerance, copy.grid.origin, copy.centering) == ((0.375,), (1, 2, 3), "cell")
    assert copy.attributes == {"units": "K"}
    wavepatch.write("c.wvp", {"u": wavepatch.OutputField(NOISE[..., :2, None], inherited_error=2)})
    assert wavepatch.open("c.wvp")[0]["u"].tolerance == (2,)


def test_float32_queries_agree_with_numpy():
    dust = {"position": np.zeros((3, 2)), "m": np.float32([0.1, 0.2, 0.3])}
    wavepatch.write("a.wvp", {"T": np.full((8, 8), 0.1, "f4")}, particles={"d": dust})
    step = wavepatch.open("a.wvp")[0]
    assert len(step.particles["d"].read(where={"m": (0.1, 0.3)})["m"]) == 3
    assert len(step["T"].patches_meeting(-1, 0.1)) == 1


def test_xarray_shows_only_what_holds_for_every_step():
    for units, fill in (("K", -1), ("C", -2)):
        field = wavepatch.OutputField(NOISE, attributes={"units": units, "of": "air"}, fill=fill)
        wavepatch.write("a.wvp", {"T": field}, mode="append")
    assert xarray.open_dataset("a.wvp")["T"].attrs == {"of": "air"}
    with pytest.raises(ValueError, match="changes its fill value"):
        xarray.open_dataset("a.wvp", mask_and_scale=False)


def test_slips_are_errors():
    wavepatch.write("a.wvp", {"T": NOISE})
    field = wavepatch.open("a.wvp")[0]["T"]
    with pytest.raises(TypeError, match="compare its samples"):
        field[field == 0]
    with pytest.raises(ValueError, match="not 'cells'"):
        field.grid.coordinates("cells")
    with pytest.raises(ValueError, match="wavepatch convert"):
        wavepatch.write("a.idx", {"T": NOISE})
    with pytest.raises(ValueError, match=r"no pathlib\.Path") as caught:
        wavepatch.open(Path("http://ada:s3cr3t@127.0.0.1/a.wvp"))
    assert "s3cr3t" not in str(caught.value)
