"""What a tolerance does with packed numbers, missing samples, coordinates and variables."""

import netCDF4
import numpy as np
import pytest
import wavepatch as package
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
