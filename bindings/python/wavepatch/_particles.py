"""Particle sets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._info import Attributes, FieldInfo, Named
from ._queries import Limits, as_column, corners_of, filters_of

if TYPE_CHECKING:
    from ._dataset import Step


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
        corners = corners_of(bounds)
        names = (
            [fields] if isinstance(fields, str) else list(self.fields if fields is None else fields)
        )
        if not names:
            return {}
        self._step._dataset._note_reading()
        columns = self._stored.call(
            "read_particles",
            fields=names,
            first=places.start,
            end=places.stop,
            filters=filters_of(where, self.fields),
            part=part,
            parts=parts,
            **corners,
        )
        return {
            name: as_column(columns.call("take_column", index=index), self.fields[name])
            for index, name in enumerate(columns.result)
        }

    def __len__(self) -> int:
        return self.count

    def __reduce__(self) -> tuple[Any, ...]:
        return _set_of, (self._step, self.name)

    def __repr__(self) -> str:
        return f"<wavepatch.ParticleSet {self.name!r}: {self.count} with {list(self.fields)}>"


def _set_of(step: "Step", name: str) -> ParticleSet:
    return step.particles[name]
