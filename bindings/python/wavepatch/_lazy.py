"""Lets xarray index an array that is read in pieces."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from ._indexing import Indices


class Series(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    def product(self, picks: Sequence[Indices]) -> NDArray[Any]:
        """As array[np.ix_(*picks)], for strictly rising picks."""


class _LazyArray(BackendArray):
    def __init__(self, series: Series, component: int | None) -> None:
        self._series = series
        self._component = component
        self.shape = series.shape if component is None else series.shape[:-1]
        self.dtype = series.dtype

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return indexing.explicit_indexing_adapter(
            key, self.shape, indexing.IndexingSupport.OUTER, self._read
        )

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        wanted = [
            np.arange(*along.indices(size))
            if isinstance(along, slice)
            else np.asarray(along) % size
            for along, size in zip(key, self.shape, strict=True)
        ]
        picks = [np.unique(along).astype(np.intp) for along in wanted]
        if self._component is None:
            block = self._series.product(picks)
        else:
            block = self._series.product([*picks, np.array([self._component])])[..., 0]
        for axis in reversed(range(len(wanted))):
            if wanted[axis].ndim == 0:
                block = block.squeeze(axis)
            elif not np.array_equal(picks[axis], wanted[axis]):
                block = block.take(np.searchsorted(picks[axis], wanted[axis]), axis)
        return np.asarray(block)


def lazy(series: Series, component: int | None = None) -> Any:
    """As the data of an xarray Variable: all of it, or only one entry of its last axis."""
    return indexing.LazilyIndexedArray(_LazyArray(series, component))
