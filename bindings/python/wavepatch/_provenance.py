"""What xarray's model has no place for. Opening leaves it in `encoding`, where writing finds it."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ._info import Attributes
from ._placement import Axis, Placement
from ._values import attributes_for_xarray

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


@dataclass(frozen=True, repr=False)
class DatasetNote(_Note):
    """Of a labelled dataset, or of the variables of another."""

    folder: str
    numbers: tuple[int, ...]
    dimension: Hashable
    """The one that the steps make."""
    places: Mapping[Any, int]
    """Of the steps, by their values of that dimension's coordinate, if it has one."""
    is_lossy: bool

    def places_of(self, labelled: Any) -> list[int] | None:
        """Of the steps that something still has. None if they are not known."""
        coordinate = getattr(labelled, "coords", {}).get(self.dimension)
        if coordinate is None or not self.places:
            count = labelled.sizes.get(self.dimension, 1)
            return list(range(count)) if count == len(self.numbers) else None
        places = [self.places.get(time, -1) for time in np.ravel(coordinate.values).tolist()]
        return None if -1 in places or len(set(places)) < len(places) else places


@dataclass(frozen=True, repr=False)
class ArrayNote(_Note):
    """Of an array of that dataset. Coordinates keep theirs in arithmetic."""

    dataset: DatasetNote
    size: int
    errors: tuple[float, ...]
    """By the place of the step."""


Note = TypeVar("Note", bound=_Note)


def note_of(labelled: Any, kind: type[Note]) -> Note | None:
    note = labelled.encoding.get(ENCODING_KEY)
    return note if isinstance(note, kind) else None


def dataset_note_of(labelled: Any) -> DatasetNote | None:
    """Of a Dataset or a DataArray."""
    holders = [labelled, *getattr(labelled, "data_vars", {}).values()]
    holders += getattr(labelled, "coords", {}).values()
    return next((note.dataset for one in holders if (note := note_of(one, ArrayNote))), None)


def known_error(array: Any) -> tuple[float, ...] | None:
    """The bound of a DataArray in any of its steps. None if it was computed from lossy data."""
    note, field = note_of(array, ArrayNote), note_of(array, FieldNote)
    if note is not None:
        # concat() keeps only the notes of its first part.
        has_times = note.dataset.places and note.dataset.dimension in getattr(array, "coords", ())
        is_joined = array.size > note.size or (has_times and not note.dataset.places_of(array))
        error, is_known = max(note.errors, default=0), not is_joined
    elif field is not None:
        steps = len(field.by_step) if "time" in array.dims else 1
        error, is_known = field.in_any_step.error, array.size <= field.size * steps
    else:
        axes = (note_of(c, AxisNote) for c in getattr(array, "coords", {}).values())
        sources = [dataset_note_of(array), *(axis.grid for axis in axes if axis)]
        error, is_known = 0, not any(source and source.is_lossy for source in sources)
    return (error,) if is_known or array.dtype.kind not in "fc" else None


def _likeness(value: Any) -> Any:
    (value,) = attributes_for_xarray({"": value}).values()
    if not isinstance(value, np.ndarray | np.generic | float | int):
        return repr(value)
    array = np.asarray(value)
    is_nan = array.ndim == 0 and array.dtype.kind == "f" and math.isnan(array)
    return array.dtype, array.shape, is_nan or array.tobytes()


def common(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """The attributes that both have alike. NaN is like itself, and 1 is not like 1.0."""
    return {
        name: value
        for name, value in first.items()
        if name in second and (second[name] is value or _likeness(second[name]) == _likeness(value))
    }


def without(attributes: Mapping[str, Any], others: Mapping[str, Any]) -> dict[str, Any]:
    alike = common(attributes, others)
    return {name: value for name, value in attributes.items() if name not in alike}
