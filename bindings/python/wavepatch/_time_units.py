"""Counts times in other units, where both are as the CF conventions have them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._library import serial

# From 1970 back to 15 October 1582, since when the two Gregorian calendars have agreed.
_REFORM_NANOSECONDS = -141427 * 86400 * 10**9
_GREGORIAN = {"standard", "proleptic_gregorian"}


class TimeUnits(NamedTuple):
    text: str
    calendar: str
    """The same for all names of one calendar. Empty for durations."""

    @staticmethod
    def of(attributes: Mapping[str, Any], is_duration: bool = False) -> "TimeUnits | None":
        """None for what counts no dates."""
        text, named = str(attributes.get("units", "")), str(attributes.get("calendar", ""))
        if calendar := serial().call("calendar_of_dates", units=text, calendar=named).result:
            return TimeUnits(text, calendar)
        return TimeUnits(text, "") if is_duration and text else None

    def nanoseconds(self) -> tuple[Fraction, Fraction]:
        """Of the unit, and from 1970 to the origin."""
        text = self.text if self.calendar else f"{self.text} since 1970-01-01"
        calendar = self.calendar or "standard"
        unit, *origin = serial().call("measure_time_units", units=text, calendar=calendar).result
        return Fraction(unit), sum(map(Fraction, origin), Fraction())


def recounted(
    times: NDArray[Any], own: TimeUnits, wanted: TimeUnits, dtype: np.dtype[Any]
) -> tuple[NDArray[Any], bool]:
    """In that type, or else a wider one. Also returns whether no time has been rounded."""
    if own == wanted:
        return times, True
    mismatch = InvalidArgumentError(
        f"its calendar is {own.calendar!r}, and the dataset's is {wanted.calendar!r}"
    )
    is_other_calendar = own.calendar != wanted.calendar
    if is_other_calendar and {own.calendar, wanted.calendar} != _GREGORIAN:
        raise mismatch
    (unit, origin), (new_unit, new_origin) = own.nanoseconds(), wanted.nanoseconds()
    instants = [Fraction(time) * unit + origin for time in times.ravel().tolist()]
    if is_other_calendar and min(instants, default=0) < _REFORM_NANOSECONDS:
        raise mismatch
    exact = [(instant - new_origin) / new_unit for instant in instants]
    for candidate in dtype, np.dtype(np.int64), np.dtype(np.float64):
        if candidate.kind == "f":
            numbers = np.array([*map(float, exact)], candidate)
        elif all(
            abs(time) <= np.iinfo(candidate.name).max and (time >= 0 or candidate.kind == "i")
            for time in exact
        ):
            numbers = np.array([*map(int, exact)], candidate)
        else:
            continue
        if numbers.tolist() == exact:
            return numbers.reshape(times.shape), True
    return numbers.reshape(times.shape), False
