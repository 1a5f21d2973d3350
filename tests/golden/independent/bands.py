"""The method bands. Arrays are [z, y, x], but sizes, indices and boxes are x, y, z."""

import itertools
import math
from collections import namedtuple

import numpy as np

from .passes import ORDERS, clamp, level_shape
from .primitives import met
from .residuals import coded_residuals, with_exceptions

DEFAULT_WEIGHTS = 16, 0, 11, 11
Part = namedtuple("Part", "band axis first step")


def taps(before, after, p, q):
    """By the offset from b."""
    if after == 0:
        return {-1: -768 * p} if before else {}
    if before == 0:
        return {1: 16384} if after == 1 else {1: 16384 + 512 * p, 2: -256 * p}
    if after == 1:
        return {-1: -256 * p, 1: 16384 - 256 * p}
    q = q if before > 1 and after > 2 else 0
    near = -128 * p - 72 * q
    return {-2: 24 * q, -1: near, 1: 16384 + 128 * p + 48 * q, 2: near, 3: 24 * q}


def band_size(size, band):
    return [n // 2 if band >> axis & 1 else (n + 1) // 2 for axis, n in enumerate(size)]


def places(part, box):
    """The indices in its band of the part's samples in a box, along each axis."""
    axes = zip(part.first, part.step, box, strict=True)
    return [[i for i in range(lo, hi) if i % step == first] for first, step, (lo, hi) in axes]


def in_strips(part, size):
    """The z, y and x in its band of each of the part's residuals."""
    xs, ys, zs = places(part, [(0, n) for n in band_size(size, part.band)])
    strips = [list(strip) for _, strip in itertools.groupby(xs, lambda x: x // 16)]
    tiles = [ys[i : i + 32] for i in range(0, len(ys), 32)]
    order = itertools.product(zs, tiles, strips)
    return tuple(np.array([(z, y, x) for z, tile, xs in order for y in tile for x in xs]).T)


def of_band(level, band):
    return level[band >> 2 :: 2, band >> 1 & 1 :: 2, band & 1 :: 2]


class Bands:
    def __init__(self, cursor, dtype, shape, base_level):
        order, self.splits, bin_ = cursor.take(3)
        self.order = ["xyz".index(name) for name in ORDERS[order]]
        self.bin, self.word = bin_ & 127, np.dtype("i4" if bin_ & 128 else "i2").type
        self.bottom, self.top = -cursor.varint(), cursor.varint()
        self.lowest, self.highest, self.unit, self.origin = cursor.array(dtype, 4)
        self.dtype, self.shape, self.base_level = dtype, shape, base_level
        self.level = (max(shape) - 1).bit_length()
        self.work = np.zeros((1, 1, 1), self.word)
        met.add(f"bands of {dtype.name} in {self.word.__name__}")
        met.add(f"bands {ORDERS[order]}")

    def size(self, level):
        return level_shape(self.shape, level)[::-1]

    def parts(self, level):
        splits = self.splits if level < self.base_level else 0
        parts = []
        for turn in range(1, 8):
            band = sum(1 << axis for i, axis in enumerate(self.order) if turn >> i & 1)
            axis = self.order[turn.bit_length() - 1]
            step = [1, 1, 1]
            for i, other in enumerate(a for a in range(3) if a != axis):
                step[other] += splits >> (2 * axis + i) & ~(band >> other) & 1
            whole = [(0, n) for n in band_size(self.size(level), band)]
            for first in itertools.product(*map(range, step[::-1])):
                part = Part(band, axis, first[::-1], tuple(step))
                if all(places(part, whole)):
                    parts.append(part)
        return parts

    def weights(self, cursor, level):
        """By part."""
        listed = cursor.varint() if level < self.base_level and cursor.data else 0
        weights = dict.fromkeys(self.parts(level), DEFAULT_WEIGHTS)
        for i, part in enumerate(weights):
            if listed >> i & 1:
                met.add("bands with weights")
                bits = int.from_bytes(cursor.take(3), "little")
                least = enumerate([-32, -16, -31, -31])
                weights[part] = [(bits >> 6 * k & 63) + offset for k, offset in least]
        return weights

    def decode(self, cursor, level):
        weights = {k: self.weights(cursor, k) for k in range(level, self.level)}
        count = math.prod(self.size(level)) - self.work.size
        listed = coded_residuals(cursor, count) if cursor.data else np.zeros(count, int)
        if not cursor.data:
            met.add("bands with an empty stream")
        while self.level > level:
            size = self.size(self.level - 1)
            residuals = np.zeros(size[::-1], int)
            for part in weights[self.level - 1]:
                at = in_strips(part, size)
                of_band(residuals, part.band)[at], listed = np.split(listed, [len(at[0])])
            self.refine(weights[self.level - 1], residuals)
        return with_exceptions(cursor, self.samples()) if cursor.data else self.samples()

    def above(self, samples):
        return samples[::2, ::2, ::2]

    def samples(self):
        values = self.origin + self.work.astype(self.dtype) * self.unit
        return clamp(values, self.lowest, self.highest)

    def refine(self, weights, residuals):
        """Goes to the next finer level, whose shape the residuals have."""
        self.level -= 1
        points = np.zeros(residuals.shape, self.word)
        details = np.zeros_like(points)
        of_band(points, 0)[...] = self.work
        bin_ = self.word(self.bin * [16, 13, 10, 8][min(self.level, 3)] // 16 | 1)
        for part, (p, q, *shares) in weights.items():
            along = self._along(of_band(points, part.band ^ 1 << part.axis), part.axis, p, q)
            along = along[tuple(map(slice, of_band(points, part.band).shape))]
            others = zip((a for a in range(3) if a != part.axis), shares, strict=True)
            terms = [self._term(self._around(details, part, a), 1024 * w) for a, w in others]
            prediction = np.clip(along + self._rounded(sum(terms)), self.bottom, self.top)
            steps = of_band(residuals, part.band).astype(self.word) * bin_
            decoded = np.clip(prediction + steps, self.bottom, self.top)
            own = tuple(map(slice, part.first, [None] * 3, part.step))[::-1]
            of_band(points, part.band)[own] = decoded[own]
            of_band(details, part.band)[own] = (decoded - along)[own]
        self.work = points

    def _term(self, words, weight):
        if self.word is np.int32:
            return words.astype("f4") * np.float32(weight / 32768)
        return ((words.astype(int) * weight + 16384) >> 15).astype(self.word)

    def _rounded(self, terms):
        return np.rint(terms).astype(self.word)

    def _along(self, earlier, axis, p, q):
        earlier = np.moveaxis(earlier, 2 - axis, 0)
        along = np.empty_like(earlier)
        last = len(earlier) - 1
        for j, b in enumerate(earlier):
            own = taps(j, last - j, p, q)
            z, a, c, d, e = (
                self._term(earlier[np.clip(j + k, 0, last)] - b, own.get(k, 0))
                for k in (-2, -1, 1, 2, 3)
            )
            along[j] = b + self._rounded(((z + e) + (a + d)) + c)
        return np.moveaxis(along, 0, 2 - axis)

    def _around(self, details, part, axis):
        """The sum of the details on both sides of each sample of the part's band."""
        own = np.moveaxis(of_band(details, part.band), 2 - axis, 0)
        padded = np.zeros((len(own) + 2, *own.shape[1:]), self.word)
        if part.band >> axis & 1:
            beside = np.moveaxis(of_band(details, part.band ^ 1 << axis), 2 - axis, 0)
            padded[: len(beside)] = beside
            return np.moveaxis(padded[:-2] + padded[1:-1], 0, 2 - axis)
        if part.first[axis]:
            met.add(f"bands split across {'xyz'[axis]}")
            padded[1:-1] = own
        return np.moveaxis(padded[:-2] + padded[2:], 0, 2 - axis)
