"""Curvilinear meshes, and their blocks' fields as arrays that are read on demand."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._amr import boxes_in
from ._errors import InvalidArgumentError
from ._field import Field, Grid, check_centering
from ._info import Attributes, MeshFieldInfo, Named
from ._library import Reply
from ._queries import Limits, corners_of

if TYPE_CHECKING:
    from ._dataset import Step


class BlockField(Field):
    """A field of a block. Each of its levels also has the last point along each axis."""

    def _size_along(self, points: int, centering: str) -> int:
        cells = -(-(points - 1) >> self.level)
        return max(cells, 1) if centering == "cell" else cells + 1

    def _patches(self) -> Reply:
        return self._samples.stored.call("open_patches")


class Block(Grid):
    """A block of a curvilinear mesh, and its fields by name.

    It has no origin, spacing or direction: its field "position" says where its points are.
    """

    def __init__(self, mesh: "CurvilinearMesh", name: str) -> None:
        self.mesh = mesh
        self._number = mesh._numbers[name]
        super().__init__(mesh._step, mesh._raw["blocks"][self._number])

    def _take_place(self) -> None:
        """Its field "position" does."""

    def coordinates(self, centering: str = "point", level: int = 0) -> NoReturn:
        raise InvalidArgumentError(
            "the axes of a curvilinear block have no coordinates; its field 'position' has those "
            "of each point"
        )

    def positions(self, centering: str = "point", level: int = 0) -> NDArray[Any]:
        """Of a level's points, or the means of the corners of the cells that it samples."""
        check_centering(centering)
        points = self["position"].at_level(level)
        if centering == "point":
            return np.asarray(points)
        centres = np.asarray(self["position"], np.float64)
        for axis, size in enumerate(self.shape):
            if size > 1:
                first = np.arange(0, size - 1, 1 << level)
                centres = (centres.take(first, axis) + centres.take(first + 1, axis)) / 2
        return centres

    def boxes_meeting(self, bounds: Sequence[Limits]) -> list[tuple[slice, ...]]:
        """Indices of points at level 0 that hold every cell that may meet a box of the world.

        bounds: (low, high) for x, y and z, both included. None is open.
        """
        self._step._dataset._note_reading()
        found = self.mesh._stored.call(
            "block_boxes_meeting", block=self._number, **corners_of(bounds)
        )
        return [tuple(map(slice, *box)) for box in boxes_in(found, len(self.shape))]

    def _open(self, name: str) -> tuple[Reply, str]:
        stored = self.mesh._stored.call("open_block_field", block=self._number, name=name)
        return stored, "read_block"

    def __getitem__(self, name: str) -> BlockField:
        return BlockField(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Block, (self.mesh, self.name)

    def __repr__(self) -> str:
        return (
            f"<wavepatch.Block {self.name!r} of the mesh {self.mesh.name!r}: "
            f"{self.shape} points, fields {list(self)}>"
        )


class CurvilinearMesh(Mapping[str, Block]):
    """A curvilinear mesh of one step, and its blocks by name. An only block is usually named ""."""

    def __init__(self, step: "Step", raw: Mapping[str, Any]) -> None:
        self._step = step
        self._raw = raw
        self._numbers = Named({block["name"]: n for n, block in enumerate(raw["blocks"])})
        self.name: str = raw["name"]
        self.attributes: Attributes = raw["attributes"]
        self.max_level: int = raw["max_level"]
        """The coarsest level that all blocks have."""
        self.fields: Mapping[str, MeshFieldInfo] = Named(
            {field["name"]: MeshFieldInfo(field) for field in raw["fields"]}
        )
        """Those that any block has, with the ranges and the largest tolerance of all blocks."""

    @cached_property
    def _stored(self) -> Reply:
        return self._step._stored.call("open_curvilinear", name=self.name)

    def __getitem__(self, name: str) -> Block:
        return Block(self, name)

    def __contains__(self, name: object) -> bool:
        return name in self._numbers

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __reduce__(self) -> tuple[Any, ...]:
        return _mesh_of, (self._step, self.name)

    def __repr__(self) -> str:
        return (
            f"<wavepatch.CurvilinearMesh {self.name!r}: "
            f"blocks {list(self)}, fields {list(self.fields)}>"
        )


def _mesh_of(step: "Step", name: str) -> CurvilinearMesh:
    return step.curvilinear[name]
