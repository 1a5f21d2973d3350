"""Makes the labelled steps that are added to a dataset go on from those that it has."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._dataset import Dataset, Step
from ._errors import InvalidArgumentError
from ._info import FieldInfo
from ._time_units import TimeUnits, recounted
from ._values import in_context

_OF_DATES = ("units", "calendar")
_OF_STORED_NUMBERS = {"scale_factor", "add_offset", "_Unsigned"}
# Arrays with more dates than these keep their own units, by which they are decoded.
_MOST_DATES = 1 << 16


def _arrays_of(step: Step) -> Iterator[FieldInfo]:
    yield from step.variables.values()
    blocks = [block for mesh in step.curvilinear.values() for block in mesh.values()]
    for grid in (*step.grids.values(), *blocks):
        yield from (FieldInfo(raw) for raw in grid._fields.values())


def _owners_of_bounds(attributes: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """Bounds without units have those of their coordinate."""
    return {
        str(own[key]): name
        for name, own in attributes.items()
        for key in ("bounds", "climatology")
        if key in own
    }


def _has_plain_numbers(variable: Any) -> bool:
    """Whether each is a time as it stands."""
    if variable.dtype.kind not in "iuf" or _OF_STORED_NUMBERS & set(variable.attrs):
        return False
    marks = [np.ravel(variable.attrs.get(name, ())) for name in ("_FillValue", "missing_value")]
    missing = np.concatenate([*marks, [np.iinfo(np.int64).min]])  # The last is xarray's NaT.
    return bool(np.isfinite(variable.values).all() and not np.isin(variable.values, missing).any())


class EarlierSteps:
    """A dataset that has steps. With `may_repeat`, new steps may take the place of those."""

    def __init__(self, dataset: Dataset, may_repeat: bool) -> None:
        self._dataset = dataset
        self._may_repeat = may_repeat
        self._last = dataset[-1]
        self._arrays = {array.name: array for array in _arrays_of(self._last)}
        self._attributes = {name: array.attributes for name, array in self._arrays.items()}

    def in_same_time_units(
        self, variables: Mapping[str, Any], clock: str | None, durations: Container[str]
    ) -> dict[str, Any]:
        """Those of xarray's encoded Variables that change. `clock` has the times of the steps."""
        attributes = {name: variable.attrs for name, variable in variables.items()}
        owners, old_owners = _owners_of_bounds(attributes), _owners_of_bounds(self._attributes)
        changed = {}
        for name, variable in variables.items():
            inherits = name in owners and "units" not in variable.attrs
            source = owners[name] if inherits else name
            old = self._attributes.get(source)
            if old is not None and "units" not in old and source in old_owners:
                old = self._attributes[old_owners[source]]
            own = TimeUnits.of(attributes[source], source in durations)
            wanted = TimeUnits.of(old or {}, source in durations)
            if old is None or own is None or wanted is None or own == wanted:
                continue
            is_needed = source == clock
            if not is_needed and (name in owners.values() or inherits):
                continue  # It stays in the units of its bounds, and they in its.
            if not (is_needed or variable.size <= _MOST_DATES):
                continue
            with in_context(f"variable {name!r} cannot be appended"):
                if not _has_plain_numbers(variable):
                    if is_needed:
                        raise InvalidArgumentError("it is packed or has gaps; let xarray decode it")
                    continue
                dtype = self._arrays[source].dtype
                dtype = dtype if dtype.kind in "iuf" else variable.dtype
                numbers, is_exact = recounted(variable.values, own, wanted, dtype)
            if is_exact or is_needed:
                stale = (*_OF_DATES, "_FillValue", "missing_value", "actual_range")
                new = changed[name] = variable.copy(data=numbers)
                new.attrs = {key: value for key, value in new.attrs.items() if key not in stale}
                new.attrs |= {key: old[key] for key in _OF_DATES if key in old and not inherits}
                new.encoding = {}
        return changed

    def numbers_at(self, clock: str | None, times: NDArray[Any] | None) -> list[int] | None:
        """For steps at these times, if any of them takes the place of one that is there."""
        if times is None or clock not in self._last.variables:
            return None
        old_times = self._dataset.times
        if not (repeated := times[np.isin(times, old_times)]).size:
            return None
        known = dict(zip(old_times.tolist(), self._dataset.numbers.tolist(), strict=True))
        if not self._may_repeat:
            raise InvalidArgumentError(
                f"step {known[repeated[0]]} already has the time {repeated[0]:.15g} "
                f"{self._attributes[str(clock)].get('units', '')}".rstrip()
                + "; leave out the times that are there, or pass repeat='replace'"
            )
        following = iter(range(self._last.number + 1, self._last.number + 1 + times.size))
        return [known[time] if time in known else next(following) for time in times.tolist()]

    def check_units(
        self,
        variables: Mapping[str, Any],
        clock: str | None,
        durations: Container[str],
        numbers: Container[int],
    ) -> None:
        """`numbers` are those of the new steps. Times are decoded by the units of their step."""
        if self._may_repeat and self._last.number in numbers:
            return
        for name in filter(self._attributes.__contains__, variables):
            both = variables[name].attrs, self._attributes[name]
            own, old = (str(attributes.get("units", "")) for attributes in both)
            if own == old or not (name == clock or (own and old)):
                continue
            if not all(TimeUnits.of(attributes, name in durations) for attributes in both):
                raise InvalidArgumentError(
                    f"{name!r} has the units {own!r}, but {old!r} in the dataset's last step; "
                    "convert it, or write another dataset"
                )
