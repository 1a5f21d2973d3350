"""What conversions do with packed numbers, missing samples, coordinates and variables."""

import netCDF4
import numpy as np
import pytest
import wavepatch as package
import xarray
from programs import wavepatch

SMOOTH = np.sin(np.arange(40 * 50, dtype="f4").reshape(40, 50) / 70) + np.float32(0.123)


def netcdf(values, **attributes):
    with netCDF4.Dataset("in.nc", "w") as file:
        for name, size in zip("yx", values.shape, strict=True):
            file.createDimension(name, size)
            file.createVariable(name, "f8", (name,))[:] = np.sqrt(np.arange(size))
        fill = attributes.pop("_FillValue", None)
        variable = file.createVariable("T", values.dtype, ("y", "x"), fill_value=fill)
        variable.set_auto_maskandscale(False)
        variable.setncatts(attributes)
        variable[:] = values


def test_packed_numbers_stay_packed_until_they_get_a_tolerance_or_lose_their_attributes():
    packed = np.round(SMOOTH * 1000).astype("i2")
    packed[0, 0] = -9999
    netcdf(packed, scale_factor=np.float32(0.5), add_offset=np.float32(3), _FillValue=-9999)
    values = np.where(packed == -9999, np.nan, packed * 0.5 + 3)
    wavepatch("convert", "in.nc", "exact.wvp")
    assert np.array_equal(package.open("exact.wvp")[0]["T"], packed)
    wavepatch("extract", "exact.wvp", "T.npy")
    assert np.array_equal(np.load("T.npy"), values, equal_nan=True)

    wavepatch("convert", "exact.wvp", "lossy.wvp", "--tolerance", 20)
    step = package.open("lossy.wvp")[0]
    assert "scale_factor" not in step["T"].attributes and np.isnan(step["T"][0, 0])
    assert 10 < np.nanmax(np.abs(step["T"][...] - values)) <= 20
    assert np.array_equal(step.variables["x"], np.sqrt(np.arange(50)))
    wavepatch("extract", "lossy.wvp", "out.nc")
    with netCDF4.Dataset("out.nc") as file:
        assert np.argwhere(file["T"][...].mask).tolist() == [[0, 0]]


def test_a_simulations_scale_factor_is_no_packing():
    field = package.OutputField(SMOOTH, attributes={"scale_factor": 0.25})
    package.write("run.wvp", {"density": field})
    wavepatch("extract", "run.wvp", "density.npy")
    assert np.array_equal(np.load("density.npy"), SMOOTH)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    ("attributes", "marked", "is_lossy"),
    [
        ({"missing_value": np.float32(0.5)}, True, True),
        ({"missing_value": np.float32(0.5), "_FillValue": -9}, False, True),
        ({"missing_value": np.float32(0.5), "_FillValue": -9}, True, False),
        ({"valid_range": np.float32([-2, 2])}, False, True),
        ({"valid_max": np.float32(1)}, False, False),
    ],
)
def test_samples_that_are_marked_as_missing_stay_so(attributes, marked, is_lossy, ranks):
    values = SMOOTH.copy()
    if marked:
        values[7, 9] = 0.5
    netcdf(values, **attributes)
    result = wavepatch("convert", "in.nc", "run.wvp", "--tolerance", 0.05, ranks=ranks)
    stored = package.open("run.wvp")[0]["T"][...]
    assert np.array_equal(stored == 0.5, values == 0.5)
    assert np.array_equal(stored, values) != is_lossy
    assert ("'T' is lossless" in result.stderr) != is_lossy


def test_a_variable_goes_to_an_array_file_only_by_name():
    spectrum = np.arange(24.0).reshape(2, 3, 2, 2) * 1j
    package.write("run.wvp", {"T": SMOOTH}, variables={"spectrum": spectrum, "name": "blast"})
    assert "'spectrum'" in wavepatch("convert", "run.wvp", "T.npy", status=1).stderr
    wavepatch("convert", "run.wvp", "spectrum.npy", "--field", "spectrum", ranks=2)
    assert np.array_equal(np.load("spectrum.npy"), spectrum)
    refused = wavepatch("extract", "run.wvp", "name.npy", "--field", "name", status=1)
    assert "is text" in refused.stderr
    assert "'spectrum': complex float64 [2, 3, 2, 2]" in wavepatch("info", "run.wvp").stdout


def test_complex_arrays_go_in_and_out():
    wave = (SMOOTH + 1j * SMOOTH[::-1]).astype(">c8")
    np.save("psi.npy", wave)
    wavepatch("convert", "psi.npy", "psi.wvp", "--tolerance", 0.01)
    wavepatch("extract", "psi.wvp", "back.npy")
    assert 0.005 < np.abs(np.load("back.npy") - wave).max() <= 0.01


def test_a_second_fill_value_is_refused():
    netcdf(SMOOTH, _FillValue=-999)
    refused = wavepatch("convert", "in.nc", "run.wvp", "--fill", 7, status=1)
    assert "'T' already has the fill value -999" in refused.stderr


def month(number, units="K", lat=(0, 1, 2), size=2):
    values = np.random.default_rng(number).random((2, len(lat), size))
    days = np.datetime64(f"2020-{number:02}-01", "ns") + np.arange(2) * np.timedelta64(1, "D")
    field = {"T": (("time", "lat", "lon"), values, {"units": units})}
    dataset = xarray.Dataset(field, {"time": days, "lat": list(lat)}, {"run": f"run {number}"})
    dataset.to_netcdf(f"{number}.nc")
    return f"{number}.nc"


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"number": 3, "units": "degC"}, "'T' has the units 'degC', and 'K' there"),
        ({"number": 3, "lat": (0, 1, 3)}, "the coordinate 'lat' has other values"),
        ({"number": 2}, "its times reach 1, and the input starts at 0"),
        ({"number": 1}, "the input starts at -31"),
    ],
)
def test_what_does_not_follow_a_dataset_is_not_appended(second, cause):
    wavepatch("convert", month(2), "run.wvp")
    assert cause in wavepatch("convert", month(**second), "run.wvp", "--append", status=1).stderr
    assert len(package.open("run.wvp")) == 2


def test_later_inputs_keep_their_attributes_on_their_steps():
    wavepatch("convert", month(1), "appended.wvp")
    wavepatch("convert", month(2), "appended.wvp", "--append")
    for number in 1, 2:
        with package.Writer(f"{number}.wvp", attributes={"run": f"run {number}"}) as w:
            w.write({"T": SMOOTH}, step=number)
    wavepatch("convert", "1.wvp", "2.wvp", "merged.wvp")
    for dataset in package.open("appended.wvp"), package.open("merged.wvp"):
        assert dataset.attributes == {"run": "run 1"}
        assert (dataset[0].attributes, dataset[-1].attributes) == ({}, {"run": "run 2"})


def test_a_copy_of_some_fields_has_their_coordinates_and_a_box_spares_planes(public_data):
    wavepatch("convert", public_data / "imports/wrf.nc", "wrf.wvp")
    chosen = "--field", "T2", "--field", "T", "--box", "5:20,6:20,0:3", "--steps", "0:"
    wavepatch("extract", "wrf.wvp", "part.wvp", *chosen)
    cut = {"west_east": slice(5, 20), "south_north": slice(6, 20), "bottom_top": slice(3)}
    original = xarray.open_dataset(public_data / "imports/wrf.nc").isel(cut)
    for name in "T2", "T":
        xarray.testing.assert_identical(xarray.open_dataset("part.wvp")[name], original[name])


def test_long_lists_of_a_series_take_the_tolerance():
    for number in 0, 1:
        values = {"T": (("time", "cell"), SMOOTH.reshape(2, -1)), "few": ("time", [0.123, 0.456])}
        xarray.Dataset(values, {"time": [2 * number, 2 * number + 1]}).to_netcdf(f"{number}.nc")
    wavepatch("convert", "0.nc", "1.nc", "run.wvp", "--tolerance", 0.1)
    variables = package.open("run.wvp")[0].variables
    assert (variables["T"].tolerance, variables["few"].tolerance) == ((0.1,), (0,))
