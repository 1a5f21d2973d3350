"""What fields of meshes and of particles say about themselves."""

import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError, NotFoundError

Attributes = dict[str, str | int | float | NDArray[Any] | list[str]]
Component = int | Literal["magnitude"]
T = TypeVar("T")

SHARE_OF_EACH_PART = 0.7071067
"""Of a complex number's tolerance, as the writer divides it. It is just below the root of 1/2."""


class Labels(NamedTuple):
    """What NetCDF and xarray call the axes of a field or a variable."""

    dimensions: tuple[str, ...] = ()
    """Those that it has in a step."""
    step_dimension: str = "time"
    """Empty for what is the same in all steps."""
    step_axis: int = 0
    is_coordinate: bool = False
    has_characters: bool = False
    """Its bytes are text."""


def _bounds_of_moduli(parts: tuple[float, ...]) -> tuple[float, ...]:
    """They err a little on the safe side, which gives the tolerance that was asked for."""
    scale = SHARE_OF_EACH_PART * math.sqrt(2)
    moduli = map(math.hypot, parts[::2], parts[1::2])
    return tuple(float(f"{modulus / scale:.14g}") for modulus in moduli)


def fill_as(dtype: np.dtype[Any], fill: Any) -> Any:
    """A missing complex number has the fill value in both parts."""
    return dtype.type(complex(fill, fill) if dtype.kind == "c" else fill)


class FieldInfo:
    """A field's metadata."""

    def __init__(self, raw: Mapping[str, Any]) -> None:
        self.name: str = raw["name"]
        self.dtype: np.dtype[Any] = np.dtype(raw["type"])
        self.components: int = raw["components"]
        self.codec: str = raw["codec"]
        self.tolerance: tuple[float, ...] = tuple(raw["tolerance"])
        """Per component, the largest error. 0 is exact. For complex numbers, of its modulus."""
        self.pointwise_tolerance: float = raw["pointwise_tolerance"]
        """If above 0, each value is also within this fraction of its own magnitude."""
        self._error = self.tolerance
        """Per stored number, of which a complex component has two."""
        if raw["meaning"] == "complex":
            self.dtype = np.promote_types(self.dtype, np.complex64)
            self.components //= 2
            self.tolerance = _bounds_of_moduli(self._error)
        names, step_dimension, step_axis, is_coordinate = raw["labels"]
        self._labels = Labels(
            tuple(names), step_dimension, step_axis, is_coordinate, raw["meaning"] == "character"
        )
        self.dimensions = self._labels.dimensions
        """The names of its axes, if it was written with any."""
        self._coarse_error: tuple[float, ...] = tuple(raw["coarse_error"])
        self.range: tuple[tuple[float, float], ...] = tuple(map(tuple, raw["range"]))
        """Per component, the lowest and highest finite value, without the fill value.

        A complex component has one for its real and one for its imaginary part.
        """
        self.fill: int | float | None = raw["fill"]
        self.stored_bytes: int = raw["stored_bytes"]
        self.attributes: Attributes = raw["attributes"]

    def __repr__(self) -> str:
        return f"<wavepatch.FieldInfo {self.name!r}: {self.components} x {self.dtype}>"


class MeshFieldInfo(FieldInfo):
    """The metadata of a field of a whole curvilinear or unstructured mesh."""

    def __init__(self, raw: Mapping[str, Any]) -> None:
        super().__init__(raw)
        self.centering: str = raw["centering"]
        """Whether samples lie on a "point" or on a "cell"."""

    def __repr__(self) -> str:
        kind = f"{self.components} x {self.dtype} on {self.centering}s"
        return f"<wavepatch.MeshFieldInfo {self.name!r}: {kind}>"


def component_number(component: Component) -> int:
    """As the library counts them."""
    if component == "magnitude":
        return -1
    if isinstance(component, str) or component < 0:
        raise InvalidArgumentError(f"a component is 0 or more, or 'magnitude', not {component!r}")
    return component


class Named(dict[str, T]):
    """A dict that says what it has when asked for something else."""

    def __missing__(self, name: str) -> T:
        raise NotFoundError(f"there is no {name!r} among {list(self)}")
