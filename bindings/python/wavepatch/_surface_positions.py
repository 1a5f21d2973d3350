"""The positions of a curvilinear block whose points two 2D coordinates place."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _loading
from ._placement import Placement
from ._scratch import Loaded, Scattered


def _bands(part: Loaded, row_bytes: int) -> Iterator[tuple[int, NDArray[Any]]]:
    """Each with its first row."""
    height = max(_loading.BATCH_BYTES // row_bytes, 1)
    for first in range(0, part.shape[0], height):
        end = min(first + height, part.shape[0])
        yield first, part.rows(first, end) if isinstance(part, Scattered) else part[first:end]


def positions_of(
    surface: Sequence[tuple[Loaded, Any]], placement: Placement, is_large: bool
) -> Loaded | None:
    """`surface` has x and y, each with its fill value. None unless they place every point.

    Those of a large block go to scratch files.
    """
    (x, _), (y, _) = surface
    dtype = np.result_type(x.dtype, y.dtype, np.float32)
    shape = (*placement.shape, placement.dimensions)
    row_bytes = shape[-2] * shape[-1] * dtype.itemsize
    for part, fill in surface:
        if not all(np.all(np.isfinite(at) & (at != fill)) for _, at in _bands(part, row_bytes)):
            return None
    heights = placement.axes[2].points().astype(dtype)

    def stacked(*parts: Any) -> NDArray[Any]:
        return np.stack(np.broadcast_arrays(*parts), -1).astype(dtype, copy=False)

    if not is_large and isinstance(x, np.ndarray) and isinstance(y, np.ndarray):
        return stacked(x, y, heights[:, None, None]) if len(shape) == 4 else stacked(x, y)

    def pieces() -> Iterator[tuple[NDArray[Any], tuple[int, ...]]]:
        for (row, xs), (_, ys) in zip(_bands(x, row_bytes), _bands(y, row_bytes), strict=True):
            if len(shape) == 3:
                yield stacked(xs, ys), (row, 0, 0)
            else:
                for layer, z in enumerate(heights):
                    yield stacked(xs, ys, z)[None], (layer, row, 0, 0)

    return Scattered.of(shape, pieces())
