"""Turns whatever write() is given into steps, and checks what can be before the first is begun."""

import itertools
import operator
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from ._amr import AmrMesh
from ._appending import EarlierSteps
from ._copying import blocks_to_copy, grid_to_copy, step_to_copy
from ._curvilinear import Block, CurvilinearMesh
from ._dataset import Dataset, Step
from ._describing_variables import is_variable
from ._errors import InvalidArgumentError
from ._field import Field, Grid
from ._info import Attributes
from ._labelled_samples import is_labelled, is_xarray
from ._labelled_steps import has_labels, steps_of_arrays
from ._masks import with_masks
from ._output import (
    OutputAmr,
    OutputBlock,
    OutputCurvilinear,
    OutputGrid,
    OutputUnstructured,
    PlannedBlocks,
    PlannedStep,
    StepsOnDemand,
)
from ._particles import ParticleSet
from ._provenance import without
from ._unstructured import MeshPiece, UnstructuredMesh
from ._values import in_context
from ._variable import Variable

GEOMETRY = ("shape", "start", "origin", "spacing", "coordinates", "direction")
Amr = OutputAmr | AmrMesh
Curvilinear = OutputCurvilinear | OutputBlock | CurvilinearMesh | Block
Unstructured = OutputUnstructured | UnstructuredMesh | MeshPiece
OtherMesh = Amr | Curvilinear | Unstructured
"""All that is no grid."""


class _CopiedSteps(StepsOnDemand):
    """Opens each step in its turn, since an open step may hold files open."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps

    def __len__(self) -> int:
        return len(self._steps)

    def _step(self, index: int) -> PlannedStep:
        return step_to_copy(self._steps[index])


class Plan:
    """The steps of one call, with what the caller says about them."""

    def __init__(
        self,
        step: Any,
        time: Any,
        particles: Any,
        attributes: Mapping[str, Any] | None,
        repeat: str | None,
        variables: Any = None,
        is_lossy: bool = False,
    ) -> None:
        """`is_lossy` says whether the writer has a tolerance for all fields."""
        with in_context("the step's number or time"):
            self._first_number = None if step is None else operator.index(step)
            self._time = None if time is None else float(time)
        self._particles = _particles_by_name(particles)
        self._variables = _variables_by_name(variables)
        self._is_lossy = is_lossy
        self._attributes = attributes or {}
        self._repeat = repeat
        self._steps: Sequence[PlannedStep] = []
        self._of_dataset: Attributes = {}
        self.has_stamps = False
        """Whether the steps bring a number or a time of their own."""

    def take(
        self,
        given: Any,
        geometry: Mapping[str, Any],
        dataset_attributes: Attributes,
        earlier: EarlierSteps | None = None,
    ) -> None:
        given = self._without_variables(given, geometry)
        time_is_given = self._time is not None
        if (labelled := _as_xarray_dataset(given)) is not None:
            from ._xarray_steps import steps_of  # It imports xarray.

            _check_geometry(geometry)
            self._steps = steps_of(
                labelled, geometry, time_is_given, dataset_attributes, self._is_lossy, earlier
            )
        else:
            self._steps = _steps_of(given, geometry, time_is_given)
        if isinstance(given, Dataset):
            self._of_dataset = without(given.attributes, dataset_attributes)
        first = self._steps[0]
        self.has_stamps = (first.number, first.time) != (None, None)
        if self.count > 1 and (self._time is not None or self._particles):
            raise InvalidArgumentError(
                f"a time or particles cannot be given for {self.count} steps at once"
            )
        if self._first_number is None and not isinstance(given, Dataset):
            _check_numbers(getattr(self._steps, "numbered", self._steps))

    def _without_variables(self, given: Any, geometry: Mapping[str, Any]) -> Any:
        """Takes the numbers and the lists that are among the fields."""
        if isinstance(given, Variable):
            given = {given.name: given}
        if not isinstance(given, dict):
            return given
        shape = geometry.get("shape")
        found = {name: one for name, one in given.items() if is_variable(name, one, shape)}
        if twice := [name for name in found if name in self._variables]:
            raise InvalidArgumentError(f"{twice} are among both the fields and the variables")
        self._variables = _variables_by_name(found) | self._variables
        return {name: values for name, values in given.items() if name not in found}

    @property
    def count(self) -> int:
        return len(self._steps)

    def step(self, index: int) -> PlannedStep:
        """A rank with one step repeats it while the others have more."""
        step = self._steps[min(index, self.count - 1)]
        return replace(
            step,
            particles=step.particles | self._particles,
            variables=step.variables | self._variables,
            time=step.time if self._time is None else self._time,
            attributes={**self._of_dataset, **step.attributes, **self._attributes},
        )

    def number(self, index: int, own: int | None, last: int | None) -> int:
        """Steps keep their own numbers if the first can. Otherwise they follow the last."""
        if self._first_number is None:
            may_repeat = self._repeat in ("replace", "rewind")
            if own is not None and (last is None or own > last or may_repeat):
                return own
            self._first_number = (0 if last is None else last + 1) - index
        return self._first_number + index


def own_attributes(given: Any) -> Attributes:
    """Those that a whole dataset brings along."""
    if isinstance(given, Dataset):
        return given.attributes
    if (labelled := _as_xarray_dataset(given)) is None:
        return {}
    from ._xarray_steps import attributes_of  # It imports xarray.

    return attributes_of(labelled)


def is_xarray_dataset(given: Any) -> bool:
    return _as_xarray_dataset(given) is not None


def own_patch(given: Any) -> tuple[int, ...] | None:
    """One that suits it better than the writer's default."""
    if (labelled := _as_xarray_dataset(given)) is None:
        return None
    from ._xarray_steps import FLAT_PATCH, is_flat  # It imports xarray.

    return FLAT_PATCH if is_flat(labelled) else None


def _as_xarray_dataset(given: Any) -> Any:
    if not is_xarray(given, "DataArray") or not is_labelled(given) or given.name is None:
        return given if is_xarray(given, "Dataset") else None
    if given.name not in given.coords:
        return given.to_dataset()
    if not given.variable.equals(given.coords[given.name].variable):
        raise InvalidArgumentError(f"the DataArray {given.name!r} is named like its coordinate")
    return given.coords.to_dataset()


def _check_geometry(geometry: Mapping[str, Any]) -> None:
    for name in geometry:
        if name not in GEOMETRY:
            raise InvalidArgumentError(
                f"{name!r} is none of {GEOMETRY}; options go to the Writer or to an OutputField"
            )


def _steps_of(
    given: Any, geometry: Mapping[str, Any], time_is_given: bool
) -> Sequence[PlannedStep]:
    _check_geometry(geometry)
    if is_xarray(given, "DataArray") or isinstance(given, Field):
        if given.name is None:
            raise InvalidArgumentError("the DataArray needs a name, or give it as {'T': array}")
        given = {given.name: given}
    if isinstance(given, Dataset):
        _refuse_geometry(geometry)
        if len(given) == 0:
            raise InvalidArgumentError("the dataset has no steps")
        return _CopiedSteps(given)

    items = list(given) if isinstance(given, list | tuple) else [given]
    named = list(given.values()) if isinstance(given, dict) else []
    stored = AmrMesh | CurvilinearMesh | Block | UnstructuredMesh
    if named and all(isinstance(mesh, stored) for mesh in named):
        if any(name != mesh.name for name, mesh in given.items()):
            kind = "an AMR mesh" if isinstance(named[0], AmrMesh) else "a mesh or a block"
            raise InvalidArgumentError(f"{kind} that was read keeps its name")
        items = named
    elif named and all(isinstance(g, Grid) and not isinstance(g, Block) for g in named):
        items = [replace(grid_to_copy(grid), name=name) for name, grid in given.items()]
    if items and all(isinstance(item, Step) for item in items):
        _refuse_geometry(geometry)
        return _CopiedSteps(items)
    if isinstance(given, ParticleSet):
        _refuse_geometry(geometry)
        return [PlannedStep([], {given.name: given})]
    if any(isinstance(item, OtherMesh) for item in items):
        _refuse_geometry(geometry)
        others = [item for item in items if not isinstance(item, OtherMesh)]
        step, *more = _steps_of(others, {}, time_is_given)
        if more:
            raise InvalidArgumentError(
                "an AMR, curvilinear or unstructured mesh cannot be given for several steps at once"
            )
        return [_with_meshes(step, items)]
    grids = [grid_to_copy(item) if isinstance(item, Grid) else item for item in items]
    if all(isinstance(grid, OutputGrid) for grid in grids):
        _refuse_geometry(geometry)
    else:
        grids = [OutputGrid({} if given is None else given, **geometry)]
    if any(is_xarray(grid.fields, "Dataset") and cast(Any, grid.fields).attrs for grid in grids):
        raise InvalidArgumentError(
            "a grid has no attributes; write the Dataset itself, or give its data_vars"
        )
    grids = [with_masks(grid) for grid in grids]
    return steps_of_arrays(grids, time_is_given) if has_labels(grids) else [PlannedStep(grids, {})]


def _with_meshes(step: PlannedStep, items: Sequence[Any]) -> PlannedStep:
    """Blocks that are given by themselves join the mesh that they are from, or the unnamed one."""
    curvilinear = []
    of_blocks: dict[str, PlannedBlocks] = {}
    for item in items:
        if isinstance(item, CurvilinearMesh):
            curvilinear.append(blocks_to_copy(item))
        elif isinstance(item, OutputCurvilinear):
            if not isinstance(item.blocks, list | tuple):
                raise InvalidArgumentError("a curvilinear mesh takes a list of OutputBlocks")
            blocks = [*map(_as_grid, item.blocks)]
            curvilinear.append(PlannedBlocks(item.name, item.attributes or {}, blocks))
        elif isinstance(item, Block | OutputBlock):
            of_mesh = (
                (item.mesh.name, item.mesh.attributes) if isinstance(item, Block) else ("", {})
            )
            mesh = of_blocks.setdefault(of_mesh[0], PlannedBlocks(*of_mesh, []))
            mesh.blocks.append(_as_grid(item))
    return replace(
        step,
        amr=[*step.amr, *(item for item in items if isinstance(item, Amr))],
        curvilinear=[*step.curvilinear, *curvilinear, *of_blocks.values()],
        unstructured=[*step.unstructured, *(m for m in items if isinstance(m, Unstructured))],
    )


def _as_grid(block: Any) -> OutputGrid:
    if isinstance(block, Block):
        return grid_to_copy(block)
    if not isinstance(block, OutputBlock):
        raise InvalidArgumentError(f"a block is an OutputBlock, not a {type(block).__name__}")
    return OutputGrid(block.fields, name=block.name, shape=block.shape, start=block.start)


def _refuse_geometry(geometry: Mapping[str, Any]) -> None:
    if geometry:
        raise InvalidArgumentError(
            f"{list(geometry)} belong in the OutputGrid, OutputBlock or OutputAmr"
        )


def _particles_by_name(given: Any) -> dict[str, Any]:
    if isinstance(given, ParticleSet):
        return {given.name: given}
    if not isinstance(given, Mapping | None):
        raise InvalidArgumentError("particles are given by set: {'dust': {'position': x}}")
    return dict(given or {})


def _variables_by_name(given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping | None) or not all(isinstance(n, str) for n in given or ()):
        raise InvalidArgumentError("variables are given by name, as in {'energy': 1.5}")
    return dict(given or {})


def _check_numbers(steps: Sequence[PlannedStep]) -> None:
    """A step would otherwise replace or set aside one of the same call."""
    numbers = [step.number for step in steps if step.number is not None]
    for before, after in itertools.pairwise([-1, *numbers]):
        if after <= before:
            raise InvalidArgumentError(
                f"the steps' numbers must rise from 0 or more, and {after} does not; "
                "give step= to number them anew from there"
            )
