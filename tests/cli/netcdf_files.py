"""What the tests of NetCDF share."""

import warnings

import netCDF4
import numpy as np
import xarray as xr
from programs import wavepatch


def make(path, form="NETCDF4", unlimited=(), attributes=None, **variables):
    """Each variable is (dimensions, values, attributes, options), and is stored as it is given."""
    with netCDF4.Dataset(path, "w", format=form) as file:
        file.setncatts(attributes or {})
        for name, given in variables.items():
            add(file, name, *given, unlimited=unlimited)
    return path


def add(group, name, dimensions, values, attributes=(), options=(), *, unlimited=()):
    values, attributes = np.asarray(values), dict(attributes)
    for dimension, size in zip(dimensions.split(), values.shape, strict=True):
        if dimension not in group.dimensions:
            group.createDimension(dimension, None if dimension in unlimited else size)
    variable = group.createVariable(
        name,
        str if values.dtype == object else values.dtype,
        dimensions.split(),
        fill_value=attributes.pop("_FillValue", None),
        **dict(options),
    )
    variable.set_auto_maskandscale(False)
    variable.setncatts(attributes)
    if values.size:
        variable[...] = values if values.ndim or values.dtype != object else values.item()


def waves(*shape, dtype="f4"):
    count = int(np.prod(shape))
    return (
        (50 + 40 * np.sin(np.arange(count) / 7) + np.arange(count) % 3).reshape(shape).astype(dtype)
    )


def opened(path, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return xr.load_dataset(path, engine="netcdf4", **options)


def round_trip(path, *options, **how):
    wavepatch("convert", path, "a.wvp", "--overwrite", *options, **how)
    wavepatch("extract", "a.wvp", "out.nc", "--overwrite", **how)


def _described(owner):
    values = {name: np.asarray(owner.getncattr(name)) for name in owner.ncattrs()}
    return {name: (value.dtype, value.shape, value.tobytes()) for name, value in values.items()}


def _assert_same_group(ours, theirs):
    assert _described(ours) == _described(theirs)
    assert (set(ours.variables), set(ours.groups)) == (set(theirs.variables), set(theirs.groups))
    for name, original in theirs.variables.items():
        back = ours[name]
        assert (back.dimensions, back.shape) == (original.dimensions, original.shape), name
        assert _described(back) == _described(original), name
        for variable in back, original:
            variable.set_auto_maskandscale(False)
        first, second = np.asarray(back[...]), np.asarray(original[...])
        assert first.dtype == second.dtype.newbyteorder("="), name
        np.testing.assert_array_equal(first, second, name)
    for name, group in theirs.groups.items():
        _assert_same_group(ours[name], group)


def assert_same_file(path, original, **options):
    """As they are stored, with the types of their attributes, and as xarray decodes them."""
    with netCDF4.Dataset(path) as ours, netCDF4.Dataset(original) as theirs:
        _assert_same_group(ours, theirs)
    for how in options, {"decode_cf": False}:
        xr.testing.assert_identical(opened(path, **how), opened(original, **how))
