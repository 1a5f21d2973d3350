"""NetCDF files of many forms become datasets, and come back."""

import gzip
import resource
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr
from converting import refusal
from netcdf_files import add, assert_same_file, make, opened, round_trip, waves
from programs import info, wavepatch

CLASSIC = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]
DAYS = {"units": "days since 2000-01-01"}


def characters(*texts):
    return np.array(texts, "S")[..., None].view("S1")


def step(index=0):
    return info("a.wvp")["steps"][index]


def fields(index=0):
    return {field["name"]: field for grid in step(index)["grids"] for field in grid["fields"]}


def climate(path, form="NETCDF4"):
    time = {"units": "days since 0001-01-01", "calendar": "360_day", "bounds": "time_bnds"}
    packing = {"scale_factor": np.float32(0.5), "add_offset": np.float32(3), "_FillValue": 90}
    return make(
        path,
        form,
        ["time"],
        {"title": "größer", "levels": np.array([1, 2], "i2"), "weight": np.float32(0.1), "no": ""},
        time=("time", [15.0, 45.0, 75.0], time),
        time_bnds=("time nv", [[0.0, 30], [30, 60], [60, 90]]),
        lat=("lat", np.array([60, 30, 10, -5], "f4"), {"bounds": "lat_bnds"}),
        lat_bnds=("lat nv", waves(4, 2)),
        lon=("lon", np.arange(5) * 0.1),
        height=("", 2.0),
        crs=("", np.int32(0), {"standard_parallel": [25.0, 60.0]}),
        tas=("time lat lon", waves(3, 4, 5), {"coordinates": "height gone", "grid_mapping": "crs"}),
        packed=("time lat lon", waves(3, 4, 5, dtype="i2"), packing),
        ta=("time lev lat lon", waves(3, 2, 4, 5, dtype="f8"), {"_FillValue": np.nan}),
        ensemble=("time member lev lat lon", waves(3, 3, 2, 4, 5)),
        land=("lat lon", waves(4, 5, dtype="i1")),
        mean=("time", waves(3)),
        covariance=("lat lat", waves(4, 4)),
        label=("time letters", characters("one", "two", "three")),
    )


@pytest.mark.parametrize("form", [*CLASSIC, "NETCDF4_CLASSIC", "NETCDF4"])
def test_every_form_of_file_comes_back_and_is_refused_if_cut(form):
    round_trip(climate("a.cdf", form))
    assert_same_file("out.nc", "a.cdf")
    # The last record ends with three bytes of padding.
    Path("cut.nc4").write_bytes(Path("a.cdf").read_bytes()[:-4])
    assert "cut short" in refusal("cut.nc4")


def test_arrays_in_space_are_fields_of_a_grid_for_their_dimensions():
    wavepatch("convert", climate("a.nc"), "a.wvp")
    grids = {grid["name"]: [one["name"] for one in grid["fields"]] for grid in step()["grids"]}
    assert grids == {"lat,lon": ["tas", "packed", "land"], "lev,lat,lon": ["ta"]}
    wavepatch("extract", "a.wvp", "a.npy", "--field", "tas", "--bounds", "0.05:0.25,0:40")
    np.testing.assert_array_equal(np.load("a.npy"), waves(3, 4, 5)[-1, 1:3, 1:3])


@pytest.mark.parametrize("choice", [("--field", "ta"), ("--grid", "lev,lat,lon")])
def test_chosen_fields_keep_their_coordinates(choice):
    round_trip(climate("a.nc"), *choice, "--step", 1)
    expected = opened("a.nc")[["ta", "time_bnds", "lat_bnds"]].drop_vars("height", errors="ignore")
    xr.testing.assert_identical(opened("out.nc"), expected.isel(time=[1]))


def test_what_is_absent_is_named():
    climate("a.nc")
    assert "no variable 'tos'; its variables: 'time'" in refusal("a.nc", "--field", "tos")
    assert "their grids: 'lat,lon'" in refusal("a.nc", "--grid", "lat")
    assert "no step 3; the input has 3 times" in refusal("a.nc", "--step", 3)


def test_groups_strings_and_empty_arrays_come_back():
    make(
        "a.nc",
        unlimited=["none"],
        time=("time", np.array([2**60, 2**60 + 2**40])),
        station=("station", np.array(["Tromsø", "", "a b"], object)),
        note=("time", np.array(["x", "y"], object)),
        only=("", np.array("text", object)),
        empty=("none station", np.zeros((0, 3), "u2")),
        flag=("station", characters("abc")[0], {"_FillValue": b"b"}),
        large=("time y x", 2**63 + waves(2, 3, 4, dtype="u8"), {"_FillValue": 2**64 - 3}),
        swapped=("y x", waves(3, 4, dtype=">f4"), {}, {"endian": "big"}),
    )
    with netCDF4.Dataset("a.nc", "a") as file:
        file.setncattr_string("authors", ["A", "B"])
        inner = file.createGroup("model/ocean")
        inner.source = "inner"
        add(inner, "x", "x", [1.0, 2.0])
        inner.createVariable("sst", "f4", ("time", "y", "x"))[:] = waves(2, 3, 2)
    round_trip("a.nc")
    assert_same_file("out.nc", "a.nc")
    assert fields()["model/ocean/sst"]["type"] == "float32"


@pytest.mark.parametrize("options", [{}, {"zlib": True, "chunksizes": (3, 4, 2)}])
@pytest.mark.parametrize("dimensions", ["time y x", "y time x", "y x time"])
def test_time_may_be_any_axis_and_chunks_may_span_times(dimensions, options):
    make("a.nc", v=(dimensions, waves(7, 9, 5), {}, options))
    round_trip("a.nc", "--patch", 4)
    assert_same_file("out.nc", "a.nc")
    assert len(info("a.wvp")["steps"]) == opened("a.nc").sizes["time"]
    round_trip("a.nc", "--steps", "1:4:3")
    xr.testing.assert_identical(opened("out.nc"), opened("a.nc").isel(time=[1, 4]))


def test_the_time_with_the_most_values_makes_the_steps():
    make(
        "a.nc",
        months=("months", [0, 31], DAYS),
        days=("days", [3, 4, 5], DAYS),
        monthly=("months y x", waves(2, 3, 4)),
        daily=("days y x", waves(3, 3, 4)),
    )
    round_trip("a.nc")
    assert_same_file("out.nc", "a.nc")
    assert [one["time"] for one in info("a.wvp")["steps"]] == [3, 4, 5]
    round_trip("a.nc", "--field", "monthly")
    assert [one["time"] for one in info("a.wvp")["steps"]] == [0, 31]


def test_a_file_without_time_is_one_step_and_an_axis_out_of_order_counts_indices():
    make("a.nc", x=("x", [350.0, 355, 0, 5]), y=("y", [1.0, np.nan, 3]), v=("y x", waves(3, 4)))
    round_trip("a.nc", "--step", 7)
    assert_same_file("out.nc", "a.nc")
    grid = step()["grids"][0]
    assert (step()["step"], grid["origin"], grid["spacing"]) == (7, [0, 0, 0], [1, 1, 1])


def test_staggered_grids_of_wrf_lie_half_a_cell_off():
    make(
        "a.nc",
        unlimited=["Time"],
        attributes={"DX": np.float32(3000), "DY": np.float32(2000)},
        Times=("Time DateStrLen", characters("1970-01-02_00:00:00", "1970-01-02_00:10:00")),
        U=(
            "Time bottom_top south_north west_east_stag",
            waves(2, 2, 3, 5),
            {"coordinates": "XLAT"},
        ),
        W=("Time bottom_top_stag south_north west_east", waves(2, 3, 3, 4)),
    )
    round_trip("a.nc")
    assert_same_file("out.nc", "a.nc")
    assert step(1)["time"] == 87000
    grids = {grid["fields"][0]["name"]: grid for grid in step()["grids"]}
    assert (grids["U"]["origin"], grids["W"]["origin"]) == ([-1500, 0, 0], [0, 0, -0.5])
    assert grids["U"]["spacing"] == [3000, 2000, 1]


@pytest.mark.parametrize("has_holes", [False, True])
def test_coordinates_in_two_dimensions_make_a_block_unless_they_have_holes(has_holes):
    north, east = np.mgrid[:4, :5] + 0.1 * np.mgrid[:4, :5][::-1]
    north[0, 0] = -999 if has_holes else 0
    make(
        "a.nc",
        nav_lon=("j i", east, {"units": "degrees_east"}),
        nav_lat=("j i", north, {"units": "degrees_north", "_FillValue": -999}),
        depth=("depth", [5.0, 20.0]),
        v=("time depth j i", waves(2, 2, 4, 5), {"coordinates": "nav_lat nav_lon"}),
    )
    round_trip("a.nc")
    assert_same_file("out.nc", "a.nc")
    assert len(step()["grids"]) == (2 if has_holes else 0)
    if not has_holes:
        wavepatch("extract", "a.wvp", "p.npy", "--grid", "depth,j,i", "--field", "position")
        np.testing.assert_array_equal(np.load("p.npy")[1], np.dstack([east, north, 0 * east + 20]))


def test_unsigned_bytes_are_stored_as_such():
    counts = np.array([[0, 100, 200], [250, 255, 129]], "u1")
    marks = {"_Unsigned": "true", "_FillValue": -1, "valid_range": np.array([0, -6], "i1")}
    make("a.nc", CLASSIC[0], v=("y x", counts.view("i1"), marks | {"scale_factor": 0.5}))
    round_trip("a.nc")
    assert_same_file("out.nc", "a.nc")
    assert fields()["v"]["type"] == "uint8"
    round_trip("a.nc", "--tolerance", 0.01)
    np.testing.assert_allclose(
        opened("out.nc").v, np.where(counts < 255, counts / 2, np.nan), 0, 0.01
    )


def test_what_was_never_written_widens_no_tolerance_and_adds_no_attribute():
    values = waves(2, 20, 30)
    values[1, 8:] = netCDF4.default_fillvals["f4"]
    round_trip(make("a.nc", v=("time y x", values)), "--relative-tolerance", 1e-3)
    with netCDF4.Dataset("out.nc") as file:
        assert file["v"].ncattrs() == ["wavepatch_error_bound"]
        assert file["v"].wavepatch_error_bound < 0.1
        np.testing.assert_array_equal(file["v"][:].mask, values > 1e30)
        assert np.abs(file["v"][:] - values).max() < 0.1


def test_a_recorded_error_is_inherited():
    round_trip(make("a.nc", v=("y x", waves(9, 9))), "--tolerance", 0.25)
    Path("out.nc").rename("lossy.nc")
    round_trip("lossy.nc", "--tolerance", 0.5)
    assert opened("out.nc").v.attrs == {"wavepatch_error_bound": 0.75}


def test_what_cannot_be_stored_is_refused_unless_it_is_left_out():
    make("a.nc", v=("y x", waves(3, 4)))
    with netCDF4.Dataset("a.nc", "a") as file:
        pair = file.createCompoundType(np.dtype([("a", "i4"), ("b", "f8")]), "pair")
        file.createVariable("records", pair, ("x",))
        file.createVariable("ragged", file.createVLType("i4", "row"), ("y",))
        sky = file.createEnumType("u1", "sky", {"clear": 0, "cloudy": 1})
        file.createVariable("cloud", sky, ("y",))[:] = np.array([1, 0, 1], "u1")
    assert "'records' cannot be stored, since it has a compound type" in refusal("a.nc")
    assert "'ragged' cannot be stored" in refusal("a.nc", "--field", "ragged")
    round_trip("a.nc", "--field", "v", "--field", "cloud")
    back = opened("out.nc")
    assert (set(back), back.cloud.values.tolist()) == ({"v", "cloud"}, [1, 0, 1])
    assert back.cloud.flag_meanings == "clear cloudy"


def test_text_in_latin_1_is_kept():
    make("a.nc", CLASSIC[0], v=("y x", waves(3, 4), {"units": "?C"}))
    Path("a.nc").write_bytes(Path("a.nc").read_bytes().replace(b"?C", b"\xb0C", 1))
    round_trip("a.nc")
    assert opened("out.nc").v.units == "°C"


@pytest.mark.parametrize("name", ["file:a.nc", "[log]file:a.nc", "a#mode=zarr.nc", " a\\b.nc"])
def test_a_path_is_only_ever_a_file(name):
    Path(make("plain.nc", v=("y x", waves(3, 4)))).rename(name)
    wavepatch("convert", name, "a.wvp")
    wavepatch("extract", "a.wvp", name, "--overwrite")
    np.testing.assert_array_equal(opened(Path(name).rename("plain.nc")).v, waves(3, 4))


def test_other_files_and_damage_are_named():
    whole = Path(make("a.nc", v=("y x", waves(200, 200), {}, {"zlib": True}))).read_bytes()
    Path("b.nc").write_bytes(gzip.compress(whole))
    assert "starts like gzip" in refusal("b.nc")
    Path("b.nc").write_bytes(b"")
    assert "it is empty" in refusal("b.nc")
    Path("b.nc").write_bytes(b"CDF\x01" + b"\xff" * 100)
    assert "header" in refusal("b.nc")
    Path("b.nc").write_bytes(whole[:-2000] + bytes(2000))
    assert "'v' of 'b.nc': it is damaged" in wavepatch("convert", "b.nc", "a.wvp", status=1).stderr


@pytest.mark.parametrize(
    "chunk", [(40, 128, 128), pytest.param((1, 2048, 2048), marks=pytest.mark.slow)]
)
def test_a_compressed_file_larger_than_memory_converts(chunk):
    cap, plane = (
        560_000_000,
        np.add.outer(np.arange(2048) // 64, np.arange(2048) // 32).astype("f4"),
    )
    with netCDF4.Dataset("a.nc", "w") as file:
        for name, size in ("time", 40), ("y", 2048), ("x", 2048):
            file.createDimension(name, size)
        options = {"zlib": True, "complevel": 1, "shuffle": False, "chunksizes": chunk}
        v = file.createVariable("v", "f4", ("time", "y", "x"), **options)
        # What is never written takes no time here, and is as large once it is read.
        v[:, 1920:, 1920:] = plane[1920:, 1920:] + np.arange(40)[:, None, None]
        assert 4 * v.size > cap
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))}
    wavepatch("convert", "a.nc", "a.wvp", "--threads", 1, "--sync", "off", **limit)
    wavepatch("extract", "a.wvp", "out.nc", "--box", "2000:2010,1930:1940")
    expected = plane[1930:1940, 2000:2010] + np.arange(40)[:, None, None]
    np.testing.assert_array_equal(opened("out.nc").v, expected)
