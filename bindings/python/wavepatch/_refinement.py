"""One refinement of an AMR mesh as a uniform grid over the whole domain."""

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from ._errors import InvalidArgumentError
from ._field import Field, Grid
from ._library import Reply
from ._placement import NO_TURN

if TYPE_CHECKING:
    from ._amr import AmrMesh


def in_xyz(indices: Sequence[int], dimensions: int, missing: int) -> list[int]:
    """From NumPy's order. `missing` stands for z in 2D."""
    if len(indices) != dimensions:
        raise InvalidArgumentError(f"{tuple(indices)} does not have {dimensions} indices")
    return [*map(operator.index, reversed(indices)), missing][:3]


def leaves_gaps(unrefined: str) -> bool:
    if unrefined not in ("coarser", "gap"):
        raise InvalidArgumentError(f"unrefined is 'coarser' or 'gap', not {unrefined!r}")
    return unrefined == "gap"


class RefinementField(Field):
    """Its centering is "staggered" if it is nodal along some axes only."""

    def __init__(self, grid: Grid, name: str, level: int = 0) -> None:
        super().__init__(grid, name, level)
        if len(set(self._centerings)) > 1:
            self.centering = "staggered"

    def _refuse_patches(self, *_: Any, **__: Any) -> NoReturn:
        raise InvalidArgumentError("a value query on an AMR mesh is its field's boxes_meeting()")

    patch_ranges = patches_meeting = _refuse_patches


class Refinement(Grid):
    """Index 0 of its fields is the domain's first sample, whatever index the mesh gives that."""

    def __init__(self, mesh: "AmrMesh", refinement: int, unrefined: str) -> None:
        raw = mesh._raw
        ratio = np.prod([[1, 1, 1], *raw["ratios"][:refinement]], axis=0)
        points = np.subtract(raw["hi"], raw["lo"]) * ratio + (np.arange(3) < raw["dimensions"])
        placement = {
            "points": points.tolist(),
            "spacing": np.divide(raw["spacing"], ratio).tolist(),
            "coordinates": [[], [], []],
            "direction": NO_TURN,
            "max_level": 0,
        }
        super().__init__(mesh._step, {**raw, **placement})
        self.mesh = mesh
        self.refinement = refinement
        self._unrefined = unrefined
        self._leave_gaps = leaves_gaps(unrefined)
        self._first = np.multiply(raw["lo"], ratio).tolist()
        self.start: tuple[int, ...] = tuple(reversed(self._first[: raw["dimensions"]]))
        """The mesh's index of the sample that is at 0 here."""

    def _centerings_of(self, field: Mapping[str, Any]) -> tuple[str, ...]:
        by_axis = reversed(field["nodal"][: len(self.shape)])
        return tuple("point" if nodal else "cell" for nodal in by_axis)

    def _open(self, name: str) -> tuple[Reply, str]:
        stored = self.mesh._open(name, self.refinement, self._leave_gaps, self._first)
        return stored, "read_refinement"

    def __getitem__(self, name: str) -> RefinementField:
        return RefinementField(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Refinement, (self.mesh, self.refinement, self._unrefined)

    def __repr__(self) -> str:
        return f"<wavepatch.Grid of refinement {self.refinement} of {self.mesh!r}>"
