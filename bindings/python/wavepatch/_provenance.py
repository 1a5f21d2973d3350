"""What xarray's model has no place for. Opening leaves it in `encoding`, where writing finds it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ._info import Attributes
from ._placement import Axis, Placement

ENCODING_KEY = "wavepatch"
Stamp = tuple[int | None, float | None]
"""A step's number and time."""


class _Note:
    def __deepcopy__(self, _: object) -> "_Note":
        return self


@dataclass(frozen=True)
class StoredField:
    """A field in one step."""

    dtype: np.dtype[Any]
    fill: int | float | None
    error: float
    hidden_attributes: Attributes
    """Those that differ between steps."""
    z: Axis | None
    """Of a 2D grid."""


@dataclass(frozen=True, repr=False)
class GridNote(_Note):
    """The coordinates have it too, since arithmetic keeps their notes and drops the field's."""

    folder: str
    name: str
    times: Mapping[int, float]
    """By the number of the step."""
    is_lossy: bool
    is_block: bool
    rotated: Mapping[int, Placement]
    """By the number of the step. It is empty unless the grid is rotated in some step."""

    def numbers_at(self, stamp: Stamp) -> tuple[int, ...]:
        """The steps that fit what is left of a number and a time."""
        number, time = stamp
        numbers = self.times if number is None else [number] * (number in self.times)
        return tuple(n for n in numbers if time in (None, self.times[n]))


@dataclass(frozen=True, repr=False)
class FieldNote(_Note):
    grid: GridNote
    size: int
    """Its samples in a step."""
    by_step: Mapping[Stamp, StoredField | None]
    """None for a step that lacks the field."""
    in_any_step: StoredField
    """For samples whose step is no longer known."""


@dataclass(frozen=True, repr=False)
class AxisNote(_Note):
    grid: GridNote
    by_number: Mapping[int | None, Axis]
    """None stands for all steps."""


@dataclass(frozen=True, repr=False)
class StepsNote(_Note):
    shown_attributes: Attributes
    """Those of the steps that are among the Dataset's `attrs`."""
    hidden_attributes: Mapping[Stamp, Attributes]


Note = TypeVar("Note", bound=_Note)


def note_of(labelled: Any, kind: type[Note]) -> Note | None:
    note = labelled.encoding.get(ENCODING_KEY)
    return note if isinstance(note, kind) else None


def common(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """The attributes that both have alike. NaN is like itself, and 1 is not like 1.0."""
    return {name: value for name, value in first.items() if repr(second.get(name)) == repr(value)}


def without(attributes: Mapping[str, Any], others: Mapping[str, Any]) -> dict[str, Any]:
    alike = common(attributes, others)
    return {name: value for name, value in attributes.items() if name not in alike}
