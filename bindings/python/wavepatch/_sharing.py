"""Divides the work where several ranks are to write the same field or mesh whole."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ._amr import AmrMesh
from ._copying import particle_set_of
from ._field import Field
from ._output import OutputField, OutputGrid, PlannedBlocks, PlannedStep
from ._scratch import Scattered
from ._sources import Source
from ._unstructured import UnstructuredMesh


def _whole_source(grid: OutputGrid, field: Any) -> Source | None:
    if grid.start is not None or len(field._boxes) != 1:
        return None
    ((source, start),) = field._boxes
    is_whole = isinstance(source, Source) and source.placement and start is None
    return source if is_whole and source.placement.fills(grid) else None


class Shares:
    """Of one step, whose fields are OutputFields. Other ranks are told of `keys`."""

    def __init__(self, step: PlannedStep) -> None:
        self._fields = {
            (mesh, grid.name, name): repr((mesh, grid.name, name, source.identity()))
            for mesh, grid in step.grids_and_blocks()
            for name, field in grid.fields.items()
            if (source := _whole_source(grid, field))
        }
        self._particles = {
            name: repr((name, stored.name, stored._step._token))
            for name, given in step.particles.items()
            if (stored := particle_set_of(given)) is not None
        }
        self._amr = {
            mesh.name: repr([mesh.name, mesh._step._token])
            for mesh in step.amr
            if isinstance(mesh, AmrMesh)
        }
        self._unstructured = {
            mesh.name: repr(["unstructured", mesh.name, mesh._step._token])
            for mesh in step.unstructured
            if isinstance(mesh, UnstructuredMesh)
        }
        # The writer itself sees whether ranks have the same variable, if that is in memory.
        self._variables = {
            name: repr(["variable", name, source.identity()])
            for name, variable in step.variables.items()
            for source, _ in variable._boxes
            if isinstance(source, Source) and isinstance(source.samples, Scattered)
        }
        by_kind = self._fields, self._particles, self._amr, self._unstructured, self._variables
        self.keys = [key for keys in by_kind for key in keys.values()]
        self._parts: dict[str | None, tuple[int, int]] = {}

    def divide(self, rank: int, keys_by_rank: Sequence[tuple[int, list[str]]]) -> None:
        holders: dict[str, list[int]] = {}
        for holder, keys in keys_by_rank:
            for key in keys:
                holders.setdefault(key, []).append(holder)
        self._parts = {key: (holders[key].index(rank), len(holders[key])) for key in self.keys}

    def of_particles(self, name: str) -> tuple[int, int]:
        """This rank's part, and the number of parts."""
        return self._parts.get(self._particles.get(name), (0, 1))

    def of_amr(self, name: str) -> tuple[int, int]:
        return self._parts.get(self._amr.get(name), (0, 1))

    def of_unstructured(self, name: str) -> tuple[int, int]:
        return self._parts.get(self._unstructured.get(name), (0, 1))

    def of_variable(self, name: str, variable: Any) -> Any:
        part, parts = self._parts.get(self._variables.get(name), (0, 1))
        return _share_of(variable, part, parts) if parts > 1 else variable

    def of_curvilinear(self, mesh: PlannedBlocks) -> PlannedBlocks:
        return replace(mesh, blocks=[self.of_grid(block, mesh.name) for block in mesh.blocks])

    def of_grid(self, grid: OutputGrid, mesh: str | None = None) -> OutputGrid:
        fields: dict[str, Any] = dict(grid.fields)
        for name, field in fields.items():
            part, parts = self._parts.get(self._fields.get((mesh, grid.name, name)), (0, 1))
            if parts > 1:
                fields[name] = _share_of(field, part, parts)
        return replace(grid, fields=fields)


def _share_of(field: OutputField, part: int, parts: int) -> OutputField:
    source = field._boxes[0][0]
    share = copy.copy(field)
    if isinstance(source.samples, Scattered):
        share._boxes = [(replace(source, samples=source.samples.share(part, parts)), None)]
        return share
    share._boxes = []
    for index in _rows(source.samples, part, parts):
        start = [index[0].start, index[1].start, 0][: source.placement.dimensions]
        share._boxes.append((replace(source, part=index), start))
    return share


def _rows(samples: Any, part: int, parts: int) -> Iterator[tuple[slice, slice]]:
    """A run of whole patches along the first two axes, so that no two ranks decode the same."""
    is_stored = isinstance(samples, Field)
    edges = samples._samples.patch[:2] if is_stored else (-(-samples.shape[0] // parts), 64)
    layers, rows = (-(-n // edge) for n, edge in zip(samples.shape, edges, strict=False))
    first, end = (layers * rows * i // parts for i in (part, part + 1))
    # An empty box still declares the field, which keeps the fields in their order.
    yield slice(0, 0), slice(0, 0)
    for layer in range(first // rows, -(-end // rows)):
        low, high = max(first - layer * rows, 0), min(end - layer * rows, rows)
        yield (
            slice(layer * edges[0], (layer + 1) * edges[0]),
            slice(low * edges[1], high * edges[1]),
        )
