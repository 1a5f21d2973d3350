"""Several NetCDF files as one series, at once or by appending."""

import numpy as np
import pytest
import xarray as xr
from netcdf_files import make, opened, waves
from programs import info, snapshot, wavepatch


def part(path, times, units="days since 2000-01-01", calendar="standard", **changes):
    clock = {"units": units, "calendar": calendar, "bounds": "time_bnds"}
    variables = {
        "time": ("time", times, clock),
        "time_bnds": ("time nv", np.add.outer(times, [0, 1])),
        "x": ("x", np.arange(4.0)),
        "v": ("time y x", waves(len(times), 3, 4) + times[0], {"units": "K"}),
    }
    kept = {name: value for name, value in (variables | changes).items() if value}
    return make(path, attributes={"history": path}, **kept)


def joined(*paths):
    return xr.concat([opened(path) for path in paths], "time", data_vars="minimal")


def back(*paths, **how):
    wavepatch("convert", *paths, "a.wvp", **how)
    return extracted()


def extracted():
    wavepatch("extract", "a.wvp", "out.nc")
    return opened("out.nc")


@pytest.mark.parametrize("ranks", [None, 3])
def test_files_are_ordered_by_time_whatever_their_units(ranks):
    first = part("b.nc", [0, 1], "days since 2000-02-28")
    second = part("c.nc", [0, 6], "hours since 2000-03-01 12:00:00")
    third = part("a.nc", [30], "minutes since 2000-03-02T01:00:00+01:00")
    xr.testing.assert_identical(
        back(third, second, first, ranks=ranks), joined(first, second, third)
    )
    steps = info("a.wvp")["steps"]
    assert [one["step"] for one in steps] == [0, 1, 2, 3, 4]
    assert [one["time"] / 60 for one in steps] == [0, 24, 60, 66, 72.5]
    assert steps[4]["attributes"] == {"history": "a.nc"}


@pytest.mark.parametrize("calendar", ["360_day", "noleap", "all_leap", "julian", "standard"])
def test_origins_are_counted_in_the_calendar(calendar):
    first = part("a.nc", [0.5], "days since 1499-02-03", calendar)
    second = part("b.nc", [1.25], "days since 1604-3-1", calendar)
    xr.testing.assert_identical(back(second, first), joined(first, second))


def test_files_that_differ_in_packing_come_back_unpacked():
    def packed(path, time, scale):
        packing = {"scale_factor": scale, "add_offset": 1 / scale, "_FillValue": 50}
        return part(path, [time], v=("time y x", waves(1, 3, 4, dtype="i2"), packing))

    paths = packed("a.nc", 0, 0.25), packed("b.nc", 1, 0.5)
    assert joined(*paths).v.isnull().any()
    xr.testing.assert_identical(back(*paths), joined(*paths))
    assert "scale_factor" not in opened("out.nc").v.encoding


def test_appended_steps_follow_the_last_and_take_its_units():
    first, second = part("a.nc", [0, 1, 2]), part("b.nc", [12, 36], "hours since 2000-01-04")
    wavepatch("convert", first, "a.wvp", "--steps", "0:1")
    wavepatch("convert", first, "a.wvp", "--step", 2, "--append")
    wavepatch("convert", second, "a.wvp", "--append")
    steps = info("a.wvp")["steps"]
    assert [(one["step"], one["time"]) for one in steps] == [*enumerate([0, 1, 2, 3.5, 4.5])]
    xr.testing.assert_equal(extracted().v, joined(first, second).v)


@pytest.mark.parametrize("appends", [False, True])
def test_files_without_a_dimension_of_time_are_a_step_each(appends):
    paths = [
        make(
            f"{day}.nc",
            time=("", 0, {"units": f"days since 2000-01-0{day}"}),
            x=("x", np.arange(4.0)),
            v=("y x", waves(3, 4) + day, {"coordinates": "time"}),
        )
        for day in (1, 2, 5)
    ]
    for inputs in [[path] for path in paths] if appends else [paths[::-1]]:
        wavepatch("convert", *inputs, "a.wvp", "--append")
    xr.testing.assert_identical(extracted(), xr.concat(map(opened, paths), "time"))


def test_an_array_without_time_that_differs_between_files_gets_one():
    paths = [
        part(f"{n}.nc", [n], ice=("y x", waves(3, 4) + n), land=("y x", waves(3, 4)))
        for n in (0, 1)
    ]
    both = back(*paths)
    assert both.land.dims == ("y", "x")
    np.testing.assert_array_equal(both.ice, [waves(3, 4), waves(3, 4) + 1])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"times": [1, 2]}, "the times of 'a.nc' and 'b.nc' overlap"),
        ({"x": ("x", np.arange(4.0) + 1)}, "'x': it is a coordinate, and its values differ"),
        ({"v": None}, "only one has 'v'"),
        ({"v": ("time y x", waves(1, 5, 4))}, "'(time, y=3, x=4)' and '(time, y=5, x=4)'"),
        ({"v": ("time y x", waves(1, 3, 4), {"units": "C"})}, "its units are 'K' and 'C'"),
        ({"calendar": "noleap"}, "its calendars are 'standard' and 'noleap'"),
        ({"units": "months since 2000-01-01"}, "cannot be converted"),
    ],
)
def test_files_that_do_not_fit_together_are_refused(changes, cause):
    paths = part("a.nc", [0, 1]), part("b.nc", **{"times": [5]} | changes)
    before = snapshot()
    assert cause in wavepatch("convert", *paths, "a.wvp", status=1).stderr
    assert snapshot() == before


def test_series_of_a_few_numbers_are_one_step_unless_they_are_joined():
    paths = [part(f"{n}.nc", [n, n + 1], v=("time x", waves(2, 4) + n)) for n in (0, 2)]
    xr.testing.assert_identical(back(paths[0]), opened(paths[0]))
    assert len(info("a.wvp")["steps"]) == 1
    said = wavepatch("convert", paths[1], "a.wvp", "--append", status=1).stderr
    assert "convert all the files at once" in said
    wavepatch("convert", *paths, "both.nc")
    xr.testing.assert_identical(opened("both.nc"), joined(*paths))
