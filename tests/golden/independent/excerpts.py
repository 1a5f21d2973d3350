"""The method excerpts. Arrays are [z, y, x], so axis i is NumPy's 2 - i."""

import numpy as np

from .passes import ORDERS, Exact, Interp, level_shape
from .primitives import Cursor, met
from .residuals import coded_residuals, with_exceptions


def _pairs(cursor):
    """Two varints for each axis, as two lists of z, y, x."""
    return np.array([cursor.varint() for _ in range(6)]).reshape(3, 2)[::-1].T.tolist()


def _passes(source, first, size, decoder):
    """For each pass, the shape of its new samples and the slices of those that are stored."""
    needed = [(lo, lo + n) for lo, n in zip(first, size, strict=True)]
    passes = []
    for level in range((max(source) - 1).bit_length()):
        shape = list(level_shape(source, level))
        for axis in ("xyz".index(name) for name in ORDERS[decoder.order][::-1]):
            along, new = 2 - axis, list(shape)
            new[along], shape[along] = shape[along] // 2, (shape[along] + 1) // 2
            lo, hi = (end // 2 for end in needed[along])
            needed[along] = lo, hi
            passes.append((new, tuple(slice(*ends) for ends in needed)))
            reach = decoder.predictors >> (axis + 3 * (level > 0)) & 1
            wider = max(lo - reach, 0), min(hi + 1 + reach, shape[along])
            needed[along] = (lo, lo + 1) if lo == hi else wider
    return passes[::-1]


class _Source(Interp):
    """The whole source patch, with residuals of 0 where the excerpt has none."""

    def spread(self, cursor, first, size):
        passes = [
            (np.zeros(new, np.int64), at) for new, at in _passes(self.shape, first, size, self)
        ]
        count = sum(new[at].size for new, at in passes)
        stored = coded_residuals(cursor, count)
        if self.predictors & 64:
            met.add("excerpt with two lists")
            stored += coded_residuals(cursor, count) << 23
        for new, at in passes:
            own, stored = np.split(stored, [new[at].size])
            new[at] = own.reshape(new[at].shape)
        self.all = np.concatenate([[], *(new.ravel() for new, _ in passes)]).astype(self.dtype)

    def residuals(self, cursor, count):
        return self.all

    def finish(self, cursor):
        return self.work


def _box(first, size):
    return tuple(slice(lo, lo + n) for lo, n in zip(first, size, strict=True))


def samples_of_excerpts(cursors, dtype, shape, gap):
    """Level 0. The cursors go from the base level down, and the first is past the method."""
    cursor, base, base_level = cursors[0], None, len(cursors) - 1
    if cursor.byte():
        met.add("excerpts with a base level")
        assert cursor.byte() == 2
        base = Exact(cursor, dtype, level_shape(shape, base_level)).decode(cursor, 0)
        cursor = cursors[1]
    samples = np.full(shape, gap, dtype)
    for _ in range(cursor.varint()):
        place, size = _pairs(cursor)
        source, first = _pairs(cursor)
        decoder = _Source(cursor, dtype, source)
        decoder.spread(cursor, first, size)
        samples[_box(place, size)] = decoder.decode(Cursor(b""), 0)[_box(first, size)]
    samples = with_exceptions(cursor, samples)
    every = slice(None, None, 1 << base_level)
    assert base is None or base.tobytes() == samples[every, every, every].tobytes()
    return samples
