"""A grid's fields over many steps, as arrays with time as their first axis."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._curvilinear import Block, BlockField, CurvilinearMesh
from ._dataset import Dataset, Step
from ._errors import InvalidArgumentError, NotFoundError
from ._field import Field, Grid
from ._indexing import Indices
from ._info import Attributes, fill_as
from ._locations import folder_of
from ._masks import mask_of
from ._placement import Placement
from ._provenance import AxisNote, FieldNote, GridNote, Stamp, StoredField, common, without
from ._refinement import RefinementField
from ._sources import error_bound


@dataclass(frozen=True)
class Resolution:
    """A level of a step's grids or curvilinear blocks, or a refinement of its AMR meshes."""

    level: int
    refinement: int | None
    unrefined: str
    ratios: Mapping[str, Sequence[Sequence[int]]]
    """By mesh, those of a step that has the refinement. A step with fewer takes its own from it."""
    mesh: str | None = None
    block: str | None = None
    """These two are what the caller has chosen."""

    @staticmethod
    def of(
        steps: Iterable[Step], level: int, refinement: int | None, unrefined: str
    ) -> "Resolution":
        ratios = {}
        for step in steps if refinement else ():
            for name, mesh in step.amr.items():
                if mesh.refinements > (refinement or 0):
                    ratios[name] = mesh._raw["ratios"][:refinement]
        return Resolution(level, refinement, unrefined, ratios)

    def grids_of(self, step: Step) -> Mapping[str, Grid]:
        """A block goes by the name of its mesh. Grids come first, unless a block is chosen."""
        if self.refinement is None:
            grids = step.grids
            if self.block is None and (grids if self.mesh is None else self.mesh in grids):
                return grids
            chosen = (m for name, m in step.curvilinear.items() if self.mesh in (None, name))
            return {m.name: b for m in chosen if (b := self._block_of(m)) is not None}
        meshes = (
            mesh._refined_by(self.ratios.get(name, ())[len(mesh.ratios) :])
            for name, mesh in step.amr.items()
        )
        return {
            mesh.name: mesh.at_refinement(self.refinement, self.unrefined)
            for mesh in meshes
            if self.refinement < mesh.refinements
        }

    def _block_of(self, mesh: CurvilinearMesh) -> Block | None:
        if self.block is not None:
            return mesh.get(self.block)
        if len(mesh) > 1:
            raise InvalidArgumentError(
                f"the curvilinear mesh {mesh.name!r} has the blocks {list(mesh)}; "
                "choose one with block="
            )
        return next(iter(mesh.values()))

    def field_of(self, grid: Grid, name: str) -> Field:
        if isinstance(grid, Block):
            return BlockField(grid, name, self.level)
        return (Field if self.refinement is None else RefinementField)(grid, name, self.level)


class FieldSeries:
    """Holds no step open. Steps that lack the field, and masked fill values, read as NaN."""

    def __init__(self, grid: "GridSeries", first: Field, mask: bool) -> None:
        self._source = (grid.dataset, grid.name, first.name, grid.resolution)
        self._mask = mask
        self._steps: dict[int, tuple[int, int]] = {}
        self.shape = (len(grid.numbers), *first.shape)
        self.patch = first._samples.patch
        self.centerings = first._centerings
        self.components = first.components
        self.attributes = dict(first.attributes)
        self._stored_dtype = first.dtype
        self._has_fill = False
        self._first_fill = first.fill
        self._stored: dict[int, StoredField] = {}

    def add(self, place: int, number: int, field: Field) -> None:
        if field.shape != self.shape[1:] or field._centerings != self.centerings:
            raise InvalidArgumentError(
                f"field {field.name!r} changes its shape or centering in step {number}; "
                "choose steps=[...] in which it is the same"
            )
        self._steps[place] = (number, field.grid._step._token)
        self._stored_dtype = np.promote_types(self._stored_dtype, field.dtype)
        self._has_fill |= field.fill is not None
        self.attributes = common(self.attributes, field.attributes)
        z = Placement.of_stored(field.grid._raw).axes[2] if len(field.grid.shape) == 2 else None
        error = max(error_bound(field, field.level))
        self._stored[place] = StoredField(field.dtype, field.fill, error, field.attributes, z)
        if self._mask:
            return
        if repr(field.fill) != repr(self._first_fill):
            raise InvalidArgumentError(
                f"field {field.name!r} changes its fill value in step {number}; "
                "leave mask_and_scale on, or choose steps=[...] in which it is the same"
            )
        if field.fill is not None:
            self.attributes["_FillValue"] = field.fill

    def take_note(self, grid: GridNote, stamps: Sequence[Stamp]) -> FieldNote:
        """It is not kept here, since each task of a dask graph would carry it."""
        by_place = {
            place: replace(one, hidden_attributes=without(one.hidden_attributes, self.attributes))
            for place, one in self._stored.items()
        }
        self._stored = {}
        first, *others = by_place.values()
        has_one_fill = all(repr(other.fill) == repr(first.fill) for other in others)
        in_any_step = StoredField(
            self._stored_dtype,
            first.fill if has_one_fill else None,
            max(one.error for one in by_place.values()),
            {},
            first.z,
        )
        by_step = {stamp: by_place.get(place) for place, stamp in enumerate(stamps)}
        return FieldNote(grid, math.prod(self.shape[1:]), by_step, in_any_step)

    @property
    def dtype(self) -> np.dtype[Any]:
        needs_nan = (self._mask and self._has_fill) or len(self._steps) < self.shape[0]
        return np.promote_types(self._stored_dtype, np.float32) if needs_nan else self._stored_dtype

    def product(self, picks: Sequence[Indices]) -> NDArray[Any]:
        """As array[np.ix_(*picks)], for strictly rising picks."""
        if picks[0].size == 1:
            return self._read_step(int(picks[0][0]), picks[1:])[None]
        result = np.empty([along.size for along in picks], self.dtype)
        for row, place in enumerate(picks[0]):
            result[row] = self._read_step(int(place), picks[1:])
        return result

    def _read_step(self, place: int, picks: Sequence[Indices]) -> NDArray[Any]:
        if place not in self._steps:
            return np.full([along.size for along in picks], np.nan, self.dtype)
        dataset, grid, name, resolution = self._source
        dataset._note_reading()
        step = dataset._same_step(*self._steps[place])
        field = resolution.field_of(resolution.grids_of(step)[grid], name)
        stored = field._samples.product(picks)
        values = stored.astype(self.dtype, copy=False)
        if self._mask and field.fill is not None:
            values[stored == fill_as(stored.dtype, field.fill)] = np.nan
        return values


class GridSeries:
    """Reads the metadata of each step, since fields and coordinates may differ between them."""

    def __init__(
        self,
        dataset: Dataset,
        numbers: Iterable[int] | None,
        name: str | None,
        resolution: Resolution,
        dropped: Container[str],
        mask: bool,
    ) -> None:
        self.dataset = dataset
        self.resolution = resolution
        self.numbers = dataset.numbers if numbers is None else np.array([*numbers], np.int64)
        self.times = np.zeros(len(self.numbers))
        self.fields: dict[str, FieldSeries] = {}
        self.shape: tuple[int, ...] = ()
        self.masks: set[str] = set()
        """The fields that hide samples of others."""
        self._is_lossy = False
        self.step_attributes: list[Attributes] = []
        self.placements: dict[int, Placement] = {}
        """By the number of the step."""
        self.is_block = False
        self.has_variables = False
        self._name = name
        self._chosen = name is not None
        self._coordinates: dict[str, dict[int, dict[str, NDArray[np.float64]]]] = {}
        for place, number in enumerate(self.numbers):
            step = dataset.step(number)
            self.times[place] = step.time
            self.has_variables |= any(v["name"] not in dropped for v in step._raw["variables"])
            self.step_attributes.append(step.attributes)
            if (grid := self._grid_of(step)) is None:
                continue
            placement = Placement.of_stored(grid._raw)
            before = next(reversed(self.placements.values()), placement)
            self.placements[step.number] = before if before == placement else placement
            for field in (resolution.field_of(grid, key) for key in grid if key not in dropped):
                if field.name not in self.fields:
                    self.fields[field.name] = FieldSeries(self, field, mask)
                self.fields[field.name].add(place, step.number, field)
                self._is_lossy |= any(field.tolerance)
                if (hider := mask_of(field)) is not None and hider.name != field.name:
                    self.masks.add(hider.name)
                for centering in () if self.is_block or placement.is_rotated else field._centerings:
                    by_step = self._coordinates.setdefault(centering, {})
                    if place not in by_step:
                        by_step[place] = grid.coordinates(centering, field.level)
        if not self.shape and len(self.numbers):
            last = dataset.step(self.numbers[-1])
            is_chosen = (name, resolution.refinement, resolution.block) != (None, None, None)
            if is_chosen or last.amr or not self.has_variables:
                raise NotFoundError(self._what_is_missing(last))

    def _what_is_missing(self, last: Step) -> str:
        named = f" {self._name!r}" if self._chosen else ""
        if self.resolution.refinement is not None:
            return f"no step has an AMR mesh{named} with refinement {self.resolution.refinement}"
        if self.resolution.block is not None:
            return f"no step has a curvilinear mesh{named} with the block {self.resolution.block!r}"
        cells = [name for name in last.unstructured if self._name in (None, name)]
        if cells and (self._chosen or not last.amr):
            return (
                f"no step has a grid{named}, and xarray cannot hold an unstructured mesh; "
                f"read it with wavepatch.open(path)[-1].unstructured[{cells[0]!r}].read()"
            )
        if last.amr:
            finest = max(mesh.refinements for mesh in last.amr.values()) - 1
            return (
                f"no step has a grid{named}; for the AMR mesh, give refinement= from 0 to {finest}"
            )
        if self._chosen:
            return f"no step has the grid{named}"
        return "no step has a grid; wavepatch.open() reads particles"

    @property
    def name(self) -> str:
        return self._name or ""

    @property
    def is_rotated(self) -> bool:
        return any(placement.is_rotated for placement in self.placements.values())

    @property
    def stamps(self) -> list[Stamp]:
        return list(zip(self.numbers.tolist(), self.times.tolist(), strict=True))

    def note(self) -> GridNote:
        folder = folder_of(self.dataset._arguments[0])
        times = dict(zip(self.numbers.tolist(), self.times.tolist(), strict=True))
        rotated = self.placements if self.is_rotated else {}
        return GridNote(folder, self.name, times, self._is_lossy, self.is_block, rotated)

    def axis_note(self, grid: GridNote, axis: str) -> AxisNote:
        along = "xyz".index(axis)
        first, *others = (placement.axes[along] for placement in self.placements.values())
        if all(other is first or other == first for other in others):
            return AxisNote(grid, {None: first})
        return AxisNote(grid, {number: one.axes[along] for number, one in self.placements.items()})

    def _grid_of(self, step: Step) -> Grid | None:
        grids = self.resolution.grids_of(step)
        step._refuse_unreadable(mesh=self._name if self._chosen else None)
        if self._name is None:
            self._name = next(iter(grids), None)
        if not self._chosen and (names := sorted({*grids, self._name or ""} if grids else ()))[1:]:
            raise InvalidArgumentError(f"there are the grids {names}; choose one with grid=")
        grid = grids.get(self._name or "")
        if grid is not None and self.shape not in ((), grid.shape):
            raise InvalidArgumentError(
                f"the grid has {self.shape} points, but {grid.shape} in step {step.number}; "
                "choose steps=[...] of one size"
            )
        if grid is not None and self.shape and isinstance(grid, Block) != self.is_block:
            raise InvalidArgumentError(
                f"step {step.number} changes between a grid and a curvilinear mesh; "
                "choose steps=[...] of one kind"
            )
        if grid is not None:
            self.shape, self.is_block = grid.shape, isinstance(grid, Block)
        return grid

    def coordinates(self, centering: str) -> dict[str, NDArray[np.float64]]:
        """By axis: one row for all steps if it stays in place, else a row for each."""
        by_step = self._coordinates[centering]
        found = {}
        for axis, first in next(iter(by_step.values())).items():
            found[axis] = first
            if not all(np.array_equal(first, axes[axis]) for axes in by_step.values()):
                found[axis] = np.full((len(self.numbers), first.size), np.nan)
                found[axis][list(by_step)] = [axes[axis] for axes in by_step.values()]
        return found
