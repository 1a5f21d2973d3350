"""Where a part of a step replaces that step, the rest of it is written again."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ._amr import AmrMesh
from ._copying import as_output, grid_to_copy, particle_set_of
from ._dataset import Step, open
from ._errors import InvalidArgumentError
from ._locations import is_url
from ._output import OutputField, OutputGrid, OutputParticles, PlannedStep, boxes_of
from ._placement import Placement
from ._sources import Origin, Source


class KeptParticles(OutputParticles):
    """The writer's options do not apply to them."""


class KeptAmr(AmrMesh):
    """The writer's options do not apply to it."""


def _sources(grid: OutputGrid) -> Iterator[Source]:
    parts = (part for field in grid.fields.values() for part, _ in boxes_of(field))
    return (part for part in parts if isinstance(part, Source))


def numbers_read_from(path: Path, step: PlannedStep) -> set[int]:
    """The steps of that dataset from which something in `step` was read."""
    origins = {source.origin for grid in step.grids for source in _sources(grid)}
    sets = map(particle_set_of, step.particles.values())
    origins |= {Origin.of(stored._step) for stored in sets if stored is not None}
    origins |= {Origin.of(mesh._step) for mesh in step.amr if isinstance(mesh, AmrMesh)}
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
    fields = [repr((grid.name, name)) for grid in step.grids for name in grid.fields]
    return [*fields, *map(repr, step.particles), *(repr([mesh.name]) for mesh in step.amr)]


def with_rest_of(old: Step, step: PlannedStep, given: Collection[str]) -> PlannedStep:
    """`given` are the contents() of all ranks."""
    old._refuse_unreadable()
    grids = list(step.grids)
    for stored in old.grids.values():
        rest: dict[str, Any] = {
            name: as_output(
                OutputField(field, tolerance=None, fill=field.fill, inherited_error=None)
            )
            for name, field in stored.items()
            if repr((stored.name, name)) not in given
        }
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
    kept = {name: KeptParticles(s) for name, s in old.particles.items() if repr(name) not in given}
    amr = [KeptAmr(old, m._raw) for name, m in old.amr.items() if repr([name]) not in given]
    time = old.time if step.time is None else step.time
    attributes = {**old.attributes, **step.attributes}
    return PlannedStep(grids, step.particles | kept, step.number, time, attributes, step.amr + amr)
