"""The method excerpts. Arrays are [z, y, x], so axis i is NumPy's 2 - i."""

import math

import numpy as np

from .bands import Bands, band_size, of_band, places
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


def _hull(a, b):
    return [(min(p[0], q[0]), max(p[1], q[1])) for p, q in zip(a, b, strict=True)] if a else b


def _needed_in_bands(window, coarse, weights):
    """By band, a box as x, y and z ranges, or None."""
    needed = []
    for band in range(8):
        box = [[(end + 1 - (band >> a & 1)) // 2 for end in window[a]] for a in range(3)]
        needed.append(box if all(lo < hi for lo, hi in box) else None)
    for part in reversed(weights):
        if not (box := needed[part.band]):
            continue
        for a in (a for a in range(3) if part.step[a] == 2):
            box[a] = box[a][0] & ~1, min(box[a][1] | 1, coarse[a])
        for a in (a for a in range(3) if part.band >> a & 1):
            reach = 0 if a != part.axis else 2 if weights[part][1] else 1
            wider = list(box)
            wider[a] = max(box[a][0] - reach, 0), min(box[a][1] + 1 + reach, coarse[a])
            needed[part.band ^ 1 << a] = _hull(needed[part.band ^ 1 << a], wider)
    return needed


def _source_of_bands(cursor, dtype, shape, first, size):
    base_level = cursor.byte()
    decoder = Bands(cursor, dtype, shape, base_level)
    levels = range(decoder.level)
    stored = reversed(range(max(decoder.level, base_level)))
    weights = {level: decoder.weights(cursor, level) for level in stored}
    window = [(lo, lo + n) for lo, n in zip(first[::-1], size[::-1], strict=True)]
    residuals, targets = [], []
    for level in levels:
        needed = _needed_in_bands(window, band_size(decoder.size(level), 0), weights[level])
        window = needed[0]
        residuals.append(np.zeros(level_shape(shape, level), int))
        targets[:0] = [
            (of_band(residuals[-1], part.band), places(part, needed[part.band])[::-1])
            for part in weights[level]
            if needed[part.band]
        ]
    shapes = [[len(along) for along in at] for _, at in targets]
    listed = coded_residuals(cursor, sum(map(math.prod, shapes)))
    for (band, at), box in zip(targets, shapes, strict=True):
        own, listed = np.split(listed, [math.prod(box)])
        band[np.ix_(*at)] = own.reshape(box)
    for level in reversed(levels):
        decoder.refine(weights[level], residuals[level])
    return decoder.samples()


def _source_of_interp(cursor, dtype, shape, first, size):
    decoder = _Source(cursor, dtype, shape)
    decoder.spread(cursor, first, size)
    return decoder.decode(Cursor(b""), 0)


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
        decode = {3: _source_of_interp, 6: _source_of_bands}[cursor.byte()]
        samples[_box(place, size)] = decode(cursor, dtype, source, first, size)[_box(first, size)]
    samples = with_exceptions(cursor, samples)
    every = slice(None, None, 1 << base_level)
    assert base is None or base.tobytes() == samples[every, every, every].tobytes()
    return samples
