"""The backend behind xarray.open_dataset("run.wvp")."""

import functools
import operator
import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import xarray
from xarray.backends import BackendEntrypoint

from . import _dataset
from ._dimensions import EPOCH, as_dates
from ._errors import InvalidArgumentError, NotFoundError
from ._lazy import lazy
from ._locations import as_text, is_url, without_secrets
from ._opening_labelled import is_labelled, open_arrays
from ._positions import RotatedPositions, position_names
from ._provenance import ENCODING_KEY, AxisNote, GridNote, StepsNote, common, without
from ._series import FieldSeries, GridSeries, Resolution
from ._stacking import Choice
from ._values import attributes_for_xarray


def _dimension(axis: str, centering: str) -> str:
    return f"{axis}_cell" if centering == "cell" else axis


def _positions(
    series: FieldSeries | RotatedPositions, centering: str, note: GridNote
) -> dict[str, xarray.Variable]:
    """They are no index, and each has the dimensions of a field."""
    axes = ["time", *(_dimension(axis, centering) for axis in "zyx"[2 - len(series.shape) :])]
    encoding = {ENCODING_KEY: AxisNote(note, {})}
    parts = (lazy(series, component) for component in range(series.shape[-1]))
    return {
        name: xarray.Variable(axes, values, None, encoding)
        for name, values in zip(position_names(centering), parts, strict=False)
    }


def _coordinates(grid: GridSeries, note: GridNote) -> dict[str, xarray.Variable]:
    found = {
        "time": xarray.Variable("time", grid.times),
        "step": xarray.Variable("time", grid.numbers),
    }
    if grid.is_block:
        positions = grid.fields.get("position")
        return found | (_positions(positions, "point", note) if positions else {})
    for centering in {c for field in grid.fields.values() for c in field.centerings}:
        if note.rotated:
            by_number = [note.rotated.get(number) for number in grid.numbers.tolist()]
            series = RotatedPositions(by_number, centering, grid.resolution.level)
            found |= _positions(series, centering, note)
            continue
        for axis, by_step in grid.coordinates(centering).items():
            name = _dimension(axis, centering)
            encoding = {ENCODING_KEY: grid.axis_note(note, axis)}
            if by_step.ndim == 1:
                found[name] = xarray.Variable(name, by_step, None, encoding)
            else:
                found[f"{name}_moving"] = xarray.Variable(("time", name), by_step, None, encoding)
    return found


def _share_out_attributes(grid: GridSeries, coordinates: dict[str, xarray.Variable]) -> StepsNote:
    """Of those that all steps have alike, one named like "y:units" goes to its coordinate."""
    alike = functools.reduce(common, grid.step_attributes) if grid.step_attributes else {}
    shown, placed = {}, {}
    for name, value in alike.items():
        owner, colon, key = name.removeprefix(f"{grid.name}/").partition(":")
        coordinate = coordinates.get(owner, coordinates.get(f"{owner}_moving"))
        if colon and coordinate is not None:
            coordinate.attrs[key] = placed[name] = value
        elif name not in grid.dataset.attributes:
            shown[name] = value
    hidden = (without(attributes, shown | placed) for attributes in grid.step_attributes)
    return StepsNote(shown, dict(zip(grid.stamps, hidden, strict=True)))


def _variable(grid: GridSeries, note: GridNote, name: str) -> xarray.Variable:
    field = grid.fields[name]
    axes = [*map(_dimension, "zyx"[-len(grid.shape) :], field.centerings)]
    encoding = {
        "preferred_chunks": {"time": 1, **dict(zip(axes, field.patch, strict=False))},
        ENCODING_KEY: field.take_note(note, grid.stamps),
    }
    if field.components > 1:
        counts = {other.components for other in grid.fields.values()} - {1}
        axes.append("component" if len(counts) == 1 else f"component_of_{field.components}")
    attributes = attributes_for_xarray(field.attributes)
    return xarray.Variable(["time", *axes], lazy(field), attributes, encoding)


def _open_grid(series: GridSeries, dropped: set[str], decode_times: Any) -> xarray.Dataset:
    grid_note = series.note()
    variables = {name: _variable(series, grid_note, name) for name in series.fields}
    if series.is_block:
        variables.pop("position", None)
    coordinates = _coordinates(series, grid_note)
    note = _share_out_attributes(series, coordinates)
    time = coordinates["time"]
    if (
        decode_times is not False
        and time.attrs.get("units") == EPOCH
        and "calendar" not in time.attrs
    ):
        others = without(time.attrs, {"units": EPOCH})
        coordinates["time"] = xarray.Variable("time", as_dates(series.times), others)
    taken = {*coordinates, *(axis for field in variables.values() for axis in field.dims)}
    if clashes := [name for name in variables if name in taken]:
        raise InvalidArgumentError(
            f"the fields {clashes} are named like coordinates; pass them as drop_variables"
        )
    kept = {name: values for name, values in coordinates.items() if name not in dropped}
    # As a coordinate, a mask follows every selection of the fields that it hides.
    kept |= {name: variables.pop(name) for name in sorted(series.masks - dropped)}
    attributes = attributes_for_xarray(series.dataset.attributes | note.shown_attributes)
    opened = xarray.Dataset(variables, kept, attributes)
    opened.encoding[ENCODING_KEY] = note
    return opened


def _with_variables(opened: xarray.Dataset, series: GridSeries, choice: Choice) -> xarray.Dataset:
    """Those that are named like an axis are along that axis of the grid."""
    axes = [_dimension(axis, centering) for axis in "xyz" for centering in ("point", "cell")]
    decoding = {"mask_and_scale": choice.mask, "decode_times": False, "decode_coords": False}
    found = open_arrays(
        series.dataset, series.numbers.tolist(), replace(choice, thinned=axes), decoding
    )
    if clashes := [name for name in found.variables if name in opened.variables]:
        raise InvalidArgumentError(
            f"the variables {clashes} are named like fields or coordinates; pass them as "
            "drop_variables"
        )
    joined = opened.assign({name: found.variables[name] for name in found.data_vars})
    return joined.assign_coords({name: found.variables[name] for name in found.coords})


class WavepatchBackend(BackendEntrypoint):
    """Opens labelled steps, or one grid, block or refinement over time, and reads on demand."""

    supports_groups = True
    description = "Open wavepatch datasets (.wvp), from a directory or a URL"

    def guess_can_open(self, filename_or_obj: Any) -> bool:
        if not isinstance(filename_or_obj, str | os.PathLike):
            return False
        path = without_secrets(os.fsdecode(filename_or_obj))
        return path.removesuffix("manifest.json").rstrip("/\\").endswith(".wvp")

    def open_dataset(
        self,
        filename_or_obj: Any,
        *,
        drop_variables: str | Iterable[str] | None = None,
        mask_and_scale: bool = True,
        decode_times: Any = None,
        decode_coords: Any = None,
        decode_timedelta: Any = None,
        concat_characters: Any = None,
        use_cftime: Any = None,
        grid: str | None = None,
        block: str | None = None,
        level: int = 0,
        refinement: int | None = None,
        unrefined: str = "coarser",
        steps: int | Iterable[int] | None = None,
        threads: int = 0,
        cache_bytes: int = 0,
        bearer_token: str | None = None,
        timeout_seconds: float = 30,
    ) -> xarray.Dataset:
        """What came from NetCDF or xarray is decoded as a NetCDF file is.

        Otherwise coordinates come from the grid, and times are numbers unless they were written
        as dates.
        """
        dataset = _dataset.open(
            filename_or_obj,
            threads=threads,
            cache_bytes=cache_bytes,
            bearer_token=bearer_token,
            timeout_seconds=timeout_seconds,
        )
        if block is not None and refinement is not None:
            raise InvalidArgumentError("give a block or a refinement, not both")
        dropped = {drop_variables} if isinstance(drop_variables, str) else set(drop_variables or ())
        given = dataset.numbers if steps is None else steps
        numbers = [*map(operator.index, given if isinstance(given, Iterable) else [given])]
        if (level := operator.index(level)) < 0:
            raise InvalidArgumentError(f"there is no level {level}; the levels start at 0")
        choice = Choice(dropped, level, mask_and_scale is True, grid)
        has_labels = bool(numbers) and is_labelled(dataset.step(numbers[0]))
        if has_labels and block is None and refinement is None:
            decoding = {
                "mask_and_scale": mask_and_scale,
                "decode_times": decode_times,
                "decode_timedelta": decode_timedelta,
                "decode_coords": decode_coords,
                "concat_characters": concat_characters,
                "use_cftime": use_cftime,
            }
            chosen = {name: value for name, value in decoding.items() if value is not None}
            opened = open_arrays(dataset, numbers, choice, chosen)
        else:
            resolution = Resolution.of(dataset, level, refinement, unrefined)
            resolution = replace(resolution, mesh=grid, block=block)
            series = GridSeries(dataset, numbers, grid, resolution, dropped, mask_and_scale)
            opened = _open_grid(series, dropped, decode_times)
            if series.has_variables and not has_labels:
                opened = _with_variables(opened, series, choice)
        if is_url(path := as_text(filename_or_obj)):
            # xarray would keep the whole URL here, with any password or signature.
            opened.encoding["source"] = without_secrets(path)
        return opened

    def open_groups_as_dict(self, filename_or_obj: Any, **options: Any) -> dict[str, Any]:
        """The refinements of an AMR mesh, as "/refinement_0" and so on."""
        of_dataset = ("threads", "cache_bytes", "bearer_token", "timeout_seconds")
        dataset = _dataset.open(
            filename_or_obj, **{k: options[k] for k in of_dataset if k in options}
        )
        if isinstance(steps := options.get("steps"), Iterable):
            steps = options["steps"] = list(steps)
        numbers = dataset.numbers if steps is None else np.ravel(steps)
        counts = [
            mesh.refinements
            for number in numbers
            for mesh in dataset.step(number).amr.values()
            if options.get("grid") in (None, mesh.name)
        ]
        if not counts:
            raise NotFoundError(
                "there is no AMR mesh to make a tree of; open_dataset() opens a grid"
            )
        groups = {"/": xarray.Dataset(attrs=dataset.attributes)}
        for r in range(max(counts)):
            groups[f"/refinement_{r}"] = self.open_dataset(filename_or_obj, refinement=r, **options)
        return groups

    def open_datatree(self, filename_or_obj: Any, **options: Any) -> Any:
        return xarray.DataTree.from_dict(self.open_groups_as_dict(filename_or_obj, **options))
