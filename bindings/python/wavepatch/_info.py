"""What fields of meshes and of particles say about themselves."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

import numpy as np

from ._errors import InvalidArgumentError, NotFoundError

Attributes = dict[str, str | int | float]
Component = int | Literal["magnitude"]
T = TypeVar("T")


class FieldInfo:
    """A field's metadata."""

    def __init__(self, raw: Mapping[str, Any]) -> None:
        self.name: str = raw["name"]
        self.dtype: np.dtype[Any] = np.dtype(raw["type"])
        self.components: int = raw["components"]
        self.codec: str = raw["codec"]
        self.tolerance: tuple[float, ...] = tuple(raw["tolerance"])
        """Per component, the largest error. 0 is exact."""
        self._coarse_error: tuple[float, ...] = tuple(raw["coarse_error"])
        self.range: tuple[tuple[float, float], ...] = tuple(map(tuple, raw["range"]))
        """Per component, the lowest and highest finite value, without the fill value."""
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
