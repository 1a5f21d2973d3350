"""xarray's Datasets that are added to a dataset go on from its steps."""

import numpy as np
import pytest
import wavepatch
import xarray
from xarray.testing import assert_equal, assert_identical

RANDOM = np.random.default_rng(3)
DIMENSIONS = "time", "y", "x"


def series(times, units="K", **others):
    values = RANDOM.random((len(times), 4, 5))
    return xarray.Dataset({"T": (DIMENSIONS, values, {"units": units}), **others}, {"time": times})


def month(number):
    """A file as xarray saves it, whose times count from its own first day."""
    days = np.datetime64(f"2001-0{number}-01", "ns") + np.arange(3) * np.timedelta64(1, "D")
    bounds = ("time", "nv"), np.stack([days, days + np.timedelta64(1, "D")], 1)
    data = series(days, time_bnds=bounds).assign_attrs(month=number)
    data.time.attrs["bounds"] = "time_bnds"
    data.time.encoding["units"] = f"days since 2001-0{number}-01"
    data.to_netcdf(f"{number}.nc")
    return f"{number}.nc"


def append(data, **options):
    wavepatch.write("run.wvp", data, mode="append", sync=False, **options)
    return wavepatch.open("run.wvp")


def counted(times, units, **attributes):
    data = series(times)
    data.time.attrs = {"units": units, **attributes}
    return data


@pytest.mark.parametrize("call", ["function", "write", "write_async"])
@pytest.mark.parametrize("decode_times", [True, False])
def test_times_get_the_units_of_the_dataset(call, decode_times):
    files = [month(number) for number in (1, 2, 3)]
    parts = [xarray.load_dataset(file, decode_times=decode_times) for file in files]
    if call == "function":
        for part in parts:
            append(part)
    else:
        with wavepatch.Writer("run.wvp", sync=False) as writer:
            for part in parts:
                getattr(writer, call)(part.isel(time=[0]))
                getattr(writer, call)(part.isel(time=[1, 2]))
    days = [0, 1, 2, 31, 32, 33, 59, 60, 61]
    assert wavepatch.open("run.wvp").times.tolist() == days
    assert xarray.open_dataset("run.wvp", decode_times=False).time.values.tolist() == days
    whole = xarray.concat(map(xarray.load_dataset, files), "time")
    assert_equal(xarray.open_dataset("run.wvp"), whole)


def test_the_attributes_of_the_dataset_stay():
    for number in 1, 2:
        dataset = append(xarray.load_dataset(month(number)))
    assert dataset.attributes["month"] == xarray.open_dataset("run.wvp").month == 1
    assert dataset[-1].attributes["month"] == 2


def test_times_between_whole_units_become_floats():
    append(counted([0, 1], "days since 2001-01-01"))
    later = counted([6, 24], "hours since 2001-01-02", calendar="proleptic_gregorian")
    assert append(later).times.tolist() == [0, 1, 1.25, 2]
    assert xarray.open_dataset("run.wvp").time.dt.hour.values.tolist() == [0, 0, 6, 0]


def test_durations_get_the_units_of_the_dataset():
    parts = [series(np.array(times, "m8[ms]").astype("m8[ns]")) for times in ([0, 1000], [1500])]
    append(parts[0])
    assert append(parts[1]).times.tolist() == [0, 1, 1.5]
    assert_equal(xarray.open_dataset("run.wvp"), xarray.concat(parts, "time"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (counted([0, 5], "days since 2001-01-02"), "step 1 already has the time 1 days since"),
        (counted([7], "days since 2001-01-01", calendar="noleap"), "its calendar is 'noleap'"),
        (counted([7], "months since 2001-01-01"), "'time' cannot be appended"),
        (series([7]), "'time' has the units '', but 'days since"),
        (
            series([7], "degC").assign_coords(time=counted([7], "days since 2001-01-01").time),
            "'T' has the units 'degC', but 'K'",
        ),
    ],
)
def test_steps_that_do_not_go_on_are_refused(data, message):
    append(counted([0, 1], "days since 2001-01-01"))
    with pytest.raises(wavepatch.InvalidArgumentError, match=message):
        append(data)
    assert len(wavepatch.open("run.wvp")) == 2


@pytest.mark.parametrize("repeat", ["replace", "rewind"])
def test_repeat_lets_new_steps_take_the_place_of_those_at_their_times(repeat):
    first, second = series([0.0, 1, 2]), series([1.0, 2, 3])
    append(first)
    assert append(second, repeat=repeat).numbers.tolist() == [0, 1, 2, 3]
    whole = xarray.concat([first.isel(time=[0]), second], "time")
    assert_identical(xarray.open_dataset("run.wvp"), whole)


def test_steps_in_other_units_are_not_stacked():
    for time, units in enumerate(["K", "degC"]):
        wavepatch.write("part.wvp", series([time], units), mode="overwrite")
        append(wavepatch.open("part.wvp"))
    with pytest.raises(ValueError, match=r"'T' changes its units from 'K' to 'degC'.*steps="):
        xarray.open_dataset("run.wvp")
    assert xarray.open_dataset("run.wvp", steps=[1])["T"].units == "degC"


@pytest.mark.parametrize("is_block", [False, True])
def test_a_field_without_time_that_keeps_only_its_range_and_size_has_changed(is_block):
    masks = np.array([np.roll(np.eye(4, 5), shift, 1) for shift in (0, 0, 1)])
    lon, lat = np.meshgrid(np.arange(5.0), np.arange(4.0))
    places = {"lon": (("y", "x"), lon), "lat": (("y", "x"), lat)} if is_block else {}
    for time, mask in enumerate(masks):
        append(series([time], land=(("y", "x"), mask)).assign_coords(places), codec="none")
    assert np.array_equal(xarray.open_dataset("run.wvp").land, masks)
    assert xarray.open_dataset("run.wvp", steps=[0, 1]).land.dims == ("y", "x")
