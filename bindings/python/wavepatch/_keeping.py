"""Where a part of a step replaces that step, the rest of it is written again."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ._amr import AmrMesh
from ._copying import as_output, grid_to_copy, particle_set_of
from ._dataset import Step, open
from ._describing_variables import as_variables
from ._errors import InvalidArgumentError
from ._field import Grid
from ._locations import is_url
from ._output import (
    OutputField,
    OutputGrid,
    OutputParticles,
    OutputVariable,
    PlannedBlocks,
    PlannedStep,
    boxes_of,
)
from ._placement import Placement
from ._sources import Origin, Source
from ._unstructured import MeshPiece, UnstructuredMesh


class KeptParticles(OutputParticles):
    """The writer's options do not apply to them."""


class KeptAmr(AmrMesh):
    """The writer's options do not apply to it."""


class KeptUnstructured(UnstructuredMesh):
    """The writer's options do not apply to it."""


def _sources(grid: OutputGrid) -> Iterator[Source]:
    parts = (part for field in grid.fields.values() for part, _ in boxes_of(field))
    return (part for part in parts if isinstance(part, Source))


def numbers_read_from(path: Path, step: PlannedStep) -> set[int]:
    """The steps of that dataset from which something in `step` was read."""
    origins = {source.origin for _, grid in step.grids_and_blocks() for source in _sources(grid)}
    parts = (part for variable in step.variables.values() for part, _ in boxes_of(variable))
    origins |= {part.origin for part in parts if isinstance(part, Source)}
    sets = map(particle_set_of, step.particles.values())
    origins |= {Origin.of(stored._step) for stored in sets if stored is not None}
    origins |= {Origin.of(mesh._step) for mesh in step.amr if isinstance(mesh, AmrMesh)}
    meshes = (mesh.mesh if isinstance(mesh, MeshPiece) else mesh for mesh in step.unstructured)
    origins |= {Origin.of(mesh._step) for mesh in meshes if isinstance(mesh, UnstructuredMesh)}
    numbers: set[int] = set()
    for origin in filter(None, origins):
        folder = Path(origin.folder)
        if not is_url(origin.folder) and folder.exists() and folder.samefile(path):
            numbers.update(origin.numbers)
    return numbers


def replaced_step(path: Path, read: set[int], number: int, overwriting: bool) -> Step | None:
    """The step among those `read` that writing step `number` deletes."""
    if not read:
        return None
    target = open(path)
    read = read & set(target.numbers.tolist())
    if number in read:
        return target.step(number)
    return target.step(min(read)) if read and overwriting else None


def in_old_grids(step: PlannedStep) -> PlannedStep:
    """Fields that were given without a grid's name return to the grid that they came from."""
    grids = []
    for grid in step.grids:
        names = {source.origin.grid for source in _sources(grid) if source.origin}
        returns = not grid.name and len(names) == 1 and all(g.name not in names for g in step.grids)
        grids.append(replace(grid, name=names.pop()) if returns else grid)
    return replace(step, grids=grids)


def contents(step: PlannedStep) -> list[str]:
    found = [repr((mesh, g.name, name)) for mesh, g in step.grids_and_blocks() for name in g.fields]
    for given in step.unstructured:
        name = given.mesh.name if isinstance(given, MeshPiece) else given.name
        found += [repr(["unstructured", name, field]) for field in given.fields]
    found += [repr(["variable", name]) for name in step.variables]
    if step.is_labelled:
        fields = (name for _, grid in step.grids_and_blocks() for name in grid.fields)
        found += [repr(["labelled", name]) for name in (*fields, *step.variables)]
    return [*found, *map(repr, step.particles), *(repr([mesh.name]) for mesh in step.amr)]


def _grids_with_rest(
    old: Step, mesh: str | None, new: list[OutputGrid], given: Collection[str]
) -> list[OutputGrid]:
    """Of the step's grids, or of the blocks of that curvilinear mesh."""
    grids = list(new)
    of_old: Mapping[str, Grid] = old.grids if mesh is None else old.curvilinear[mesh]
    for stored in of_old.values():
        rest: dict[str, Any] = {
            name: as_output(
                OutputField(field, tolerance=None, fill=field.fill, inherited_error=None)
            )
            for name, field in stored.items()
            if repr((mesh, stored.name, name)) not in given
            # A labelled array has a name of its own in the step, whatever grid it is now on.
            and not (field.dimensions and repr(["labelled", name]) in given)
        }
        if (
            mesh is not None
            and list(rest) == ["position"]
            and any(f.dimensions for f in stored.values())
        ):
            continue
        own = next((i for i, grid in enumerate(grids) if grid.name == stored.name), None)
        if own is None and (rest or not stored):
            grids.append(replace(grid_to_copy(stored), fields=rest))
        elif own is not None and rest:
            place = Placement.of_stored(stored._raw)
            if any(
                s.placement and not s.placement.has_points_of(place) for s in _sources(grids[own])
            ):
                raise InvalidArgumentError(
                    f"step {old.number} would lose {list(rest)}, which do not fit the new grid; "
                    "to keep them, give them on that grid too, or give the new grid another name; "
                    "to drop them, write to another dataset, or give plain arrays"
                )
            grids[own] = replace(grids[own], fields={**grids[own].fields, **rest})
    return grids


def _curvilinear_with_rest(
    old: Step, new: list[PlannedBlocks], given: Collection[str]
) -> list[PlannedBlocks]:
    meshes = list(new)
    for name, stored in old.curvilinear.items():
        if all(mesh.name != name for mesh in meshes):
            meshes.append(PlannedBlocks(name, {}, []))
        place = [mesh.name for mesh in meshes].index(name)
        blocks = _grids_with_rest(old, name, meshes[place].blocks, given)
        meshes[place] = PlannedBlocks(
            name, {**stored.attributes, **meshes[place].attributes}, blocks
        )
    return [mesh for place, mesh in enumerate(meshes) if mesh.blocks or place < len(new)]


def _kept_unstructured(old: Step, given: Collection[str]) -> list[KeptUnstructured]:
    kept = []
    for name, mesh in old.unstructured.items():
        rest = [field for field in mesh.fields if repr(["unstructured", name, field]) not in given]
        if len(rest) == len(mesh.fields):
            kept.append(KeptUnstructured(old, mesh._raw))
        elif rest:
            raise InvalidArgumentError(
                f"step {old.number} would lose {rest} of the unstructured mesh {name!r}; "
                "to keep them, give them too; to drop them, write to another dataset"
            )
    return kept


def with_rest_of(old: Step, step: PlannedStep, given: Collection[str]) -> PlannedStep:
    """`given` are the contents() of all ranks."""
    old._refuse_unreadable()
    kept = {name: KeptParticles(s) for name, s in old.particles.items() if repr(name) not in given}
    amr = [KeptAmr(old, m._raw) for name, m in old.amr.items() if repr([name]) not in given]
    variables = {
        name: OutputVariable(stored, tolerance=None, fill=stored.fill, inherited_error=None)
        for name, stored in old.variables.items()
        if repr(["variable", name]) not in given and repr(["labelled", name]) not in given
    }
    return PlannedStep(
        _grids_with_rest(old, None, step.grids, given),
        step.particles | kept,
        step.number,
        old.time if step.time is None else step.time,
        {**old.attributes, **step.attributes},
        amr=step.amr + amr,
        curvilinear=_curvilinear_with_rest(old, step.curvilinear, given),
        unstructured=[*step.unstructured, *_kept_unstructured(old, given)],
        variables=step.variables | as_variables(variables),
        is_labelled=True,
    )
