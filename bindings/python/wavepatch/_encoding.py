"""Turns xarray's values into numbers and text, with the attributes of the CF conventions.

xarray.decode_cf() gives the same values back. An encoding that would change any is not used.
"""

import contextlib
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import xarray
from numpy.typing import NDArray
from xarray import conventions

from ._errors import InvalidArgumentError
from ._labelled_samples import FILL_NAMES
from ._scratch import Loaded, mapped, parts_of
from ._values import stored_type

PACKING = ("scale_factor", "add_offset")
_OF_NUMBERS = ("dtype", "_Unsigned", *FILL_NAMES, *PACKING)
_UNITS = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
# More dates than these are not loaded at once to find units for them.
_MOST_DATES = 1 << 20


def with_coordinates_named(dataset: Any) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """Its variables and attributes, where attributes say which variables are coordinates."""
    dataset = dataset.copy(deep=False)
    for name, variable in dataset.variables.items():
        named = set(str(variable.encoding.get("coordinates")).split())
        if not named <= set(dataset.coords) or "coordinates" in variable.attrs:
            variable.encoding.pop("coordinates", None)
        if not all(isinstance(one, str) for one in (name, *variable.dims)):
            raise InvalidArgumentError(f"names are text, unlike {name!r} over {variable.dims}")
    variables, attributes = conventions.encode_dataset_coordinates(dataset)
    return dict(variables), dict(attributes)


def _chosen(encoding: Mapping[Any, Any], *names: str) -> dict[str, Any]:
    return {name: encoding[name] for name in names if encoding.get(name) is not None}


def _encoded_exactly(values: NDArray[Any], encoding: dict[str, Any]) -> Any:
    """An xarray Variable, or None."""
    given = xarray.Variable(["_"], values.ravel(), None, encoding)
    options: dict[str, Any] = {"use_cftime": True} if values.dtype == object else {}
    # A trial that fails says nothing about the values.
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        with contextlib.suppress(ValueError, TypeError, OverflowError, KeyError):
            encoded = conventions.encode_cf_variable(given)
            back = xarray.decode_cf(
                xarray.Dataset({"v": encoded}), decode_timedelta=True, **options
            )
            is_alike = values.dtype.kind != "f" or back.v.dtype == values.dtype
            if is_alike and back.v.variable.load().equals(given):
                return encoded
    return None


def _encodings_of_times(variable: Any) -> Iterator[dict[str, Any]]:
    """Those that we choose have one epoch, so that the times of appended steps go on rising."""
    if "units" in variable.encoding:
        yield _chosen(variable.encoding, "units", "calendar", *_OF_NUMBERS)
        yield _chosen(variable.encoding, "units", "calendar")
    since = "" if variable.dtype.kind == "m" else " since 1970-01-01"
    for unit in _UNITS.values():
        yield {"units": unit + since, **_chosen(variable.encoding, "calendar")}


def _as_numbers_of_time(variable: Any, attributes: dict[str, Any]) -> Any:
    if clashes := [name for name in ("units", "calendar") if name in attributes]:
        raise InvalidArgumentError(f"it holds times, so move {clashes} from attrs to encoding")
    if variable.dtype != object and not 0 < variable.size <= _MOST_DATES:
        # With these units, their bits are their numbers.
        unit = _UNITS[np.datetime_data(variable.dtype)[0]]
        units = f"{unit} since 1970-01-01" if variable.dtype.kind == "M" else unit
        sample = _encoded_exactly(np.zeros(1, variable.dtype), {"units": units})
        return _with(variable, attributes | _added_by(sample))
    values = variable.values
    for encoding in _encodings_of_times(variable):
        if (encoded := _encoded_exactly(values, encoding)) is not None:
            numbers = encoded.values.reshape(values.shape)
            return xarray.Variable(variable.dims, numbers, attributes | _added_by(encoded))
    raise InvalidArgumentError("xarray cannot turn these times into numbers and back")


def _added_by(encoded: Any) -> dict[str, Any]:
    """xarray gives all floats NaN as a fill value, which says nothing."""
    return {k: v for k, v in encoded.attrs.items() if k != "_FillValue" or v == v}


def _with(variable: Any, attributes: dict[str, Any]) -> Any:
    variable = variable.to_base_variable().copy(deep=False)
    variable.attrs = attributes
    return variable


def _without_objects(values: NDArray[Any]) -> NDArray[Any]:
    """Text and calendars' dates stay objects. Missing text becomes empty, as in NetCDF."""
    items = values.ravel().tolist()
    is_missing = [item is None or (isinstance(item, float) and item != item) for item in items]
    present = [item for item, missing in zip(items, is_missing, strict=True) if not missing]
    if present and all(hasattr(item, "calendar") for item in items):
        return values
    kinds = (
        (str, "", object),
        (bytes, b"", bytes),
        (int | float | complex | np.number, np.nan, None),
    )
    for kind, empty, dtype in kinds:
        if all(isinstance(item, kind) for item in present):
            filled = [empty if missing else x for x, missing in zip(items, is_missing, strict=True)]
            if (found := np.array(filled, dtype)).dtype != object or kind is str:
                return found.reshape(values.shape)
    raise InvalidArgumentError(
        "it holds objects that are not all text, all numbers or all dates; convert them, or "
        "use reset_index() if it is a MultiIndex"
    )


def storable(variable: Any) -> Any:
    """With numbers, text or single characters. Large arrays are not loaded."""
    attributes = {**variable.attrs, **_chosen(variable.encoding, *conventions.CF_RELATED_DATA)}
    if getattr(variable.dtype, "kind", "O") in "OT" or not isinstance(variable.dtype, np.dtype):
        values = _without_objects(np.asarray(variable.values, object))
        variable = xarray.Variable(variable.dims, values, None, variable.encoding)
        if values.size and hasattr(values.flat[0], "calendar"):
            return _as_numbers_of_time(variable, attributes)
    kind = variable.dtype.kind
    if kind in "Mm":
        return _as_numbers_of_time(variable, attributes)
    if kind in "OUT":
        return xarray.Variable(variable.dims, np.asarray(variable.values, object), attributes)
    if kind == "S":
        characters = np.array(variable.values, order="C")[..., None].view("S1")
        name = variable.encoding.get("char_dim_name", f"string{characters.shape[-1]}")
        return xarray.Variable((*variable.dims, name), characters, attributes)
    stored_type(variable.dtype)
    return _with(variable, attributes | ({"dtype": "bool"} if kind == "b" else {}))


def plain_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.kind in "OS":
        return dtype
    return np.dtype(
        "i1" if dtype.kind == "b" else "i8" if dtype.kind in "Mm" else stored_type(dtype)
    )


def _unpacked_limits(variable: Any) -> dict[str, Any]:
    """The valid range of packed values is given in their stored numbers."""
    scale, offset = variable.encoding.get("scale_factor", 1), variable.encoding.get("add_offset", 0)
    names = {"valid_range": "valid_range", "valid_min": "valid_max", "valid_max": "valid_min"}
    limits = {name: np.asarray(variable.attrs[name]) for name in names if name in variable.attrs}
    limits = {name: limit for name, limit in limits.items() if limit.dtype.kind in "iu"}
    attributes = {name: value for name, value in variable.attrs.items() if name not in limits}
    for name, limit in limits.items():
        values = limit.astype(variable.dtype) * scale + offset
        attributes[names[name] if scale < 0 else name] = np.sort(values) if limit.ndim else values
    return attributes


class _InexactError(Exception):
    """An encoding would change a value."""


def _as_encoded(values: Loaded, encoding: dict[str, Any]) -> tuple[Loaded, dict[str, Any]]:
    """Also returns the attributes that decode them. If any would change, all stay as they are."""
    added: dict[str, Any] = {}

    def encode(part: NDArray[Any]) -> Any:
        if (encoded := _encoded_exactly(part, encoding)) is None:
            raise _InexactError
        added.update(_added_by(encoded))
        return encoded.values.reshape(part.shape)

    try:
        return mapped(values, encode), added
    except _InexactError:
        return values, {}


def compact(values: Loaded, variable: Any, is_lossy: bool) -> tuple[Loaded, dict[str, Any]]:
    """A step's values and attributes, as the variable's `encoding` has them in a file.

    A tolerance takes the place of packing.
    """
    attributes = dict(variable.attrs)
    encoding = _chosen(variable.encoding, *_OF_NUMBERS)
    is_packed = any(name in encoding for name in PACKING)
    if is_packed and is_lossy and values.dtype.kind == "f":
        return values, _unpacked_limits(variable)
    if values.dtype.kind != "f" or {*encoding} & {*attributes}:
        return values, attributes
    if is_packed or np.dtype(encoding.get("dtype", values.dtype)).kind in "iu":
        values, added = _as_encoded(values, encoding)
        return values, attributes | added
    marks = {
        name: np.asarray(encoding[name], values.dtype) for name in FILL_NAMES if name in encoding
    }
    marks = {name: mark for name, mark in marks.items() if not np.isnan(mark).all()}
    numbers = {number for mark in marks.values() for number in mark.flat}
    has_gaps = False
    for part in parts_of(values) if marks else ():
        if any((part == number).any() for number in numbers):
            return values, attributes
        has_gaps = has_gaps or bool(np.isnan(part).any())
    if has_gaps and "_FillValue" in marks:
        values = mapped(values, lambda part: np.where(np.isnan(part), marks["_FillValue"], part))
    return values, attributes | marks
