"""The backend behind xarray.open_dataset("run.wvp")."""

import os
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import xarray
from numpy.typing import NDArray
from xarray.backends import BackendArray, BackendEntrypoint
from xarray.core import indexing

from . import _dataset
from ._errors import InvalidArgumentError
from ._series import FieldSeries, GridSeries


class _LazyField(BackendArray):
    def __init__(self, series: FieldSeries) -> None:
        self._series = series
        self.shape = series.shape
        self.dtype = series.dtype

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return indexing.explicit_indexing_adapter(
            key, self.shape, indexing.IndexingSupport.OUTER, self._read
        )

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        wanted = [np.arange(size)[along] for along, size in zip(key, self.shape, strict=True)]
        picks = [np.unique(along) for along in wanted]
        block = self._series.product(picks)
        for axis in reversed(range(len(wanted))):
            if not np.array_equal(picks[axis], wanted[axis]):
                block = block.take(np.searchsorted(picks[axis], wanted[axis]), axis)
        return np.asarray(block)


def _dimension(axis: str, centering: str) -> str:
    return f"{axis}_cell" if centering == "cell" else axis


def _coordinates(grid: GridSeries) -> dict[str, Any]:
    found: dict[str, Any] = {"time": grid.times, "step": ("time", grid.numbers)}
    for centering in {field.centering for field in grid.fields.values()}:
        for axis, by_step in grid.coordinates(centering).items():
            name = _dimension(axis, centering)
            if by_step.ndim == 1:
                found[name] = by_step
            else:
                found[f"{name}_moving"] = (("time", name), by_step)
    return found


def _variable(grid: GridSeries, name: str) -> xarray.Variable:
    field = grid.fields[name]
    axes = [_dimension(axis, field.centering) for axis in "zyx"[-len(grid.shape) :]]
    encoding = {"preferred_chunks": {"time": 1, **dict(zip(axes, field.patch, strict=False))}}
    if field.components > 1:
        counts = {other.components for other in grid.fields.values()} - {1}
        axes.append("component" if len(counts) == 1 else f"component_of_{field.components}")
    lazy = indexing.LazilyIndexedArray(_LazyField(field))
    return xarray.Variable(["time", *axes], lazy, field.attributes, encoding)


class WavepatchBackend(BackendEntrypoint):
    """Opens one grid of a dataset over time. No sample is read before it is needed."""

    description = "Open wavepatch datasets (.wvp), from a directory or a URL"

    def guess_can_open(self, filename_or_obj: Any) -> bool:
        if not isinstance(filename_or_obj, str | os.PathLike):
            return False
        path = os.fsdecode(filename_or_obj)
        path = urlsplit(path).path if _dataset.is_url(path) else path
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
        grid: str | None = None,
        level: int = 0,
        steps: int | Iterable[int] | None = None,
        threads: int = 0,
        cache_bytes: int = 0,
        bearer_token: str | None = None,
        timeout_seconds: float = 30,
    ) -> xarray.Dataset:
        """Times are plain numbers, and coordinates come from the grid, whatever `decode_*` say."""
        dataset = _dataset.open(
            filename_or_obj,
            threads=threads,
            cache_bytes=cache_bytes,
            bearer_token=bearer_token,
            timeout_seconds=timeout_seconds,
        )
        dropped = {drop_variables} if isinstance(drop_variables, str) else set(drop_variables or ())
        numbers = steps if isinstance(steps, Iterable | None) else [steps]
        series = GridSeries(dataset, numbers, grid, level, dropped, mask_and_scale)
        variables = {name: _variable(series, name) for name in series.fields}
        coordinates = _coordinates(series)
        taken = {*coordinates, *(axis for field in variables.values() for axis in field.dims)}
        if clashes := [name for name in variables if name in taken]:
            raise InvalidArgumentError(
                f"the fields {clashes} are named like coordinates; pass them as drop_variables"
            )
        kept = {name: values for name, values in coordinates.items() if name not in dropped}
        opened = xarray.Dataset(variables, kept, dataset.attributes)
        if _dataset.is_url(path := _dataset.as_text(filename_or_obj)):
            # xarray would keep the whole URL here, with any password or signature.
            url = urlsplit(path)
            opened.encoding["source"] = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
        return opened
