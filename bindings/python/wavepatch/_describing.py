"""Checks a rank's grids and particles, and hands them to the writer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._copying import CopiedGrid
from ._curvilinear import BlockField
from ._errors import InvalidArgumentError
from ._field import Field
from ._info import SHARE_OF_EACH_PART
from ._output import OutputField, OutputGrid, OutputParticles
from ._placement import Axis, Placement
from ._refinement import in_xyz
from ._scratch import Scattered
from ._sources import Original, Source
from ._values import TOLERANCES, as_attributes, as_samples, as_settings, in_context, with_defaults
from ._writer import Output

PatchChoice = Callable[[Sequence[int]], tuple[int, ...]]
"""From the shape of a grid to that of the writer's patches for it."""


@dataclass
class Prepared:
    name: str
    given: OutputField
    settings: dict[str, str]
    inherited_error: list[float]
    """For each stored number of a sample, one for all, or none."""
    boxes: list[tuple[NDArray[Any], Sequence[int] | None]]
    original: Original | None = None
    unread: Field | None = None
    """What has the samples, if the arrays of the boxes do not."""

    @property
    def is_exact(self) -> bool:
        return not any(float(self.settings.get(name, 0)) for name in TOLERANCES)

    def description(self, components: int) -> dict[str, Any]:
        """What the library takes for fields of all kinds."""
        dtype, labels = self.boxes[0][0].dtype, self.given._labels
        is_complex = dtype.kind == "c"
        numbers = components * (1 + is_complex)
        settings, stored = self.settings, None
        if self.original:
            # The reply keeps what the address names alive.
            stored = self.original.step._stored.call("find_stored", names=self.original.names)
            if self.is_exact or dtype.kind in "iu":
                settings = {"codec": self.original.codec} | settings
        plain = "character" if labels.has_characters else "number"
        return {
            "name": self.name,
            "type": (np.finfo(dtype).dtype if is_complex else dtype).name,
            "components": numbers,
            "meaning": "complex" if is_complex else plain,
            "labels": labels[:4],
            "settings": settings,
            "stored": stored,
            "inherited_error": self.inherited_error
            * (numbers if len(self.inherited_error) == 1 else 1),
            "attributes": as_attributes(self.given.attributes),
        }


def _inherited_error(field: OutputField, given: Any, is_complex: bool) -> list[float]:
    """The field's own option; else the largest of the writer's and of what its sources know."""
    errors = [] if given is None else [np.ravel(np.asarray(given, float))]
    if errors and is_complex:
        errors = [errors[0].repeat(2 if errors[0].size > 1 else 1) * SHARE_OF_EACH_PART]
    sources = [part for part, _ in field._boxes if isinstance(part, Source)]
    if given is None and any(source.error is None for source in sources):
        raise InvalidArgumentError(
            "it was computed or joined from data that was read, so its error is not known; "
            "give inherited_error, which is 0 for exact values"
        )
    if field._options.get("inherited_error") is None:
        errors += [np.array(source.error) for source in sources if source.error]
    return [*map(float, np.max(np.broadcast_arrays(*errors), 0))] if errors else []


def _loaded_boxes(field: OutputField, fill: Any) -> list[tuple[Any, Any]]:
    boxes: list[tuple[Any, Any]] = []
    for part, start in field._boxes:
        if isinstance(part, Source) and isinstance(part.samples, Scattered):
            axes = part.placement.dimensions if part.placement else None
            boxes += [(piece, corner[:axes]) for piece, corner in part.samples.pieces]
        else:
            values = part.read(fill) if isinstance(part, Source) else part
            boxes.append((as_samples(values, fill), start))
    return boxes


def _original_of(field: OutputField) -> Original | None:
    """The stored field that all boxes are from, if there is one."""
    found = [part.original if isinstance(part, Source) else None for part, _ in field._boxes]
    return found[0] if found and all(other is found[0] for other in found) else None


def _is_in_place(field: OutputField, grid: OutputGrid) -> bool:
    """Whether its boxes are from a stored field that fills the grid."""
    for source, start in field._boxes:
        if not isinstance(source, Source) or source.placement is None:
            return False
        at = grid.start if start is None else start
        if not source.part and (not source.placement.fills(grid) or (at is not None and any(at))):
            return False
    return True


def forget_displaced(field: Prepared, grid: OutputGrid) -> None:
    """Chunks suit only a grid that their field fills."""
    if not _is_in_place(field.given, grid):
        field.original = None


def forget_other_kinds(field: Prepared, *kinds: str) -> None:
    """Each kind of mesh has chunks of its own form."""
    if field.original and field.original.names[0] not in kinds:
        field.original = None


def _with_same_patches(grid: OutputGrid, patch_of: PatchChoice) -> dict[str, Field]:
    """By their new names, the stored fields whose patches the grid will have."""
    found = {}
    for name, field in grid.fields.items():
        if isinstance(field, OutputField) and _original_of(field) and _is_in_place(field, grid):
            stored = field._boxes[0][0].samples
            if type(stored) is Field and stored.grid.patch == patch_of(stored.grid.shape):
                found[name] = stored
    return found


def _keeps_chunks(stored: Field, options: Mapping[str, Any]) -> bool:
    is_exact = stored.dtype.kind in "iu" or not any(options.get(name) for name in TOLERANCES)
    is_alike = repr(options.get("fill")) == repr(stored.fill)
    return is_exact and is_alike and options.get("codec") in (None, stored.codec)


def _empty_boxes(field: OutputField, stored: Field) -> list[tuple[Any, Any]]:
    """They have the shape and the type of the samples, and take no memory."""
    whole = np.broadcast_to(np.zeros((), stored.dtype), stored.shape)
    return [(whole[source.part or ...], start) for source, start in field._boxes]


def prepare(
    fields: Any,
    defaults: Mapping[str, Any],
    of_positions: Mapping[str, Any] | None = None,
    noun: str = "field",
    movable: Mapping[str, Field] | None = None,
) -> list[Prepared]:
    """Of OutputFields by name, those of which this rank has an array.

    Those among `movable` are not read if the writer can take their chunks.
    """
    prepared = []
    for name, field in fields.items():
        is_position = of_positions is not None and name == "position"
        general = (of_positions or {}) if is_position else defaults
        options = with_defaults(field._options, general, field._labels.is_coordinate)
        fill, error = options.get("fill"), options.pop("inherited_error", None)
        stored = (movable or {}).get(name)
        unread = stored if stored is not None and _keeps_chunks(stored, options) else None
        with in_context(f"{noun} {name!r}"):
            boxes = _loaded_boxes(field, fill) if unread is None else _empty_boxes(field, unread)
            if not boxes:
                continue
            dtype = boxes[0][0].dtype
            errors = _inherited_error(field, error, dtype.kind == "c")
        if dtype.kind in "iu" and "fill" not in field._options:
            # A default that only floats can hold is not meant for ids.
            limits = np.iinfo(dtype)
            if isinstance(fill, float) and not (
                fill.is_integer() and limits.min <= fill <= limits.max
            ):
                del options["fill"]
        prepared.append(
            Prepared(name, field, as_settings(options), errors, boxes, _original_of(field), unread)
        )
    return prepared


def _shape_of_arrays(grid: OutputGrid, fields: list[Prepared]) -> list[int]:
    if grid.start is not None or any(at is not None for field in fields for _, at in field.boxes):
        raise InvalidArgumentError("an array with a start needs the shape of the whole grid")
    dimensions = min(3, *(field.boxes[0][0].ndim for field in fields))
    shapes = [
        (field.given.centering == "cell", field.boxes[0][0].shape[:dimensions]) for field in fields
    ]
    only_cells, samples = min(shapes)
    points = [n + only_cells for n in samples]
    cells = [max(n - 1, 1) for n in points]
    if any(list(shape) != (cells if on_cells else points) for on_cells, shape in shapes):
        found = {field.name: field.boxes[0][0].shape for field in fields}
        raise InvalidArgumentError(
            f"arrays of the shapes {found} do not fill one grid; one with a sample fewer per axis "
            "needs OutputField(array, centering='cell')"
        )
    return points


def _placement_of_sources(grid: OutputGrid, fields: list[Prepared]) -> Placement | None:
    """Where the fields that know their place lie, with the caller's changes."""
    says_where = any(given is not None for given in (grid.origin, grid.spacing, grid.coordinates))
    found: dict[str, Placement] = {}
    for field in sorted(fields, key=lambda field: field.given.centering == "cell"):
        for source, start in field.given._boxes:
            if not isinstance(source, Source) or source.placement is None:
                continue
            if isinstance(source.samples, BlockField):
                raise InvalidArgumentError(
                    f"field {field.name!r} is on a curvilinear block, and a grid would lose its "
                    "positions; write the block, or an OutputBlock that has its field 'position'"
                )
            at = grid.start if start is None else start
            if source.part or (source.placement.fills(grid) and (at is None or not any(at))):
                found[field.name] = source.placement.changed_by(grid)
            elif not says_where and not source.placement.is_default():
                raise InvalidArgumentError(
                    f"field {field.name!r} is a part of the grid, so its coordinates do not say "
                    "where the whole lies; give origin and spacing, or coordinates"
                )
            elif source.placement.is_rotated and grid.direction is None:
                raise InvalidArgumentError(
                    f"field {field.name!r} is a part of a rotated grid; give the direction too"
                )
    first = next(iter(found), "")
    for name, placement in found.items():
        if not placement.has_points_of(found[first]):
            raise InvalidArgumentError(
                f"the fields {first!r} and {name!r} do not fill one grid, since they differ in "
                "shape or coordinates; give each an OutputGrid with a name"
            )
    return found.get(first)


def _placement(grid: OutputGrid, fields: list[Prepared]) -> Placement:
    if placement := _placement_of_sources(grid, fields):
        return placement
    shape = _shape_of_arrays(grid, fields) if grid.shape is None else grid.shape
    dimensions = len(shape)
    if dimensions not in (2, 3):
        raise InvalidArgumentError(f"a grid has 2 or 3 dimensions, not the shape {tuple(shape)}")
    return Placement(tuple(map(Axis, in_xyz(shape, dimensions, 1))), dimensions).changed_by(grid)


def as_arguments(field: Prepared, default_start: Sequence[int], dimensions: int) -> dict[str, Any]:
    """What the library takes for a field that has boxes."""
    boxes = []
    for array, start in field.boxes:
        if array.ndim not in (dimensions, dimensions + 1):
            raise InvalidArgumentError(
                f"an array of shape {array.shape} does not suit a grid of {dimensions} dimensions"
            )
        shape = (1,) * (3 - dimensions) + array.shape + (1,) * (array.ndim == dimensions)
        corner = in_xyz(default_start if start is None else start, dimensions, 0)
        boxes.append((corner, array.reshape(shape)))
    kinds = {(array.dtype, array.shape[-1]) for _, array in boxes}
    if len(kinds) > 1:
        found = sorted((dtype.name, components) for dtype, components in kinds)
        raise InvalidArgumentError(f"its boxes differ in type or components: {found}")
    return field.description(kinds.pop()[1]) | {"boxes": boxes}


def as_rows(field: Prepared, noun: str) -> dict[str, Any]:
    """What the library takes for a field that has a row for each particle, point or cell."""
    (array, start), *more = field.boxes
    if more or start is not None or array.ndim not in (1, 2):
        raise InvalidArgumentError(f"it is one array, with a row per {noun}")
    forget_other_kinds(field, "particles", "unstructured")
    rows = array[:, None] if array.ndim == 1 else array
    return field.description(rows.shape[1]) | {"values": rows}


def add_grid(
    output: Output, grid: OutputGrid, defaults: Mapping[str, Any], patch_of: PatchChoice
) -> None:
    fields = prepare(grid.fields, defaults, movable=_with_same_patches(grid, patch_of))
    if not fields and not isinstance(grid, CopiedGrid):
        return
    placement = _placement(grid, fields)
    axes, dimensions = placement.axes, placement.dimensions
    output.add_grid(
        name=grid.name,
        dimensions=dimensions,
        points=[axis.count for axis in axes],
        origin=[axis.origin for axis in axes],
        spacing=[axis.spacing for axis in axes],
        coordinates=[axis.coordinates for axis in axes],
        direction=placement.direction,
    )
    start = [0] * dimensions if grid.start is None else grid.start
    for field in fields:
        with in_context(f"field {field.name!r}"):
            forget_displaced(field, grid)
            arguments = as_arguments(field, start, dimensions)
            source = None if field.unread is None else field.unread._source_for_writer()
            output.add_field(source, centering=field.given.centering, **arguments)


def add_particles(
    output: Output,
    name: str,
    particles: OutputParticles,
    defaults: Mapping[str, Any],
    of_positions: Mapping[str, Any],
) -> None:
    output.add_particles(name, as_attributes(particles.attributes))
    fields = prepare(particles.fields, defaults, of_positions)
    # Rows with new positions are sorted anew.
    is_sorted = any(field.name == "position" and not field.is_exact for field in fields)
    for field in fields:
        field.original = None if is_sorted else field.original
        with in_context(f"field {field.name!r}"):
            output.add_particle_field(**as_rows(field, "particle"))
