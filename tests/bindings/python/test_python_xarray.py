import pickle
from pathlib import Path

import numpy as np
import pytest
import wavepatch
import xarray
from wavepatch import OutputField, OutputGrid

T = np.random.default_rng(4).random((3, 9, 10, 12), np.float32)
WIND = np.stack([T, -T], -1)[:, 1:, 1:, 1:]


@pytest.fixture
def series():
    with wavepatch.Writer("run.wvp", patch=4, sync=False, attributes={"code": "heat"}) as writer:
        for i in range(3):
            fields = {
                "T": OutputField(T[i], attributes={"units": "K"}),
                "wind": OutputField(WIND[i], centering="cell"),
            }
            writer.write(fields, step=10 * i, time=i / 2, origin=(5, 0, 0), spacing=(1, 2, 3))


@pytest.mark.filterwarnings("error:.*wavepatch")
def test_a_dataset_has_time_and_coordinates(series):
    data = xarray.open_dataset("run.wvp")
    assert (data.attrs, data["T"].attrs) == ({"code": "heat"}, {"units": "K"})
    assert data["T"].dims == ("time", "z", "y", "x")
    assert data.wind.dims == ("time", "z_cell", "y_cell", "x_cell", "component")
    assert data.step.values.tolist() == [0, 10, 20]
    assert data["T"].sel(time=0.5, z=6, y=8, x=6).item() == T[1, 2, 4, 1]
    assert data.wind.sel(time=1, z_cell=1.5, y_cell=3, x_cell=7.5)[1].item() == WIND[2, 0, 1, 2, 1]
    assert np.array_equal(pickle.loads(pickle.dumps(data.copy(deep=True))).wind, WIND)

    coarse = xarray.open_dataset(Path("run.wvp/"), level=1, steps=20, drop_variables="wind")
    xarray.testing.assert_identical(coarse, data[["T"]].isel(time=[2]).thin(x=2, y=2, z=2))


def test_random_selections_equal_those_in_memory(series):
    lazy = xarray.open_dataset("run.wvp", cache=False).wind
    loaded = lazy.compute()
    random = np.random.default_rng(5)
    for _ in range(100):
        chosen = {}
        for axis, size in lazy.sizes.items():
            forms = [
                random.integers(-size, size),
                slice(random.integers(size), None, random.choice([1, 2, -1, 4])),
                random.integers(0, size, 3),
                xarray.DataArray(random.integers(0, size, 4), dims="points"),
            ]
            chosen[axis] = forms[random.integers(4)]
        xarray.testing.assert_identical(lazy.isel(chosen).compute(), loaded.isel(chosen))


def test_no_sample_is_read_before_it_is_needed(series):
    (path,) = Path("run.wvp").glob("steps/*10-*/data-*.bin")
    path.write_bytes(b"")
    data = xarray.open_dataset("run.wvp")
    assert np.array_equal(data["T"][::2], T[::2])
    with pytest.raises(wavepatch.DamagedError):
        data["T"][1].load()


def test_steps_may_differ():
    counts = np.array([[1, -9, 3]], np.int16).repeat(2, 0)
    with wavepatch.Writer("run.wvp") as writer:
        writer.write({"n": OutputField(counts, fill=-9), "once": counts})
        writer.write({"n": OutputField(counts, fill=-9)}, origin=(10, 0))
        writer.write({"n": counts[:, :2]})
    with pytest.raises(ValueError, match="in step 2; choose steps"):
        xarray.open_dataset("run.wvp")
    data = xarray.open_dataset("run.wvp", steps=[0, 1])
    assert np.array_equal(data.n[:, 0], [[1, np.nan, 3]] * 2, equal_nan=True)
    assert np.array_equal(data.once[:, 0, 1], [-9, np.nan], equal_nan=True)
    assert data.x_moving.values.tolist() == [[0, 1, 2], [10, 11, 12]] and "x" not in data.coords
    stored = xarray.open_dataset("run.wvp", steps=[0], mask_and_scale=False).n
    assert (stored.dtype, stored[0, 0, 1], stored.attrs) == (np.int16, -9, {"_FillValue": -9})


def test_what_is_ambiguous_is_named():
    grids = [OutputGrid({"f": T[0]}, name="a"), OutputGrid({"f": T[1], "x": T[1]}, name="b")]
    wavepatch.write("run.wvp", grids)
    with pytest.raises(ValueError, match=r"grids \['a', 'b'\]; choose one"):
        xarray.open_dataset("run.wvp")
    with pytest.raises(KeyError, match="no step has the grid 'c'"):
        xarray.open_dataset("run.wvp", grid="c")
    with pytest.raises(ValueError, match="named like coordinates"):
        xarray.open_dataset("run.wvp", grid="b")
    assert np.array_equal(xarray.open_dataset("run.wvp", grid="b", drop_variables="x").f[0], T[1])
