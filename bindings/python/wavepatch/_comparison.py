"""The result of compare()."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._measures import Errors, Measured, Report, plain_label, record_of, with_numbers


@dataclass(frozen=True)
class FieldComparison(Errors, Measured):
    beyond_bound: int
    """Values that differ by more than their bound."""
    mismatched: int
    """Values that are missing or infinite on one side only."""
    is_coordinate: bool
    pointwise_bound: float
    """If above 0, values also had to be within this fraction of their magnitude."""


class Comparison(Report[FieldComparison]):
    """True if the inputs agree. It prints as a table, and comparison["T"] has a field's errors."""

    def __init__(self, raw: Mapping[str, Any]) -> None:
        fields = [record_of(FieldComparison, with_numbers(field)) for field in raw["fields"]]
        super().__init__(raw, fields)
        self.agree: bool = raw["agree"]
        self.steps: int = raw["steps"]
        """How many were compared."""
        self.differences: list[str] = [remark["message"] for remark in raw["differences"]]
        """Each is a reason to keep both inputs."""
        self.notes: list[str] = [remark["message"] for remark in raw["notes"]]
        """What else differs, such as names and attributes, and what could not be compared."""

    def __bool__(self) -> bool:
        return self.agree

    def plot(self) -> Any:
        """A Matplotlib figure of each field's errors beside its bound."""
        import matplotlib.pyplot as plt

        figure, axes = plt.subplots(
            figsize=(7, 1.5 + 0.35 * len(self.fields)), layout="constrained"
        )
        marks = {"bound": ("bound", "|"), "max_error": ("largest", "o"), "rms_error": ("RMS", "x")}
        axes.set(xscale="log", xlabel="error", ylim=(len(self.fields), -1))
        for measure, (label, marker) in marks.items():
            rows = [row for row, field in enumerate(self.fields) if getattr(field, measure) > 0]
            if rows:
                sizes = [getattr(self.fields[row], measure) for row in rows]
                axes.plot(sizes, rows, marker, label=label, markersize=14 if marker == "|" else 6)
                axes.legend()
        labels = [f"{one.name}{' (exact)' * (one.max_error == 0)}" for one in self.fields]
        axes.set_yticks(range(len(labels)), [*map(plain_label, labels)])
        axes.set_title("The inputs agree" if self.agree else "The inputs differ")
        return figure
