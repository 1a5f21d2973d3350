"""Unstructured meshes, and the pieces that are read of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._cell_types import CellType
from ._info import Attributes, MeshFieldInfo, Named
from ._library import Reply
from ._queries import Limits, as_column, corners_of, filters_of

if TYPE_CHECKING:
    from ._dataset import Step


@dataclass(eq=False, repr=False)
class MeshPiece:
    """Cells with their points, each once and in the order of the whole mesh.

    piece[name] is a field, with a row for each point or cell. Points count from 0 in the piece.
    """

    mesh: "UnstructuredMesh"
    fields: dict[str, NDArray[Any]]
    cell_types: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    """Cell i has the points connectivity[offsets[i] : offsets[i + 1]]."""
    connectivity: NDArray[np.int64]
    faces: NDArray[np.int64]
    """For each polyhedron, its number of faces, and for each of those its size and its points."""
    point_numbers: NDArray[np.int64]
    """Their places in the order of the whole mesh."""
    cell_numbers: NDArray[np.int64]
    point_ids: NDArray[np.int64] | None
    """None if the mesh has none."""
    cell_ids: NDArray[np.int64] | None
    ghost_points: NDArray[np.bool_] | None
    """True for what belongs to another part. None without ghost layers."""
    ghost_cells: NDArray[np.bool_] | None

    @property
    def points(self) -> int:
        return len(self.point_numbers)

    @property
    def cells(self) -> int:
        return len(self.cell_types)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.fields[name]

    def __contains__(self, name: object) -> bool:
        return name in self.fields

    def __repr__(self) -> str:
        return (
            f"<wavepatch.MeshPiece of {self.mesh.name!r}: {self.points} points, "
            f"{self.cells} cells, fields {list(self.fields)}>"
        )


class UnstructuredMesh:
    """An unstructured mesh of one step."""

    def __init__(self, step: "Step", raw: Mapping[str, Any]) -> None:
        self._step = step
        self._raw = raw
        self.name: str = raw["name"]
        self.attributes: Attributes = raw["attributes"]
        self.points: int = raw["points"]
        self.cells: int = raw["cells"]
        self.cells_by_type: dict[CellType, int] = {
            CellType(number): count for number, count in raw["cells_by_type"]
        }
        self.fields: Mapping[str, MeshFieldInfo] = Named(
            {field["name"]: MeshFieldInfo(field) for field in raw["fields"]}
        )
        """The first is "position"."""
        self.is_poly_data: bool = raw["is_poly_data"]
        self.point_id_name: str | None = raw["point_id_name"] or None
        """What VTK calls the ids. None if there are none."""
        self.cell_id_name: str | None = raw["cell_id_name"] or None

    @cached_property
    def _stored(self) -> Reply:
        return self._step._stored.call("open_unstructured", name=self.name)

    def read(
        self,
        fields: str | Iterable[str] | None = None,
        *,
        bounds: Sequence[Limits] = (),
        where: Mapping[Any, Limits] | None = None,
        part: int = 0,
        parts: int = 1,
        ghost_layers: int = 0,
    ) -> MeshPiece:
        """The cells that meet all conditions.

        fields: those to return; by default all. The position always comes, and so do the fields
            that hide samples or shape cells.
        bounds: (low, high) for x, y and z, both included, which the box around a cell meets.
        where: (low, high), both included, by field name or by (name, component or "magnitude").
            A point field's values on a cell's points must reach into the interval or across it.
        part, parts: readers that differ only in `part` get each cell once between them.
        ghost_layers: of the other parts' cells around this one's.
        """
        names = [fields] if isinstance(fields, str) else self.fields if fields is None else fields
        self._step._dataset._note_reading()
        piece = self._stored.call(
            "read_cells",
            fields=["position", *names],
            filters=filters_of(where, self.fields),
            part=part,
            parts=parts,
            ghost_layers=ghost_layers,
            **corners_of(bounds),
        )

        def take(name: str, dtype: type = np.int64) -> NDArray[Any]:
            taken = piece.call("take_piece_array", name=name)
            return taken.memory(*taken.result).view(dtype)

        columns = {
            name: as_column(piece.call("take_piece_column", index=index), self.fields[name])
            for index, name in enumerate(piece.result)
        }
        return MeshPiece(
            mesh=self,
            fields=Named(columns),
            cell_types=take("cell_types", np.uint8),
            offsets=take("offsets"),
            connectivity=take("connectivity"),
            faces=take("faces"),
            point_numbers=take("point_numbers"),
            cell_numbers=take("cell_numbers"),
            point_ids=take("point_ids") if self.point_id_name else None,
            cell_ids=take("cell_ids") if self.cell_id_name else None,
            ghost_points=take("ghost_points", np.bool_) if ghost_layers else None,
            ghost_cells=take("ghost_cells", np.bool_) if ghost_layers else None,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _mesh_of, (self._step, self.name)

    def __repr__(self) -> str:
        return (
            f"<wavepatch.UnstructuredMesh {self.name!r}: {self.points} points, "
            f"{self.cells} cells, fields {list(self.fields)}>"
        )


def _mesh_of(step: "Step", name: str) -> UnstructuredMesh:
    return step.unstructured[name]
