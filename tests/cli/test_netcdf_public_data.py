"""Real NetCDF files go in and out, and netCDF4 and xarray compare them with the originals."""

import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr
from converting import refusal
from netcdf_files import assert_same_file, opened, round_trip
from programs import info, wavepatch

NAMES = ["bcsd_obs_1999", "coads_sst", "lcc_km", "oisst_packed", "wrf"]


@pytest.fixture
def imports(public_data):
    return public_data / "imports"


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("name", NAMES)
def test_a_lossless_file_comes_back_identical(imports, name, ranks):
    original = imports / f"{name}.nc"
    round_trip(original, "--patch", 32, ranks=ranks)
    # No calendar has the year 0 that the times of COADS start from.
    assert_same_file("out.nc", original, decode_times=name != "coads_sst")


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("name", NAMES)
def test_a_lossy_file_comes_back_within_its_recorded_bounds(imports, name, ranks):
    wavepatch("convert", imports / f"{name}.nc", "a.wvp", "--relative-tolerance", 1e-3, ranks=ranks)
    wavepatch("extract", "a.wvp", "out.nc")
    original = opened(imports / f"{name}.nc", decode_times=False)
    back = opened("out.nc", decode_times=False)
    assert set(back.variables) == set(original.variables)
    xr.testing.assert_identical(back.coords.to_dataset(), original.coords.to_dataset())
    with netCDF4.Dataset("out.nc") as ours, netCDF4.Dataset(imports / f"{name}.nc") as theirs:
        for variable in theirs.variables:
            both = (np.ma.asarray(file[variable][...]) for file in (ours, theirs))
            masks = (np.ma.getmaskarray(one) | (one.data != one.data) for one in both)
            np.testing.assert_array_equal(*masks)
    lossy = 0
    for variable, values in original.items():
        bound = back[variable].attrs.pop("wavepatch_error_bound", 0)
        if bound == 0:
            xr.testing.assert_identical(back[variable], values)
            continue
        lossy += 1
        assert back[variable].attrs == values.attrs
        np.testing.assert_array_equal(back[variable].isnull(), values.isnull())
        assert abs(back[variable].astype(float) - values).max() <= bound
        assert bound <= 1.00001e-3 * float(values.max() - values.min())
    # The precipitation of that file is 0 everywhere.
    assert lossy > 0 or name == "lcc_km"


def test_steps_have_the_times_and_grids_have_the_axes(imports):
    wavepatch("convert", imports / "bcsd_obs_1999.nc", "a.wvp", "--steps", "1:5:2")
    steps = info("a.wvp")["steps"]
    assert [(one["step"], one["time"]) for one in steps] == [(1, 17955), (3, 18016), (5, 18077)]
    (grid,) = steps[0]["grids"]
    assert (grid["name"], grid["points"]) == ("", [81, 33, 1])
    assert (grid["origin"][:2], grid["spacing"][:2]) == ([-84.9375, 33.0625], [0.125, 0.125])


def test_wrf_needs_no_extension_and_lies_on_its_moving_coordinates(imports):
    name = "wrfout_d01_2005-08-28_00:00:00"
    shutil.copy(imports / "wrf.nc", name)
    wavepatch("convert", name, "a.wvp", "--field", "U", "--field", "T2")
    original = opened(name, decode_times=False)
    wavepatch("extract", "a.wvp", "out.nc")
    xr.testing.assert_identical(
        opened("out.nc", decode_times=False), original[["U", "T2", "Times"]]
    )
    steps = info("a.wvp")["steps"]
    assert steps[0]["time"] == np.datetime64("2005-08-28T12:00:00").astype(int)
    grid = "bottom_top,south_north,west_east_stag"
    wavepatch("extract", "a.wvp", "p.npy", "--grid", grid, "--field", "position", "--step", 2)
    position = np.load("p.npy")
    np.testing.assert_array_equal(position[5, ..., 0], original.XLONG_U[2])
    np.testing.assert_array_equal(position[5, ..., 1], original.XLAT_U[2])
    assert (position[5, ..., 2] == 5).all()


def test_a_part_of_wrf_is_cut_along_its_dimensions(imports):
    wavepatch("convert", imports / "wrf.nc", "a.wvp")
    original = opened(imports / "wrf.nc")
    wavepatch("extract", "a.wvp", "out.nc", "--field", "T", "--box", "3:9,:,2:5", "--steps", "1:2")
    part = {"west_east": slice(3, 9), "bottom_top": slice(2, 5), "Time": slice(1, 3)}
    xr.testing.assert_identical(opened("out.nc"), original[["T", "Times"]].isel(part))


@pytest.mark.parametrize("name", NAMES)
def test_a_cut_file_is_refused(imports, name):
    whole = (imports / f"{name}.nc").read_bytes()
    for size in (30, len(whole) // 2, len(whole) - 4):
        Path("cut.nc").write_bytes(whole[:size])
        assert "'cut.nc': it is cut short" in refusal("cut.nc")


def test_a_mislabelled_file_is_refused(imports):
    shutil.copy(imports / "blow.vtk", "blow.nc")
    assert "not a NetCDF file: it starts with '# vtk" in refusal("blow.nc")
