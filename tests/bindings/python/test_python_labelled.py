"""Any xarray Dataset goes in, and comes back as it was."""

import pickle
import sys
import textwrap
import tracemalloc

import cftime
import dask.array
import numpy as np
import pytest
import wavepatch
import xarray
from pages import blocks
from programs import run
from wavepatch import _encoding, _loading
from xarray.testing import assert_identical

RANDOM = np.random.default_rng(6)
DAYS = np.datetime64("1999-12-15", "ns") + np.arange(4) * np.timedelta64(20, "D")


def climate():
    def noise(*shape):
        return RANDOM.random(shape, np.float32)

    land = noise(6, 8) < 0.3
    data = xarray.Dataset(
        {
            "tas": (("time", "lat", "lon"), np.where(land, np.nan, noise(4, 6, 8)), {"units": "K"}),
            "ua": (("lon", "time", "lev", "lat"), noise(8, 4, 3, 6)),
            "members": (("member", "time", "lev", "lat", "lon"), noise(2, 4, 3, 6, 8)),
            "wave": (("lat", "time", "lon"), noise(6, 4, 8) * 1j),
            "land": (("lat", "lon"), land),
            "mean": ("time", noise(4), {"valid_range": np.array([0, 1], "f4")}),
            "zonal": (("lat", "time"), noise(6, 4)),
            "time_bnds": (("time", "nv"), np.stack([DAYS, DAYS + np.timedelta64(1, "ms")], 1)),
            "lat_bnds": (("lat", "nv"), noise(6, 2)),
            "crs": ((), np.int16(0), {"parallels": [25.0, 60.0], "names": ["a", "b"]}),
            "lag": ("time", np.array([1, 2, "NaT", 4], "m8[h]").astype("m8[ns]")),
            "phase": ("time", ["spin", "up", "", "größer"]),
            "code": ("member", np.array([b"abc", b"d"])),
            "empty": (("time", "none"), np.empty((4, 0))),
        },
        {
            "time": ("time", DAYS, {"bounds": "time_bnds"}),
            "lat": ("lat", np.linspace(60, -60, 6, dtype="f4"), {"bounds": "lat_bnds"}),
            "lon": [0, 45, 90, 135, 180, -135, -90, -45],
            "lev": [1000, 850, 10],
            "member": ["r1", "r2"],
            "height": 2.0,
            "band": ("unused", [1, 2]),
        },
        {"title": "heat", "version": np.float32(0.1), "sources": ["sea", "air"]},
    )
    data.tas.encoding["_FillValue"] = 1e20
    return data


def there_and_back(data, path="run.wvp", **options):
    wavepatch.write(path, data, mode="overwrite", sync=False, **options)
    return xarray.open_dataset(path)


@pytest.mark.parametrize("chunks", [None, {"time": 3, "lat": 4}])
def test_a_dataset_comes_back_identical(chunks):
    data = climate()
    back = there_and_back(data.chunk(chunks) if chunks else data)
    assert_identical(back, data)
    assert all(back[n].dtype == v.dtype for n, v in data.variables.items() if v.dtype.kind != "U")
    assert type(back.attrs["version"]) is np.float32
    assert_identical(pickle.loads(pickle.dumps(xarray.open_dataset("run.wvp", chunks={}))), data)
    wavepatch.write("copy.wvp", wavepatch.open("run.wvp"))
    assert_identical(xarray.open_dataset("copy.wvp"), data)
    step = wavepatch.open("run.wvp")[1]
    assert np.array_equal(step["ua"], data.ua[:, 1].transpose("lev", "lat", "lon"))
    assert (step["ua"].dimensions, step["tas"].fill) == (("lev", "lat", "lon"), np.float32(1e20))
    assert step.time == 946944000 and step["tas"].coordinates["y"][0] == 60


def test_selections_levels_and_parts():
    data = climate()
    there_and_back(data)
    for chosen in {"time": [3, 0], "lat": slice(None, None, -2)}, {"time": 1, "lon": [7, 7, 1]}:
        assert_identical(xarray.open_dataset("run.wvp").isel(chosen), data.isel(chosen))
    assert_identical(xarray.open_dataset("run.wvp", level=1), data.thin(lat=2, lon=2, lev=2))
    part = xarray.open_dataset("run.wvp", steps=[1, 3], drop_variables="ua")
    assert_identical(part, data.isel(time=[1, 3]).drop_vars("ua"))
    assert "ua" not in xarray.open_dataset("run.wvp", grid="lat,lon")
    assert xarray.open_dataset("run.wvp", decode_cf=False).tas.max() == np.float32(1e20)
    for given in (
        data.isel(time=0),
        data.isel(time=[]),
        data[["mean", "zonal"]],
        data.mean("lon", keep_attrs=True).ua.to_dataset(),
    ):
        assert_identical(there_and_back(given), given)


def test_a_tolerance_leaves_coordinates_and_survives_a_round_trip():
    data = climate()
    back = there_and_back(data, tolerance=0.01)
    assert back.tas.groupby("time.month").mean().month.values.tolist() == [1, 2, 12]
    for name in "tas", "ua", "members", "wave":
        assert 0 < abs(back[name] - data[name]).max() <= 0.01
    exact = ["land", "mean", "zonal", "time_bnds", "lat_bnds"]
    assert_identical(back[exact], data[exact])
    for given in (
        back.isel(time=[1, 2], lat=slice(2)),
        {"tas": wavepatch.OutputField(back.tas.drop_vars("lon"))},
    ):
        there_and_back(given, "copy.wvp", tolerance=0.5)
        assert wavepatch.open("copy.wvp")[0]["tas"].tolerance == (0.51,)
    later = back.tas.assign_coords(time=DAYS + np.timedelta64(1, "D"))
    for given in 2 * back.tas, back.tas.mean("time"), xarray.concat([back.tas, later], "time"):
        with pytest.raises(ValueError, match=r"'tas'.*give inherited_error"):
            there_and_back(given, "copy.wvp")
        there_and_back(given, "copy.wvp", inherited_error=0.02)
        assert wavepatch.open("copy.wvp")[0]["tas"].tolerance == (0.02,)


def test_a_list_that_was_computed_from_lossy_data_takes_the_inherited_error():
    means = there_and_back(climate(), tolerance=0.01).tas.mean(["lat", "lon"])
    there_and_back(means, "means.wvp", inherited_error=0.01)
    found = wavepatch.open("means.wvp")[0].variables
    assert (found["tas"].tolerance, found["height"].tolerance) == ((0.01,), (0,))


def test_the_example_of_the_reference():
    climate()[["tas", "ua"]].to_netcdf("year.nc")
    found = {"xarray": xarray, "wavepatch": wavepatch}
    exec(blocks("python-reference", "python")[1], found)
    assert found["monthly"].sizes["month"] == 3 and found["error"].ua <= 1e-3


def test_writing_over_the_source_keeps_the_rest():
    data = climate()
    wavepatch.write("run.wvp", there_and_back(data)[["tas"]], mode="append", repeat="replace")
    assert_identical(xarray.open_dataset("run.wvp"), data)


@pytest.mark.parametrize("calendar", ["360_day", "noleap", "julian"])
def test_calendars(calendar):
    times = cftime.num2date([0, 59.25, 400], "days since 0001-01-01", calendar)
    data = xarray.Dataset({"T": (("time", "y", "x"), RANDOM.random((3, 2, 2)))}, {"time": times})
    back = there_and_back(data)
    assert_identical(back, data)
    assert back.time.dt.calendar == calendar


def test_large_arrays_of_times_are_not_loaded_to_find_their_units(monkeypatch):
    monkeypatch.setattr(_encoding, "_MOST_DATES", 10)
    lags = RANDOM.integers(0, 10**15, (4, 3, 5)).astype("m8[ns]")
    lags[0, 0, 0] = "NaT"
    dimensions = "time", "y", "x"
    data = xarray.Dataset({"lag": (dimensions, lags), "when": (dimensions, DAYS[0] + lags)})
    assert_identical(there_and_back(data.chunk(time=1), tolerance=1), data)


def packed(values, scale, first_day):
    data = xarray.Dataset({"sst": (("time", "y", "x"), values)}, {"time": DAYS[first_day:][:2]})
    encoding = {"dtype": "i2", "scale_factor": np.float32(scale), "_FillValue": -1}
    units = {"units": f"hours since 200{first_day}-01-01"}
    data.to_netcdf(f"{first_day}.nc", encoding={"sst": encoding, "time": units})
    return xarray.load_dataset(f"{first_day}.nc")


def test_packing_and_units_may_differ_between_steps():
    values = np.where(RANDOM.random((4, 3, 5)) < 0.2, np.nan, RANDOM.random((4, 3, 5)))
    parts = [packed(values[:2], 0.01, 0), packed(values[2:], 0.001, 2)]
    parts[1].sst.values[1] += np.float32(1 / 3)
    for part in parts:
        wavepatch.write("run.wvp", part, mode="append")
    steps = wavepatch.open("run.wvp")
    assert [step["sst"].dtype for step in steps] == ["i2", "i2", "i2", "f4"]
    back, whole = xarray.open_dataset("run.wvp"), xarray.concat(parts, "time")
    assert_identical(back.isel(time=[3, 0, 2], x=1), whole.isel(time=[3, 0, 2], x=1))
    assert_identical(back, whole)
    for day in 0, 2:
        wavepatch.write(f"{day}.wvp", parts[day // 2])
        wavepatch.write("copied.wvp", wavepatch.open(f"{day}.wvp"), mode="append")
    assert_identical(xarray.open_dataset("copied.wvp").time, whole.time)
    for option in "mask_and_scale", "decode_times":
        with pytest.raises(ValueError, match="leave decoding on"):
            xarray.open_dataset("copied.wvp", **{option: False})
    lossy = there_and_back(parts[0], tolerance=0.1)
    assert abs(lossy.sst - parts[0].sst).max() <= 0.1
    assert wavepatch.open("run.wvp")[0]["sst"].tolerance == (0.1,)


def test_datasets_that_were_written_one_by_one_are_joined():
    data = climate()[["tas", "mean", "lat_bnds"]]
    with wavepatch.Writer("single.wvp", sync=False) as writer:
        for time in range(4):
            writer.write(data.isel(time=time))
    assert_identical(xarray.open_dataset("single.wvp"), data)
    for half in slice(2), slice(2, 4):
        wavepatch.write("series.wvp", data[["mean"]].isel(time=half), mode="append")
        changed = data.isel(time=half).assign(order=("n", [half.stop, 6 - half.stop]))
        wavepatch.write("changed.wvp", changed, mode="append")
    assert_identical(xarray.open_dataset("series.wvp"), data[["mean"]])
    assert xarray.open_dataset("changed.wvp").order[:, 0].values.tolist() == [2, 2, 4, 4]
    moved = data.assign_coords(lat=data.lat + 1, time=DAYS + np.timedelta64(100, "D"))
    wavepatch.write("changed.wvp", moved, mode="append")
    with pytest.raises(ValueError, match="'lat' changes between steps"):
        xarray.open_dataset("changed.wvp")


def test_snapshots_without_a_time_get_those_of_their_steps():
    masks = np.array([np.roll(np.eye(2, dtype="u1"), shift, 0) for shift in range(3)])
    with wavepatch.Writer("run.wvp", sync=False) as writer:
        for i, mask in enumerate(masks):
            snapshot = xarray.DataArray(mask, dims=("y", "x"), name="mask")
            writer.write(snapshot, time=i / 2, variables={"energy": i})
    data = xarray.open_dataset("run.wvp")
    assert np.array_equal(data["mask"], masks) and data.energy.sel(time=0.5) == 1


def test_missing_values_that_were_not_decoded_stay_exact():
    values = np.where(RANDOM.random((9, 9)) < 0.3, -99.9, RANDOM.random((9, 9)) * 500 - 250)
    values[0, 0] = 7
    data = xarray.Dataset(
        {
            "one": (("y", "x"), values, {"missing_value": -99.9}),
            "two": (("y", "x"), values, {"missing_value": -99.9, "_FillValue": 7}),
        }
    )
    wavepatch.write("run.wvp", data, tolerance=1)
    for field in wavepatch.open("run.wvp")[0].values():
        assert np.array_equal(field[...] == -99.9, values == -99.9)


@pytest.mark.parametrize("limits", [{"valid_range": [-1, 1]}, {"valid_min": -1}, {"valid_max": 1}])
def test_a_tolerance_makes_no_sample_valid_or_invalid(limits):
    values = RANDOM.random((2, 20, 20)) * 2.1 - 1.05
    values[1] /= 2
    arrays = {"field": (("time", "y", "x"), values), "list": (("time", "n"), values.reshape(2, -1))}
    data = xarray.Dataset({name: (*array, limits) for name, array in arrays.items()})
    assert_identical(there_and_back(data, tolerance=0.1).isel(time=0), data.isel(time=0))
    for name in arrays:
        assert [step[name].tolerance for step in wavepatch.open("run.wvp")] == [(0,), (0.1,)]


def test_a_tolerance_reaches_long_lists_that_are_no_coordinates():
    data = xarray.Dataset(
        {
            "long": ("ncol", RANDOM.random(256)),
            "short": ("lev", RANDOM.random(255)),
        },
        {"lat": ("ncol", RANDOM.random(256))},
    )
    there_and_back(data, tolerance=0.1)
    wavepatch.write("plain.wvp", {name: data[name].values for name in data}, tolerance=0.1)
    for path in "run.wvp", "plain.wvp":
        variables = wavepatch.open(path)[0].variables
        assert [name for name, one in variables.items() if any(one.tolerance)] == ["long"]


FILES = ["bcsd_obs_1999", "coads_sst", "lcc_km", "oisst_packed", "wrf"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FILES)
def test_real_files(public_data, name):
    path = public_data / "imports" / f"{name}.nc"
    # The times of COADS count from the year 0, which its calendar lacks.
    options = {"decode_times": False} if name == "coads_sst" else {}
    original = xarray.open_dataset(path, **options)
    wavepatch.write("decoded.wvp", original, sync=False)
    wavepatch.write(
        "raw.wvp",
        xarray.open_dataset(path, decode_cf=False).drop_vars("Times", errors="ignore"),
        sync=False,
    )
    run("wavepatch", "convert", path, "converted.wvp")
    for written in "decoded.wvp", "converted.wvp":
        back = xarray.open_dataset(written, **options)
        assert_identical(back, original)
        assert all(back[key].dtype == one.dtype for key, one in original.variables.items())
    assert_identical(
        xarray.open_dataset("raw.wvp", **options), original.drop_vars("Times", errors="ignore")
    )
    wavepatch.write("lossy.wvp", original, relative_tolerance=1e-3, sync=False)
    lossy = xarray.open_dataset("lossy.wvp", **options)
    assert_identical(lossy.coords.to_dataset(), original.coords.to_dataset())
    for key, one in original.data_vars.items():
        if one.dtype.kind == "f":
            assert not abs(lossy[key] - one).max() > 1.001e-3 * (one.max() - one.min())
            assert lossy[key].isnull().equals(one.isnull())
    if name == "wrf":
        block = wavepatch.open("decoded.wvp")[2].curvilinear["south_north,west_east"][""]
        assert np.array_equal(block["position"][..., 0], original.XLONG[2])
        for written in "decoded.wvp", "converted.wvp":
            axes = {axis: 2 for axis in original.dims if axis != "Time"}
            assert_identical(xarray.open_dataset(written, level=1), original.thin(axes))


@pytest.fixture
def little_memory(monkeypatch, tmp_path):
    monkeypatch.setattr(_loading, "BATCH_BYTES", 1 << 16)
    monkeypatch.setattr(_loading, "MEMORY_BYTES", 1 << 18)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with dask.config.set(scheduler="synchronous"):
        yield
    assert not any(scratch.iterdir())


@pytest.mark.parametrize(
    ("shape", "chunks", "is_anomaly"),
    [
        ((16, 256, 256), (2, 256, 256), False),
        ((16, 256, 256), (16, 100, 64), False),
        ((1, 100, 100, 100), (1, 30, 50, 50), False),
        ((16, 256, 256), (1, 256, 256), True),
    ],
)
def test_each_chunk_is_computed_once_and_few_are_held(little_memory, shape, chunks, is_anomaly):
    values, computed = RANDOM.random(shape), []

    def load(block, block_id=None):
        computed.append(block_id)
        return block + 0

    chunked = dask.array.from_array(values, chunks, name=False)
    array = xarray.DataArray(
        chunked.map_blocks(load, meta=values[:0]), dims=["time", *"zyx"[1 - len(shape) :]]
    )
    data = xarray.Dataset({"T": array - array.mean("time") if is_anomaly else array})
    tracemalloc.start()
    wavepatch.write("run.wvp", data, sync=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(computed) == len(set(computed)) == chunked.npartitions
    # dask itself holds all chunks until it has their mean.
    assert is_anomaly or peak < values.nbytes / 2
    assert_identical(xarray.open_dataset("run.wvp"), data)


def test_all_kinds_of_arrays_pass_through_scratch_files(little_memory, monkeypatch):
    monkeypatch.setattr(_loading, "BATCH_BYTES", 200)
    monkeypatch.setattr(_loading, "MEMORY_BYTES", 0)
    data = climate().drop_vars(["wave", "empty"])
    data["wind"] = xarray.concat([data.ua, 1j * data.ua], "component")
    assert_identical(there_and_back(data.chunk(lat=4, lon=3, lev=2, time=3)), data)
    data.drop_vars("wind").to_netcdf("in.nc")
    with xarray.open_dataset("in.nc") as lazy:
        assert_identical(there_and_back(lazy), xarray.load_dataset("in.nc"))
        assert not lazy.ua.variable._in_memory


@pytest.mark.parametrize("tolerance", [None, 2])
def test_the_result_does_not_depend_on_the_memory(little_memory, monkeypatch, tolerance):
    def noise(*shape):
        return np.where(RANDOM.random(shape) < 0.1, np.nan, RANDOM.integers(0, 50, shape))

    plane = ("time", "j", "i"), noise(2, 6, 8)
    data = xarray.Dataset(
        {
            "count": plane,
            "packed": plane,
            "filled": (("time", "lev", "j", "i"), noise(2, 3, 6, 8)),
            "wind": (("component", "time", "j", "i"), noise(2, 2, 6, 8)),
        },
        {name: (("j", "i"), RANDOM.random((6, 8))) for name in ("lon", "lat")},
    )
    encoding = {
        "count": {"dtype": "i4", "_FillValue": -1},
        "packed": {"dtype": "i2", "scale_factor": 0.5, "_FillValue": -1},
        "filled": {"_FillValue": 1e20},
    }
    data.to_netcdf("in.nc", encoding=encoding)

    def stored(chunks):
        back = there_and_back(xarray.open_dataset("in.nc", chunks=chunks), tolerance=tolerance)
        step = wavepatch.open("run.wvp")[1]
        fields = [one for mesh in step.curvilinear.values() for one in mesh[""].values()]
        assert not step.grids and step.curvilinear["j,i"][""]["count"].dtype == "i4"
        return back.load(), [
            (f.name, f.dtype, f.fill, f.tolerance, f[...].tobytes()) for f in fields
        ]

    held, fields = stored(None)
    monkeypatch.setattr(_loading, "BATCH_BYTES", 200)
    monkeypatch.setattr(_loading, "MEMORY_BYTES", 0)
    for chunks in None, {"j": 2, "i": 3, "component": 1}:
        spilled, spilled_fields = stored(chunks)
        assert_identical(spilled, held)
        assert spilled_fields == fields


def test_ranks_share_a_dataset():
    data = climate().drop_vars(["wave", "empty"])
    data["rain"] = xarray.zeros_like(data.tas).assign_attrs(valid_max=1.0)
    data.rain[:, -1] = 2 + RANDOM.random((4, 8))
    data.to_netcdf("in.nc")
    script = """
        import wavepatch, wavepatch._loading, xarray
        from mpi4py import MPI

        wavepatch.write("held.wvp", xarray.open_dataset("in.nc"), comm=MPI.COMM_WORLD)
        rain = xarray.open_dataset("in.nc")[["rain"]]
        wavepatch.write("rain.wvp", rain, comm=MPI.COMM_WORLD, tolerance=0.5)
        wavepatch._loading.MEMORY_BYTES, wavepatch._loading.BATCH_BYTES = 0, 200
        wavepatch.write("spilled.wvp", xarray.open_dataset("in.nc"), comm=MPI.COMM_WORLD)
    """
    run(sys.executable, "-m", "mpi4py", "-c", textwrap.dedent(script), ranks=2)
    # Only the last rank has the samples outside the valid range.
    assert np.array_equal(xarray.open_dataset("rain.wvp").rain, data.rain)
    for path in "held.wvp", "spilled.wvp":
        assert_identical(xarray.open_dataset(path), xarray.load_dataset("in.nc"))
