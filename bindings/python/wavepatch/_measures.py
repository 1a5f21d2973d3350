"""What the results of sweep() and compare() share."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Generic, TypeVar

from ._errors import InvalidArgumentError, NotFoundError

Record = TypeVar("Record")


def record_of(kind: type[Record], raw: Mapping[str, Any]) -> Record:
    """A dataclass from the members of a report that it has."""
    members: Any = kind
    return kind(**{member.name: raw[member.name] for member in fields(members)})


def with_numbers(raw: Mapping[str, Any]) -> dict[str, Any]:
    """JSON has null for an error that is infinite or undefined."""
    known = {name: math.nan if value is None else value for name, value in raw.items()}
    if raw["max_error"] == 0 and raw["values"] > 0:
        known["psnr"] = math.inf
    return known


@dataclass(frozen=True)
class Errors:
    """Of the values that are neither missing nor hidden. What is undefined is NaN."""

    bound: float
    max_error: float
    rms_error: float
    psnr: float
    """In dB."""
    max_pointwise_error: float
    mean_pointwise_error: float
    """These two are fractions of each original value that is not 0."""
    zeros_changed: int
    gradient_error: float
    """The RMS error of the slopes between neighbours, as a fraction of the RMS of the slopes."""
    max_gradient_error: float
    """In the units of a slope."""
    range: float
    values: int
    missing: int
    hidden: int


@dataclass(frozen=True)
class Measured:
    name: str
    mesh: str
    kind: str
    """That of its mesh, or "variable"."""


Item = TypeVar("Item", bound=Measured)


class Report(Generic[Item]):
    """Prints as a table, and gives its fields by name, or by mesh and name."""

    def __init__(self, raw: Mapping[str, Any], items: Sequence[Item]) -> None:
        self._text: str = raw["text"]
        self.fields = tuple(items)

    def __getitem__(self, key: str | tuple[str, str]) -> Item:
        found = [one for one in self.fields if key in (one.name, (one.mesh, one.name))]
        if not found:
            raise NotFoundError(f"{key!r} is not among {[one.name for one in self.fields]}")
        if len(found) > 1:
            meshes = [one.mesh for one in found]
            raise InvalidArgumentError(f"the meshes {meshes} each have it; give [mesh, field]")
        return found[0]

    def __iter__(self) -> Iterator[Item]:
        return iter(self.fields)

    def __repr__(self) -> str:
        return self._text.rstrip()


def plain_label(text: str) -> str:
    """Matplotlib would take a dollar sign for the start of a formula."""
    return text.replace("$", r"\$")
