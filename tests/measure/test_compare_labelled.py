"""compare on NetCDF and xarray goes by what the labels say: instants, coordinates and markers."""

import h5py
import netCDF4
import numpy as np
import pytest
import wavepatch
import xarray
from measuring import agreement, disagreement, swept, waves
from programs import run

SPACE = "lat", "lon"


def command(*arguments, **options):
    return run("wavepatch", *arguments, **options)


def month(number, year=2020):
    """xarray counts its times in days since its own first day."""
    days = (np.datetime64(f"{year}-{number:02}-01") + np.arange(4)).astype("M8[ns]")
    data = xarray.Dataset(
        {
            "T": (("time", *SPACE), waves(4, 6, 9, seed=number)),
            "p": (("time", *SPACE), waves(4, 6, 9)),
            "time_bnds": (("time", "nv"), np.stack([days, days + np.timedelta64(1, "D")], -1)),
        },
        {"time": days, "lat": np.arange(6.0), "lon": np.arange(9.0), "height": 2.0},
    )
    data.time.attrs["bounds"] = "time_bnds"
    data.time.encoding["units"] = f"days since {year}-{number:02}-01"
    return data


def months(*numbers):
    for number in numbers:
        month(number).to_netcdf(f"{number}.nc")
    return [f"{number}.nc" for number in numbers]


def timed(name, times=(1000.0, 1001.0), **attributes):
    field = ("time", *SPACE), waves(2, 4, 4)
    xarray.Dataset({"T": field}, {"time": ("time", [*times], attributes)}).to_netcdf(name)
    return name


def plane(name, values, dimensions=SPACE, **attributes):
    xarray.Dataset({"T": (dimensions, values, attributes)}).to_netcdf(name)
    return name


def test_a_chosen_field_has_its_coordinates():
    command("convert", *months(1), "run.wvp")
    said = command("compare", "1.nc", "run.wvp", "--field", "T").stdout
    assert "1 field and 5 coordinates in 4 steps" in said
    data = month(1)
    others = {
        "time is 0 in": month(1, 2021),
        "height is 10 in": data.assign_coords(height=10.0),
        "time_bnds[0] is": data.assign(time_bnds=data.time_bnds + np.timedelta64(1, "D")),
        "has variable 'height'": data.drop_vars("height"),
    }
    for i, (text, other) in enumerate(others.items()):
        other.to_netcdf(f"other{i}.nc")
        found = disagreement(f"other{i}.nc", "run.wvp", "--field", "T")
        assert text in found
    data.assign(p=data.p + 1).to_netcdf("pressure.nc")
    agreement("pressure.nc", "run.wvp", "--field", "T")


@pytest.mark.parametrize("options", [(), ("--field", "T")])
def test_calendars_and_zones(options):
    units = "days since 2000-01-01"
    plain = timed("plain.nc", units=units)
    agreement(plain, timed("same.nc", units=units, calendar="proleptic_gregorian"), *options)
    even = timed("even.nc", units=units, calendar="360_day")
    assert "calendar 'standard' in" in disagreement(plain, even, *options)
    assert "has the units" in disagreement(plain, timed("bare.nc"), *options)
    east = timed("east.nc", units=units + " 00:00:00 +06:00")
    disagreement(east, timed("west.nc", units=units + " 00:00:00 -06:00"), *options)
    agreement(east, timed("utc.nc", (23994, 24018), units="hours since 2000-1-1"), *options)
    # The two Gregorian calendars part before 1582.
    early = [
        timed(f"{name}.nc", units="days since 1-1-1", calendar=name)
        for name in ("standard", "proleptic_gregorian")
    ]
    disagreement(*early, *options)


def test_only_rounding_is_allowed_between_units():
    hours = timed("hours.nc", (1051897, 1051898), units="hours since 1900-01-01")
    days = np.float32([1 / 24, 2 / 24])
    agreement(hours, timed("days.nc", days, units="days since 2020-01-01"))
    disagreement(hours, timed("late.nc", days, units="days since 2020-01-01 00:00:01"))


def test_durations_in_other_units():
    hours = timed("hours.nc", (6, 12), units="hours")
    agreement(hours, timed("seconds.nc", (21600, 43200), units="seconds"))
    disagreement(hours, timed("minutes.nc", (6, 12), units="minutes"))
    disagreement(hours, timed("dates.nc", (6, 12), units="hours since 1970-01-01"))


def test_steps_are_paired_as_instants():
    names = months(1, 2, 3)
    command("convert", *names, "run.wvp", "--tolerance", 0.01)
    assert agreement("2.nc", "run.wvp", "--steps", "4:7")["steps"] == 4
    assert "(steps 0, 1, 2, 3, 8, 9" in disagreement("2.nc", "run.wvp")
    command("extract", "run.wvp", "some.nc", "--steps", "1::3")
    assert "4 steps" in command("compare", *names, "some.nc", "--steps", "1::3").stdout
    command("compare", *names, "some.nc", "--steps", "2::3", status=1)
    command("remove", "run.wvp", "--steps", "0:3")
    command("compare", "2.nc", "3.nc", "run.wvp")
    said = command("compare", *names, "run.wvp", status=1).stdout
    assert "lacks steps" in said
    assert "beyond" not in said
    month(2).to_netcdf("hours.nc", encoding={"time": {"units": "hours since 1900-01-01"}})
    agreement("hours.nc", "2.nc")
    assert wavepatch.compare(month(3), "run.wvp", steps=range(8, 12))


def test_a_strided_copy_without_times():
    data = xarray.Dataset({"T": (("time", *SPACE), waves(7, 4, 4))})
    data.to_netcdf("all.nc")
    data.isel(time=slice(None, None, 3)).to_netcdf("some.nc")
    assert agreement("all.nc", "some.nc", "--steps", "::3")["steps"] == 3
    disagreement("all.nc", "some.nc", "--steps", "1:3")


def test_wrf_through_xarray(public_data):
    path = public_data / "imports/wrf.nc"
    wavepatch.write("run.wvp", xarray.open_dataset(path))
    agreement(path, "run.wvp")
    agreement(path, "run.wvp", "--field", "W")
    moved = xarray.open_dataset(path)
    moved = moved.assign_coords(XLAT=moved.XLAT + 1)
    assert not wavepatch.compare(moved, "run.wvp", fields="W")


def test_axes_go_by_their_names():
    square = waves(8, 8)
    plain = plane("plain.nc", square)
    assert "T[0, 1] is" in disagreement(plain, plane("bytes.nc", square, SPACE[::-1]))
    agreement(plain, plane("turned.nc", square.T, SPACE[::-1]))
    assert "another order" in disagreement(plain, plane("odd.nc", square, ("lon", "q")))
    data = month(1).transpose("time", "lon", "lat", ...)
    wavepatch.write("run.wvp", data, tolerance=0.01)
    data.to_netcdf("own.nc")
    command("extract", "run.wvp", "out.nc", "--steps", ":")
    agreement("own.nc", "run.wvp")
    agreement("out.nc", "run.wvp")
    data.assign_coords(lat=data.lat + 1).to_netcdf("moved.nc")
    assert "lat[0] is" in disagreement("moved.nc", "run.wvp", "--field", "T")


def test_three_axes_in_another_order():
    data = xarray.DataArray(waves(3, 70, 130), dims=("a", "b", "c"), name="T")
    data.to_netcdf("abc.nc")
    data.transpose("b", "c", "a").to_netcdf("bca.nc")
    assert agreement("abc.nc", "bca.nc")["fields"][0]["values"] == data.size


def test_a_marker_that_only_one_side_declares():
    values = waves(8, 8)
    values[2] = -999
    marked = plane("marked.nc", values, _FillValue=np.float32(-999))
    assert "-999 (marked as missing) in" in disagreement(marked, plane("plain.nc", values))
    wavepatch.write("run.wvp", {"T": values})
    assert "8 values missing" in disagreement(marked, "run.wvp")
    np.save("T.npy", values)
    agreement(marked, "T.npy")
    agreement("plain.nc", plane("unused.nc", values, _FillValue=np.float32(7)))


def test_samples_that_cross_the_valid_range():
    values = np.linspace(0, 1, 64, dtype="f4").reshape(8, 8)
    limits = {"valid_range": np.float32([0, 1])}
    original = plane("original.nc", values, **limits)
    bound = {"wavepatch_error_bound": 0.01}
    agreement(original, plane("inside.nc", values * np.float32(0.999), **limits, **bound))
    crossed = plane("crossed.nc", values * np.float32(1.001), **limits, **bound)
    assert "(outside the valid range)" in disagreement(original, crossed)
    disagreement(original, plane("narrow.nc", values, valid_max=np.float32(0.5)))


def test_unpacking_in_a_narrower_type():
    numbers = (waves(3, 40, 50) * 9000).astype("i2")
    with netCDF4.Dataset("packed.nc", "w") as file:
        for name, size in zip(("time", *SPACE), numbers.shape, strict=True):
            file.createDimension(name, size)
        variable = file.createVariable("T", "i2", ("time", *SPACE))
        variable[:] = numbers
        variable.setncatts({"scale_factor": 0.00123456789, "add_offset": 281.23456789})
    command("convert", "packed.nc", "exact.wvp")
    command("convert", "packed.nc", "lossy.wvp", "--tolerance", 0.01)
    scale, offset = np.float32(0.00123456789), np.float32(281.23456789)
    narrow = xarray.Dataset({"T": (("time", *SPACE), numbers * scale + offset)})
    assert "up to rounding" in str(wavepatch.compare(narrow, "exact.wvp"))
    assert not wavepatch.compare(narrow + scale / 4, "exact.wvp")
    for chunks in None, {"time": 1}:
        data = xarray.open_dataset("packed.nc", chunks=chunks)
        wavepatch.write("own.wvp", data, tolerance=1e-3, mode="overwrite")
        for name in "exact.wvp", "lossy.wvp", "own.wvp":
            comparison = wavepatch.compare(data, name)
            assert comparison, comparison


@pytest.mark.parametrize("name", ["office.binary.vtk", "plain.h5"])
def test_coordinates_that_an_export_makes_up(public_data, name):
    path = public_data / "imports" / name
    command("convert", path, "run.wvp")
    command("extract", "run.wvp", "out.nc")
    agreement(path, "out.nc")


def test_an_array_file_has_no_coordinates():
    data = month(1).isel(time=0, drop=True)[["T"]].drop_vars("height")
    data.assign_coords(lat=data.lat + 50).to_netcdf("T.nc")
    np.save("T.npy", data["T"].values)
    assert "Only 'T.nc' has variable 'lat'" in disagreement("T.nc", "T.npy")
    agreement("T.nc", "T.npy", "--field", "T")


def test_a_group_is_its_fields():
    with h5py.File("in.h5", "w") as file:
        for name in "air/T", "air/p", "airy/T":
            file[name] = waves(6, 7)
    command("convert", "in.h5", "run.wvp")
    for group in "air", "/air/":
        for report in (
            agreement("in.h5", "run.wvp", "--field", group),
            swept("in.h5", "--field", group),
            swept("run.wvp", "--field", group),
        ):
            assert {field["name"] for field in report["fields"]} == {"air/T", "air/p"}


def test_sweep_takes_long_lists_and_counts_a_static_field_once():
    xarray.Dataset(
        {
            "ts": (("time", "ncol"), waves(3, 300)),
            "profile": (("time", "level"), waves(3, 20)),
            "T": (("time", *SPACE), waves(3, 6, 9)),
            "ground": (SPACE, waves(6, 9)),
        }
    ).to_netcdf("in.nc")
    report = swept("in.nc")
    sizes = {field["name"]: field["raw_bytes"] for field in report["fields"]}
    assert sizes == {"ts": 3600, "T": 648, "ground": 216}
    assert "counts once" in report["text"]
