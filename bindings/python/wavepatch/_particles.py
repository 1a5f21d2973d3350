"""Particle sets."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._info import Attributes, Component, FieldInfo, Named, component_number

if TYPE_CHECKING:
    from ._dataset import Step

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


class ParticleSet:
    """The particles of one name in a step. Their first n are a fair sample of them all."""

    def __init__(self, step: "Step", raw: Mapping[str, Any]) -> None:
        self._step = step
        self.name: str = raw["name"]
        self.count: int = raw["count"]
        self.attributes: Attributes = raw["attributes"]
        self.fields: Mapping[str, FieldInfo] = Named(
            {field["name"]: FieldInfo(field) for field in raw["fields"]}
        )
        self._stored = step._stored.call("open_particles", name=self.name)

    def level(self, level: int, readers: int, per_reader: int, scale: float = 2) -> range:
        """A level's places: level 0 has readers * per_reader, each next `scale` times as many."""
        places = self._stored.call(
            "places_of_level", level=level, readers=readers, per_reader=per_reader, scale=scale
        )
        return range(*places.result)

    def read(
        self,
        fields: str | Iterable[str] | None = None,
        *,
        fraction: float | None = None,
        places: range | None = None,
        bounds: Sequence[Limits] = (),
        where: Mapping[Any, Limits] | None = None,
        part: int = 0,
        parts: int = 1,
    ) -> dict[str, NDArray[Any]]:
        """An array per field, for the particles that meet all conditions, in one order.

        fields: those to return; by default all.
        fraction: a fair sample, from 0 to 1.
        places: instead, places in the level-of-detail order, such as range(1000) or a level().
        bounds: (low, high) for x, y and z. The high end is left out, and None is open.
        where: (low, high), both included, by field name or by (name, component or "magnitude").
        part, parts: readers that differ only in `part` get each particle once between them.
        """
        if fraction is not None and places is not None:
            raise InvalidArgumentError("give a fraction or places, not both")
        if fraction is not None:
            places = range(self._stored.call("count_of_fraction", fraction=fraction).result)
        elif places is None:
            places = range(self.count)
        if not isinstance(places, range) or places.step != 1:
            raise InvalidArgumentError(f"places are a range with step 1, not {places!r}")
        if len(bounds) > 3:
            raise InvalidArgumentError("bounds have a (low, high) for each of x, y and z")
        names = (
            [fields] if isinstance(fields, str) else list(self.fields if fields is None else fields)
        )
        if not names:
            return {}
        box = [_limits(limits, "a bound") for limits in [*bounds, *[(None, None)] * 3][:3]]
        self._step._dataset._note_reading()
        columns = self._stored.call(
            "read_particles",
            fields=names,
            first=places.start,
            end=places.stop,
            lo=[low for low, _ in box],
            hi=[high for _, high in box],
            filters=[self._filter(key, limits) for key, limits in (where or {}).items()],
            part=part,
            parts=parts,
        )
        arrays = {}
        for index, name in enumerate(columns.result):
            info = self.fields[name]
            column = columns.call("take_column", index=index)
            values = column.memory(*column.result).view(info.dtype)
            arrays[info.name] = (
                values.reshape(-1, info.components) if info.components > 1 else values
            )
        return arrays

    def _filter(
        self, key: str | tuple[str, Component], limits: Limits
    ) -> tuple[str, int, int | float, int | float]:
        if isinstance(key, str) and self.fields[key].components > 1:
            raise InvalidArgumentError(
                f"{key!r} has several components, so name ({key!r}, 0) or ({key!r}, 'magnitude')"
            )
        name, component = (key, 0) if isinstance(key, str) else key
        return name, component_number(component), *_limits(limits, f"the filter on {name!r}")

    def __len__(self) -> int:
        return self.count

    def __reduce__(self) -> tuple[Any, ...]:
        return _set_of, (self._step, self.name)

    def __repr__(self) -> str:
        return f"<wavepatch.ParticleSet {self.name!r}: {self.count} with {list(self.fields)}>"


def _set_of(step: "Step", name: str) -> ParticleSet:
    return step.particles[name]
