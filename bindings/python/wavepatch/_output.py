"""One rank's description of a step. Making it checks nothing: writing does, for all ranks."""

import abc
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, overload

from numpy.typing import ArrayLike, NDArray

from ._info import Labels

if TYPE_CHECKING:
    from ._amr import AmrMesh
    from ._curvilinear import Block
    from ._particles import ParticleSet
    from ._unstructured import MeshPiece, UnstructuredMesh


class OutputField:
    """An array with settings of its own, wherever a plain array may stand.

    values: None if boxes are added later, or if the rank has none.
    start: the grid's index of the first sample, [z, y, x]; by default the grid's `start`.
    options: tolerance, relative_tolerance, pointwise_tolerance, fill, codec, allow_gaps,
    inherited_error.
    """

    def __init__(
        self,
        values: ArrayLike | None = None,
        *,
        start: Sequence[int] | None = None,
        centering: str = "point",
        attributes: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        self._boxes: list[tuple[Any, Sequence[int] | None]] = (
            [] if values is None else [(values, start)]
        )
        self.centering = centering
        self.attributes = attributes
        self._options = options
        self._labels = Labels()

    def add_box(self, values: ArrayLike, start: Sequence[int]) -> None:
        """For a rank that has several parts of a grid's field."""
        self._boxes.append((values, start))


class OutputVariable(OutputField):
    """A number, text, or an array of any shape that is on no mesh, with settings of its own.

    dimensions: a name for each axis.
    shape, start: the whole shape and this rank's first row, where each rank has some rows.
    is_constant: it is the same in all steps, so it is stored once.
    is_coordinate: it says where other values are, so the writer's tolerance does not reach it.
    options: as for OutputField.
    """

    def __init__(
        self,
        values: Any = None,
        *,
        dimensions: str | Sequence[str] | None = None,
        shape: int | Sequence[int] | None = None,
        start: int | Sequence[int] | None = None,
        is_constant: bool | None = None,
        is_coordinate: bool | None = None,
        attributes: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(attributes=attributes, **options)
        first: Any = start
        self._boxes = [] if values is None else [(values, first)]
        self.shape = shape
        said = {
            "dimensions": (dimensions,) if isinstance(dimensions, str) else dimensions,
            "step_dimension": None if is_constant is None else "" if is_constant else "time",
            "is_coordinate": None if is_coordinate is None else bool(is_coordinate),
        }
        self._said: dict[str, Any] = {
            name: value for name, value in said.items() if value is not None
        }


def boxes_of(values: Any) -> list[tuple[Any, Any]]:
    """The arrays of a field, as a caller may give it, each with its start."""
    return values._boxes if isinstance(values, OutputField) else [(values, None)]


Fields = Mapping[str, ArrayLike | OutputField]


@dataclass
class OutputGrid:
    """A grid and its fields, which are [z, y, x] or [y, x], with components as a last axis."""

    fields: Fields
    _: KW_ONLY
    name: str = ""
    shape: Sequence[int] | None = None
    """Points of the whole grid, [z, y, x] or [y, x]. By default the arrays fill it."""
    start: Sequence[int] | None = None
    """The grid's index of the arrays' first sample, in the same order."""
    origin: Sequence[float] | None = None
    """As x, y, z."""
    spacing: Sequence[float] | float | None = None
    coordinates: Mapping[str, ArrayLike] | None = None
    """For rectilinear axes: by "x", "y" or "z", a coordinate per point."""
    direction: ArrayLike | None = None
    """Turns a uniform grid about its origin: its columns are where the x, y and z axes point."""


class OutputAmrField:
    """A field of an AMR mesh. Its arrays are [z, y, x] or [y, x], with components as a last axis.

    nodal: the axes along which the samples lie between the cells, such as "x" or "xyz". An array
        has one more sample than its box has cells along them.
    options: as for OutputField.
    """

    def __init__(
        self, *, nodal: str = "", attributes: Mapping[str, Any] | None = None, **options: Any
    ) -> None:
        self.nodal = nodal
        self._field = OutputField(attributes=attributes, **options)
        self._refinements: list[int] = []

    def add_box(self, refinement: int, values: ArrayLike, start: Sequence[int]) -> None:
        """`values` are read in place, so slice the ghost layers off. `start` is [z, y, x]."""
        self._refinements.append(refinement)
        self._field.add_box(values, start)


@dataclass
class OutputAmr:
    """A block-structured AMR mesh. It has the boxes that its fields are given on all ranks."""

    fields: Mapping[str, OutputAmrField]
    _: KW_ONLY
    shape: Sequence[int]
    """The cells of refinement 0, [z, y, x] or [y, x]."""
    ratios: Sequence[int | Sequence[int]]
    """For each refinement after the first: one for all axes, or one for each in the same order."""
    name: str = ""
    start: Sequence[int] | None = None
    """The index of the first cell of refinement 0, if it is not 0."""
    origin: Sequence[float] | None = None
    """The domain's lower corner, as x, y, z."""
    spacing: Sequence[float] | float | None = None
    """Of refinement 0, as x, y, z."""
    attributes: Mapping[str, Any] | None = None
    allow_gaps: bool = False
    """Whether refinement 0 may leave parts of the domain out."""

    @staticmethod
    def like(mesh: "AmrMesh", fields: Mapping[str, OutputAmrField]) -> "OutputAmr":
        """With the name, the geometry and the attributes of a mesh that was read."""
        alike = ("shape", "ratios", "name", "start", "origin", "spacing", "attributes")
        has_holes = sum(math.prod(box.shape) for box in mesh.boxes(0)) < math.prod(mesh.shape)
        return OutputAmr(fields, allow_gaps=has_holes, **{k: getattr(mesh, k) for k in alike})


@dataclass
class OutputBlock:
    """A block of a curvilinear mesh. Its fields are as a grid's; one is named "position"."""

    fields: Fields
    _: KW_ONLY
    name: str = ""
    shape: Sequence[int] | None = None
    """Points of the whole block, [z, y, x] or [y, x]. By default the positions fill it."""
    start: Sequence[int] | None = None
    """The block's index of the arrays' first sample, in the same order."""


@dataclass
class OutputCurvilinear:
    """A curvilinear mesh. A rank may leave out the blocks of which it has nothing."""

    blocks: "Sequence[OutputBlock | Block]"
    _: KW_ONLY
    name: str = ""
    attributes: Mapping[str, Any] | None = None


PIECE_ARRAYS = (
    *("cell_types", "connectivity", "offsets", "faces", "point_ids", "cell_ids"),
    *("ghost_points", "ghost_cells", "point_numbers", "cell_numbers"),
)


@dataclass
class OutputUnstructured:
    """A rank's piece of an unstructured mesh. Its points count from 0.

    A field has a row for each point, or with OutputField(centering="cell") for each cell. One is
    named "position".
    """

    fields: Fields
    _: KW_ONLY
    cell_types: ArrayLike
    """A CellType or its name for all cells, or a number for each."""
    connectivity: ArrayLike
    """The points of each cell: as a row for each, or one cell after the other."""
    offsets: ArrayLike | None = None
    """Where each cell starts, and last where the last one ends. Types of a fixed size need none."""
    faces: ArrayLike | None = None
    """For each polyhedron, its number of faces, and for each of those its size and its points."""
    point_ids: ArrayLike | None = None
    """Points of different ranks are one point if they have the same id and the same place."""
    cell_ids: ArrayLike | None = None
    ghost_points: ArrayLike | None = None
    """True for a copy of another rank's point."""
    ghost_cells: ArrayLike | None = None
    """True for a copy of another rank's cell, which is left out."""
    point_numbers: ArrayLike | None = None
    """Places in the order of the whole mesh, as a read gives them. By default it is by rank."""
    cell_numbers: ArrayLike | None = None
    name: str = ""
    attributes: Mapping[str, Any] | None = None
    is_poly_data: bool = False
    """VTK then gets it as poly data, which has only vertices, lines, polygons and strips."""
    point_id_name: str = "GlobalPointIds"
    """Of the array in which VTK gets the ids."""
    cell_id_name: str = "GlobalCellIds"

    @staticmethod
    def like(piece: "MeshPiece", fields: Fields) -> "OutputUnstructured":
        """With the cells, the order, the name and the attributes of a piece that was read."""
        alike = ("name", "attributes", "is_poly_data", "point_id_name", "cell_id_name")
        of_mesh = {key: value for key in alike if (value := getattr(piece.mesh, key)) is not None}
        arrays = {name: getattr(piece, name) for name in PIECE_ARRAYS}
        return OutputUnstructured(fields, **arrays, **of_mesh)


@dataclass
class OutputParticles:
    """Particles with attributes. Each field has a row per particle; one is named "position"."""

    fields: "Fields | NDArray[Any] | ParticleSet"
    """By name, as a structured array, or a set that was read."""
    _: KW_ONLY
    attributes: Mapping[str, Any] | None = None


@dataclass
class PlannedBlocks:
    """A curvilinear mesh. Its blocks are copied, kept and shared out as grids are."""

    name: str
    attributes: Mapping[str, Any]
    blocks: list[OutputGrid]


@dataclass
class PlannedStep:
    """What a step is to hold. It has a number and a time if it was read, or labelled with them."""

    grids: list[OutputGrid]
    particles: dict[str, Any]
    number: int | None = None
    time: float | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict)
    amr: "list[OutputAmr | AmrMesh]" = field(default_factory=list)
    curvilinear: list[PlannedBlocks] = field(default_factory=list)
    unstructured: "list[OutputUnstructured | UnstructuredMesh | MeshPiece]" = field(
        default_factory=list
    )
    variables: dict[str, Any] = field(default_factory=dict)
    is_labelled: bool = False
    """Its fields keep the names of their dimensions, since their coordinates are there too."""

    def grids_and_blocks(self) -> Iterator[tuple[str | None, OutputGrid]]:
        """Each with the name of its curvilinear mesh, or None."""
        yield from ((None, grid) for grid in self.grids)
        yield from ((mesh.name, block) for mesh in self.curvilinear for block in mesh.blocks)


class StepsOnDemand(Sequence[PlannedStep]):
    """Makes each step when it is asked for."""

    @abc.abstractmethod
    def _step(self, index: int) -> PlannedStep: ...

    @overload
    def __getitem__(self, index: int) -> PlannedStep: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[PlannedStep]: ...
    def __getitem__(self, index: int | slice) -> PlannedStep | Sequence[PlannedStep]:
        places = range(len(self))[index]
        return [*map(self._step, places)] if isinstance(places, range) else self._step(places)
