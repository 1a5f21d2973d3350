"""Recognises xarray's objects, without importing it, and gets samples out of them."""

import re
import sys
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._info import fill_as
from ._placement import Placement
from ._provenance import StoredField
from ._sources import Source
from ._values import attributes_from_xarray

FILL_NAMES = ("_FillValue", "missing_value")


def is_xarray(given: Any, *classes: str) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(given, tuple(getattr(xarray, c) for c in classes))


def is_labelled(given: Any) -> bool:
    """A DataArray without coordinates, whose dimensions were never named, is a plain array."""
    if not is_xarray(given, "DataArray", "Variable"):
        return False
    is_unnamed = given.dims and all(re.fullmatch(r"dim_\d+", str(name)) for name in given.dims)
    return not is_unnamed or bool(getattr(given, "coords", None))


def as_source(
    variable: Any, placement: Placement | None, centering: str, stored: StoredField | None
) -> Source:
    """Loads the samples, and undoes the masking that xarray did when it opened them."""
    values = np.asarray(variable.values)
    attributes = attributes_from_xarray(
        {name: value for name, value in variable.attrs.items() if name not in FILL_NAMES}
    )
    fill = marker = declared_fill(variable.attrs)
    dtype = values.dtype
    if stored is not None:
        attributes = stored.hidden_attributes | attributes
        dtype, marker = stored.dtype, stored.fill if fill is None else fill
    elif fill is None and not {"scale_factor", "add_offset", "_Unsigned"} & {*variable.encoding}:
        dtype = np.dtype(variable.encoding.get("dtype", dtype))
        fills = [variable.encoding.get(name) for name in FILL_NAMES]
        marker = next((np.ravel(one)[0].item() for one in fills if one is not None), None)
        marker = None if marker != marker else marker
    if values.dtype.kind in "fc" and (marker is not None or stored is not None):
        restored = _as_stored(values, dtype, marker, was_masked=fill is None)
        values, fill = (values, fill) if restored is None else (restored, marker)
    error = (stored.error,) if stored else ()
    return Source(values, placement, centering, attributes, fill, error)


def declared_fill(attributes: Mapping[Hashable, Any]) -> int | float | None:
    given = [value for name in FILL_NAMES for value in np.ravel(attributes.get(name, ())).tolist()]
    fills: set[int | float] = {value for value in given if value == value}
    if len(fills) > 1 or not all(isinstance(value, int | float) for value in fills):
        raise InvalidArgumentError(f"a field has one number as its fill value, not {given}")
    return next(iter(fills), None)


def _as_stored(
    values: NDArray[Any], dtype: np.dtype[Any], fill: Any, was_masked: bool
) -> NDArray[Any] | None:
    """None if the values have been changed, so that the old type or fill value would alter them."""
    if dtype.kind not in "iufc" or (dtype.kind == "c") != (values.dtype.kind == "c"):
        return None
    with np.errstate(invalid="ignore", over="ignore"):
        restored = values.astype(dtype, copy=was_masked and fill is not None)
    if restored is values:
        return values
    missing = np.isnan(values)
    if not np.all((restored == values) | missing):
        return None
    if fill is None or not was_masked:
        return restored if dtype.kind in "fc" or not missing.any() else None
    if np.any((restored == fill_as(dtype, fill)) & ~missing):
        return None
    restored[missing] = fill_as(dtype, fill)
    return restored
