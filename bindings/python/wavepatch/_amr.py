"""AMR meshes, and their fields as boxes. Indices are in NumPy's order, [z, y, x]."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._info import Attributes, Component, FieldInfo, Named, component_number
from ._library import Reply
from ._refinement import Refinement, RefinementField, in_xyz, leaves_gaps

if TYPE_CHECKING:
    from ._dataset import Step


class Box(NamedTuple):
    """The indices from `start` up to, but not including, `stop`."""

    start: tuple[int, ...]
    stop: tuple[int, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(stop - start for start, stop in zip(self.start, self.stop, strict=True))


def boxes_in(reply: Reply, dimensions: int) -> list[Box]:
    corners = reply.memory(*reply.result).view(np.int64).reshape(-1, 2, 3)
    return [Box(tuple(lo), tuple(hi)) for lo, hi in corners[..., dimensions - 1 :: -1].tolist()]


class AmrField(FieldInfo):
    """A field on all refinements. Its tolerance and its range hold for all of them."""

    def __init__(self, mesh: "AmrMesh", name: str) -> None:
        raw = mesh._fields[name]
        super().__init__(raw)
        self.mesh = mesh
        self.nodal = "".join(axis for axis, nodal in zip("xyz", raw["nodal"], strict=True) if nodal)
        """The axes along which the samples lie between the cells, such as "x". "" is on cells."""

    def at_refinement(self, refinement: int, unrefined: str = "coarser") -> RefinementField:
        """The whole domain as one uniform array, as in AmrMesh.at_refinement()."""
        return self.mesh.at_refinement(refinement, unrefined)[self.name]

    def boxes(self, refinement: int, part: int = 0, parts: int = 1) -> list[Box]:
        """Its samples on the mesh's boxes: one more than the cells along a nodal axis."""
        more = [axis in self.nodal for axis in "zyx"[-len(self.mesh.shape) :]]
        return [
            Box(start, tuple(map(operator.add, stop, more)))
            for start, stop in self.mesh.boxes(refinement, part, parts)
        ]

    def read_boxes(
        self,
        refinement: int,
        boxes: Iterable[tuple[Sequence[int], Sequence[int]]] | None = None,
        unrefined: str = "coarser",
    ) -> list[NDArray[Any]]:
        """An array for each of boxes(), or for any boxes in the domain. No patch is read twice."""
        dimensions = len(self.mesh.shape)
        components = (self.components,) if self.components > 1 else ()
        arrays, regions = [], []
        for start, stop in self.boxes(refinement) if boxes is None else boxes:
            corners = in_xyz(start, dimensions, 0), in_xyz(stop, dimensions, 1)
            shape = np.maximum(np.subtract(stop, start), 0)
            arrays.append(np.empty((*shape, *components), self.dtype))
            regions.append((*corners, arrays[-1]))
        self.mesh._step._dataset._note_reading()
        self._open(refinement, unrefined).call("read_refinement", boxes=regions)
        return arrays

    def boxes_meeting(
        self, refinement: int, low: float, high: float, component: Component = 0
    ) -> list[Box]:
        """The boxes of samples that a threshold or isosurface in that interval may need.

        It reads no samples.
        """
        found = self._open(refinement).call(
            "amr_boxes_meeting", low=low, high=high, component=component_number(component)
        )
        return boxes_in(found, len(self.mesh.shape))

    def _open(self, refinement: int, unrefined: str = "coarser") -> Reply:
        return self.mesh._open(self.name, refinement, leaves_gaps(unrefined), [0, 0, 0])

    def __array__(self, *_: Any, **__: Any) -> NDArray[Any]:
        raise InvalidArgumentError("an AMR field is no array; use at_refinement() or read_boxes()")

    def __reduce__(self) -> tuple[Any, ...]:
        return AmrField, (self.mesh, self.name)

    def __repr__(self) -> str:
        refinements = self.mesh.refinements
        return f"<wavepatch.AmrField {self.name!r}: {self.dtype} in {refinements} refinements>"


class AmrMesh(Mapping[str, AmrField]):
    """A block-structured AMR mesh of one step, and its fields by name."""

    def __init__(self, step: "Step", raw: Mapping[str, Any]) -> None:
        dimensions = raw["dimensions"]
        self._step = step
        self._raw = raw
        self._fields: Named[Any] = Named({field["name"]: field for field in raw["fields"]})
        self.name: str = raw["name"]
        self.attributes: Attributes = raw["attributes"]
        self.start: tuple[int, ...] = tuple(reversed(raw["lo"][:dimensions]))
        """The index of the first cell of refinement 0."""
        self.shape = Box(self.start, tuple(reversed(raw["hi"][:dimensions]))).shape
        """The cells of refinement 0."""
        self.ratios = [tuple(reversed(ratio[:dimensions])) for ratio in raw["ratios"]]
        """For each refinement after the first, into how many it cuts a cell of the one before."""
        self.refinements = len(self.ratios) + 1
        self.origin: tuple[float, ...] = tuple(raw["origin"])
        """The domain's lower corner, as x, y, z."""
        self.spacing: tuple[float, ...] = tuple(raw["spacing"])
        """Of refinement 0, as x, y, z."""

    def boxes(self, refinement: int, part: int = 0, parts: int = 1) -> list[Box]:
        """A refinement's cells; or one of `parts` shares of them, as for a rank that restarts."""
        found = self._call("amr_boxes", refinement=refinement, part=part, parts=parts)
        return boxes_in(found, len(self.shape))

    def at_refinement(self, refinement: int, unrefined: str = "coarser") -> Refinement:
        """The whole domain as a uniform grid. Its fields read only what an index needs.

        unrefined: what they give where the refinement has no box. "coarser" is the value of the
            finest cell there. "gap" is the fill value; without one NaN, or 0 for integers.
        """
        if not 0 <= operator.index(refinement) < self.refinements:
            raise InvalidArgumentError(
                f"there is no refinement {refinement}; "
                f"the refinements are 0 to {self.refinements - 1}"
            )
        return Refinement(self, operator.index(refinement), unrefined)

    def _open(self, name: str, refinement: int, leave_gaps: bool, first: Sequence[int]) -> Reply:
        """A field in the library. Its boxes are counted from `first`, which is in x, y, z."""
        return self._call(
            "open_refinement", name=name, refinement=refinement, leave_gaps=leave_gaps, first=first
        )

    def _call(self, call: str, /, **arguments: Any) -> Reply:
        further = self._raw.get("further_ratios", [])
        return self._step._stored.call(call, mesh=self.name, further_ratios=further, **arguments)

    def _refined_by(self, ratios: Sequence[Sequence[int]]) -> "AmrMesh":
        """With further refinements that have no boxes. The ratios are in x, y, z order."""
        more = {"ratios": [*self._raw["ratios"], *ratios], "further_ratios": ratios}
        return AmrMesh(self._step, {**self._raw, **more})

    def __getitem__(self, name: str) -> AmrField:
        return AmrField(self, name)

    def __contains__(self, name: object) -> bool:
        return name in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return _mesh_of, (self._step, self.name)

    def __repr__(self) -> str:
        return (
            f"<wavepatch.AmrMesh {self.name!r}: {self.refinements} refinements over "
            f"{self.shape} cells, fields {list(self)}>"
        )


def _mesh_of(step: "Step", name: str) -> AmrMesh:
    return step.amr[name]
