"""The result of sweep()."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._measures import Errors, Measured, Report, record_of, with_numbers


@dataclass(frozen=True)
class Trial(Errors):
    """What one tolerance does to one field. With all tolerances at 0 it is lossless."""

    tolerance: float
    relative_tolerance: float
    pointwise_tolerance: float
    ratio: float
    stored_bytes: int


@dataclass(frozen=True, eq=False)
class Slice:
    """A plane through the middle of a field's first component. NaN is missing or hidden.

    Under a pointwise tolerance it has log10 of the magnitudes, and differences as their fractions.
    """

    caption: str
    trial: int
    """Its place among the field's trials."""
    bound: float
    values: NDArray[np.float64]
    differences: NDArray[np.float64]
    places: NDArray[np.float64] | None
    """Two coordinates for each value, unless the values are an image."""


@dataclass(frozen=True)
class FieldSweep(Measured):
    units: str
    raw_bytes: int
    fraction: float
    """The part of its values that was compressed."""
    trials: tuple[Trial, ...]
    """From the loosest tolerance to the lossless one."""
    slice: Slice | None


class Sweep(Report[FieldSweep]):
    """Prints as a table. sweep["T"].trials has a field's figures."""

    def __init__(self, raw: Mapping[str, Any], slices: Sequence[Slice | None] = ()) -> None:
        swept = []
        for place, field in enumerate(raw["fields"]):
            trials = tuple(record_of(Trial, with_numbers(trial)) for trial in field["trials"])
            own = {"trials": trials, "slice": slices[place] if slices else None}
            swept.append(record_of(FieldSweep, field | own))
        super().__init__(raw, swept)
        self.sampled: bool = raw["sampled"]
        """Whether the figures are estimates from a part of the values."""
        self.notes: list[str] = raw["notes"]

    def plot(self, *fields: str | tuple[str, str]) -> Any:
        """A Matplotlib figure of the curves and the slices of these fields, or of the first six."""
        from ._sweep_plot import draw_sweep  # It imports Matplotlib.

        return draw_sweep([self[key] for key in fields] or self.fields[:6])
