"""Samples that bring their own place, metadata and error bound."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._curvilinear import Block, BlockField
from ._dataset import Step
from ._field import Field
from ._info import FieldInfo, Labels, fill_as
from ._locations import folder_of
from ._placement import Axis, Placement
from ._scratch import Scattered
from ._variable import Variable


def error_bound(field: FieldInfo, level: int = 0) -> tuple[float, ...]:
    """Per component, or for the two parts of each complex one."""
    return field._coarse_error if level > 0 else field._error


class Origin(NamedTuple):
    """Where something was read."""

    folder: str
    numbers: tuple[int, ...]
    """Of its step, or of all that it may be."""
    grid: str

    @staticmethod
    def of(step: Step, grid: str = "") -> "Origin":
        return Origin(folder_of(step._dataset._arguments[0]), (step.number,), grid)


class Original(NamedTuple):
    """A stored field whose chunks the writer can take, in place of compressing its values again."""

    step: Step
    names: tuple[str, str, str, str]
    """Of the kind, the mesh, the field and the block."""
    codec: str

    @staticmethod
    def of(step: Step, kind: str, mesh: str, field: FieldInfo, block: str = "") -> "Original":
        return Original(step, (kind, mesh, field.name, block), field.codec)


@dataclass(frozen=True)
class Source:
    samples: Field | Variable | Scattered | NDArray[Any]
    placement: Placement | None
    centering: str
    attributes: Mapping[str, Any]
    fill: int | float | None
    error: tuple[float, ...] | None
    """As error_bound() gives it, or one for all. None if only the caller can know."""
    origin: Origin | None = None
    part: tuple[slice, ...] = ()
    """What this rank writes of the samples."""
    labels: Labels = Labels()  # noqa: RUF009
    original: Original | None = None

    @staticmethod
    def of_values(
        values: Any, info: FieldInfo, centering: str = "", original: Original | None = None
    ) -> "Source":
        """For values that have no place on a grid."""
        about = (info.attributes, info.fill, error_bound(info))
        return Source(values, None, centering, *about, labels=info._labels, original=original)

    @staticmethod
    def of_variable(variable: Variable) -> "Source":
        original = Original.of(variable._step, "variable", variable.name, variable)
        source = Source.of_values(variable, variable, original=original)
        return replace(source, origin=Origin.of(variable._step))

    @staticmethod
    def of_field(field: Field) -> "Source":
        stored = Placement.of_stored(field.grid._raw)
        axes = tuple(axis.coarsened(field.level, field.centering) for axis in stored.axes)
        grid = field.grid
        original = Original.of(grid._step, "grid", grid.name, field)
        if isinstance(grid, Block):
            original = Original.of(grid._step, "curvilinear", grid.mesh.name, field, grid.name)
        if isinstance(field, BlockField):
            axes = tuple(Axis(field._size_along(axis.count, "point")) for axis in stored.axes)
        return Source(
            field,
            replace(stored, axes=axes),
            field.centering,
            field.attributes,
            field.fill,
            error_bound(field, field.level),
            Origin.of(field.grid._step, field.grid.name),
            labels=field._labels,
            original=original if field.level == 0 else None,
        )

    def identity(self) -> str:
        """The same on ranks that have the same samples."""
        if isinstance(field := self.samples, Field):
            return repr((field.grid._step._token, field.grid, field.name, field.level))
        if isinstance(self.samples, Scattered):
            return self.samples.digest()
        return hashlib.blake2b(np.ascontiguousarray(self.samples).data).hexdigest()

    def read(self, fill: Any) -> NDArray[Any]:
        """Missing samples are masked if they are to get another fill value."""
        samples = self.samples.read() if isinstance(self.samples, Scattered) else self.samples
        values: NDArray[Any] = samples[self.part or ...]
        if self.fill is None or fill == self.fill:
            return values
        is_nan = self.fill != self.fill
        missing = np.isnan(values) if is_nan else values == fill_as(values.dtype, self.fill)
        return np.ma.MaskedArray(values, missing)
