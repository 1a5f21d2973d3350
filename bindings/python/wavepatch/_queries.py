"""What queries of particles, of cells and of blocks have in common."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._info import Component, FieldInfo, component_number
from ._library import Reply

Limits = tuple[float | None, float | None]


def _limit(given: Any, otherwise: float) -> int | float:
    """Integers stay integers, since a float cannot tell large ids apart."""
    if given is None:
        return otherwise
    return int(given) if isinstance(given, int | np.integer) else float(given)


def _limits(given: Any, of_what: str) -> tuple[int | float, int | float]:
    try:
        low, high = given
        return _limit(low, -math.inf), _limit(high, math.inf)
    except (TypeError, ValueError):
        raise InvalidArgumentError(f"{of_what} needs (low, high), not {given!r}") from None


def corners_of(bounds: Sequence[Limits]) -> dict[str, Any]:
    """As the library's arguments "lo" and "hi"."""
    if len(bounds) > 3:
        raise InvalidArgumentError("bounds have a (low, high) for each of x, y and z")
    box = [_limits(limits, "a bound") for limits in [*bounds, *[(None, None)] * 3][:3]]
    return {"lo": [low for low, _ in box], "hi": [high for _, high in box]}


def filters_of(
    where: Mapping[str | tuple[str, Component], Limits] | None, fields: Mapping[str, FieldInfo]
) -> list[tuple[str, int, int | float, int | float]]:
    filters = []
    for key, limits in (where or {}).items():
        if isinstance(key, str) and len(fields[key].range) > 1:
            raise InvalidArgumentError(
                f"{key!r} has several components, so name ({key!r}, 0) or ({key!r}, 'magnitude')"
            )
        name, component = (key, 0) if isinstance(key, str) else key
        low, high = _limits(limits, f"the filter on {name!r}")
        filters.append((name, component_number(component), low, high))
    return filters


def as_column(taken: Reply, field: FieldInfo) -> NDArray[Any]:
    """The rows that the reply holds, without a copy."""
    values = taken.memory(*taken.result).view(field.dtype)
    return values.reshape(-1, field.components) if field.components > 1 else values
