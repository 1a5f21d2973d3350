"""Joins decoded Datasets along a dimension without loading them, which xarray.concat() would."""

import functools
import itertools
from collections.abc import Container, Hashable, Sequence
from typing import Any

import numpy as np
import xarray
from numpy.typing import NDArray

from ._encoding import PACKING
from ._errors import InvalidArgumentError
from ._indexing import Indices
from ._labelled_samples import FILL_NAMES
from ._lazy import lazy
from ._provenance import common

_HINT = "choose steps=[...] in which it is the same, or pass it in drop_variables"


def _index(picks: Indices) -> Any:
    is_span = picks.size and picks[-1] - picks[0] < picks.size
    return slice(int(picks[0]), int(picks[-1]) + 1) if is_span else picks


class _Joined:
    """A part that lacks the dimension is repeated along it, and a missing one is NaN."""

    def __init__(
        self, name: Hashable, parts: Sequence[Any], counts: Sequence[int], along: str
    ) -> None:
        present = [part for part in parts if part is not None]
        self.dimensions = next(
            (p.dims for p in present if along in p.dims), (along, *present[0].dims)
        )
        self._axis = self.dimensions.index(along)
        self._parts = parts
        self._starts = [0, *itertools.accumulate(counts)]
        first, *others = ({**part.sizes, along: self._starts[-1]} for part in present)
        if any(sizes != first for sizes in others):
            raise InvalidArgumentError(f"{name!r} changes its dimensions between steps; {_HINT}")
        self.shape = tuple(first[dimension] for dimension in self.dimensions)
        kinds = {"f" if part.dtype.kind in "biufc" else part.dtype.kind for part in present}
        if len(kinds) > 1:
            hint = "pass use_cftime=True" if kinds == {"M", "O"} else _HINT
            raise InvalidArgumentError(f"{name!r} changes its type between steps; {hint}")
        self.dtype: np.dtype[Any] = np.result_type(*{part.dtype for part in present})
        if len(present) < len(parts) and self.dtype.kind not in "Mm":
            self.dtype = np.promote_types(self.dtype, np.float32 if kinds == {"f"} else object)

    def product(self, picks: Sequence[Indices]) -> NDArray[Any]:
        result = np.empty([along.size for along in picks], self.dtype)
        ends = np.searchsorted(picks[self._axis], self._starts)
        for number in np.flatnonzero(np.diff(ends)).tolist():
            rows, part = slice(ends[number], ends[number + 1]), self._parts[number]
            target = result[(slice(None),) * self._axis + (rows,)]
            if part is None:
                target[...] = "NaT" if self.dtype.kind in "Mm" else np.nan
                continue
            own = list(picks)
            own[self._axis] = picks[self._axis][rows] - self._starts[number]
            index = dict(zip(self.dimensions, map(_index, own), strict=True))
            chosen = part.isel(index, missing_dims="ignore").compute()
            target[...] = chosen.set_dims(self.dimensions).values
        return result


def _refuse_other_units(name: Hashable, parts: Sequence[Any]) -> None:
    found = list(dict.fromkeys(str(part.attrs["units"]) for part in parts if "units" in part.attrs))
    if len(found) > 1:
        raise InvalidArgumentError(
            f"{name!r} changes its units from {found[0]!r} to {found[1]!r} between steps; {_HINT}"
        )


def _common_attributes(name: Hashable, parts: Sequence[Any]) -> dict[str, Any]:
    """Those that give stored numbers their meaning cannot be left out."""
    alike = functools.reduce(common, (part.attrs for part in parts))
    for key, value in (item for part in parts for item in part.attrs.items()):
        is_of_time = key == "calendar" or (key == "units" and " since " in str(value))
        if key not in alike and (is_of_time or key in (*PACKING, *FILL_NAMES, "_Unsigned")):
            raise InvalidArgumentError(
                f"{name!r} changes its {key} between steps; leave decoding on, or {_HINT}"
            )
    _refuse_other_units(name, parts)
    return dict(alike)


def join(
    datasets: Sequence[Any], counts: Sequence[int], along: str, varying: Container[Hashable]
) -> xarray.Dataset:
    """Of the variables that lack the dimension, those that are `varying` get it."""
    variables = {}
    for name in dict.fromkeys(name for dataset in datasets for name in dataset.variables):
        parts = [dataset.variables.get(name) for dataset in datasets]
        present = [part for part in parts if part is not None]
        if name not in varying and all(along not in part.dims for part in present):
            variables[name] = present[0]
        elif present[0].dims == (name,) and name != along:
            if not all(part.equals(present[0]) for part in present):
                raise InvalidArgumentError(
                    f"the coordinate {name!r} changes between steps; {_HINT}"
                )
            _refuse_other_units(name, present)
            variables[name] = present[0]
        else:
            joined = _Joined(name, parts, counts, along)
            encoding = functools.reduce(common, (part.encoding for part in present))
            attributes = _common_attributes(name, present)
            variables[name] = xarray.Variable(joined.dimensions, lazy(joined), attributes, encoding)
    coordinates = {
        name: variables.pop(name)
        for name in list(variables)
        if any(name in d.coords for d in datasets)
    }
    return xarray.Dataset(
        variables, coordinates, functools.reduce(common, (d.attrs for d in datasets))
    )
