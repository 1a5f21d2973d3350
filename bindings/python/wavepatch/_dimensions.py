"""What xarray's dimensions and coordinates stand for, by their names and CF attributes."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._placement import as_exact_floats

EPOCH = "seconds since 1970-01-01"

_NAMES = {
    "x": r"x|x_cell|r?lon|longitude",
    "y": r"y|y_cell|r?lat|latitude",
    "z": r"z|z_cell|[ip]?lev|level|depth|height|alt|altitude|pressure|pressure_level",
    "time": r"t|time|step",
    "component": r"component|component_of_\d+",
}
_ATTRIBUTES = {
    "x": {"standard_name": r"(grid_)?longitude|projection_x_coordinate", "units": r"degrees?_?e.*"},
    "y": {"standard_name": r"(grid_)?latitude|projection_y_coordinate", "units": r"degrees?_?n.*"},
    "z": {"standard_name": r"depth|height|altitude|air_pressure", "positive": r"up|down"},
    "time": {"standard_name": r"time", "units": r"\w+ since .+"},
}


def _holds_calendar_dates(values: Any) -> bool:
    """Such as cftime's."""
    return values.dtype == object and hasattr(next(np.asarray(values).flat, None), "calendar")


def role_of(name: Hashable, coordinate: Any = None) -> str | None:
    """One of "x", "y", "z", "time" and "component", if anything says which."""
    attributes = {} if coordinate is None else coordinate.attrs
    if (axis := str(attributes.get("axis")).lower()) in ("x", "y", "z", "t"):
        return "time" if axis == "t" else axis
    for role, pattern in _NAMES.items():
        if re.fullmatch(pattern, str(name).removesuffix("_moving"), re.IGNORECASE):
            return role
    for role, patterns in _ATTRIBUTES.items():
        for key, pattern in patterns.items():
            if re.fullmatch(pattern, str(attributes.get(key)), re.IGNORECASE):
                return role
    if coordinate is None:
        return None
    return "time" if coordinate.dtype.kind in "Mm" or _holds_calendar_dates(coordinate) else None


def dimensions_by_role(array: Any) -> dict[str, Hashable]:
    found: dict[str, Hashable] = {}
    for name in array.dims:
        role = role_of(name, array.coords.variables.get(name))
        if role is None:
            raise InvalidArgumentError(
                f"nothing says which axis the dimension {name!r} is; rename it to x, y, z, time "
                "or component, give its coordinate an attribute axis, select one value of it, or "
                "write the plain .values"
            )
        if found.setdefault(role, name) != name:
            raise InvalidArgumentError(
                f"the dimensions {found[role]!r} and {name!r} both stand for {role}"
            )
    return found


def as_times(values: NDArray[Any]) -> tuple[NDArray[np.float64], dict[str, str]]:
    """Plain numbers, and the attributes that say what they count."""
    attributes = {}
    if _holds_calendar_dates(values):
        first = values.flat[0]
        epoch = first.replace(year=1970, month=1, day=1, hour=0, minute=0, second=0, microsecond=0)
        times = np.array([(date - epoch).total_seconds() for date in values.flat])
        attributes = {"units": EPOCH, "calendar": first.calendar}
    elif values.dtype.kind == "M":
        times = (values - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        times = np.round(times, 6)
        attributes = {"units": EPOCH}
        if np.isfinite(times).all() and not np.array_equal(as_dates(times), values):
            raise InvalidArgumentError("a step's time cannot hold dates as fine as these")
    elif values.dtype.kind == "m":
        times = values / np.timedelta64(1, "s")
        attributes = {"units": "seconds"}
    elif values.dtype.kind in "iuf":
        times = as_exact_floats(values)
    else:
        raise InvalidArgumentError(f"times are numbers or dates, not {values.dtype}")
    if not np.isfinite(times).all():
        raise InvalidArgumentError("a time is missing or infinite")
    return np.ravel(times), attributes


def as_dates(times: NDArray[np.float64]) -> NDArray[Any]:
    """From seconds since the EPOCH, to the microsecond."""
    whole = np.floor(times)
    micro = whole.astype(np.int64) * 10**6 + np.round((times - whole) * 1e6).astype(np.int64)
    dates = np.asarray(micro).astype("datetime64[us]")
    # Older versions of xarray know only nanoseconds, which end in the year 2262.
    return dates.astype("datetime64[ns]") if np.all(np.abs(times) < 9e9) else dates
