"""Patches along the curve, their chunks, and overviews."""

import itertools
import math

import numpy as np

from .bands import Bands
from .excerpts import samples_of_excerpts
from .logarithms import Logarithms
from .passes import Exact, Interp, Plain, level_shape
from .primitives import Cursor, ceil_div, checksum, from_bits, met
from .wavelet import Wavelet

METHODS = ["constant", "plain", "exact", "interp", "wavelet", "excerpts", "bands"]
METHODS += ["logarithms", "palette"]


def _key(numbers, bits, hilbert):
    for q in range(bits - 1, 0, -1) if hilbert else ():
        below = (1 << q) - 1
        for i in range(len(numbers)):
            if numbers[i] >> q & 1:
                numbers[0] ^= below
            else:
                differing = (numbers[0] ^ numbers[i]) & below
                numbers[0] ^= differing
                numbers[i] ^= differing
    key = [number >> q & 1 for q in reversed(range(bits)) for number in numbers]
    return list(itertools.accumulate(key, int.__xor__)) if hilbert else key


def curve(counts, order):
    """The patches' positions. They and the counts are z, y, x."""
    positions = list(itertools.product(*map(range, counts)))
    axes = [axis for axis in range(3) if counts[axis] > 1]
    if len(axes) < 2:
        return positions
    met.add(f"{order} along {len(axes)} axes")
    if order == "row":
        return positions
    bits = (max(counts) - 1).bit_length()
    return sorted(positions, key=lambda at: _key([at[a] for a in axes], bits, order == "hilbert"))


class Field:
    """`levels` has an array for each, as [z, y, x, component]; `ranges` goes by patch position."""

    def __init__(self, grid, record):
        self.record = record
        self.dtype = np.dtype(record["type"])
        self.components = record["components"]
        self.fill = record["fill"] and from_bits(int(record["fill"], 16), self.dtype)
        self.base, self.patch = grid["base_level"], grid["patch"][::-1]
        points = grid["points"][::-1]
        self.shape = [max(n - (record["centering"] == "cell"), 1) for n in points]
        edges = [edge for edge, n in zip(self.patch, points, strict=True) if n > 1] or self.patch
        self.levels = [
            np.empty((*level_shape(self.shape, level), self.components), self.dtype)
            for level in range(min(edges).bit_length())
        ]
        self.ranges = {}
        met.update([f"codec {record['codec']}", f"{record['centering']} field"])

    def box_of(self, position):
        lo = [i * edge for i, edge in zip(position, self.patch, strict=True)]
        return lo, [min(e, n - i) for e, n, i in zip(self.patch, self.shape, lo, strict=True)]

    def read_run(self, file, positions):
        chunks = [file.chunks(len(positions)) for _ in range(self.base + 1)]
        ranges = file.ranges(len(positions), self.components)
        self.ranges.update(zip(positions, ranges, strict=True))
        for position, own in zip(positions, zip(*chunks, strict=True), strict=True):
            lo, shape = self.box_of(position)
            if 0 in shape:
                met.add("patch without cells")
                assert not any(own)
                continue
            for component, streams in enumerate(zip(*map(self._streams, own), strict=True)):
                for level, samples in self._decode(streams, shape).items():
                    ends = zip(lo, samples.shape, strict=True)
                    box = [slice(i >> level, (i >> level) + n) for i, n in ends]
                    self.levels[level][(*box, component)] = samples

    def check_overview(self, data):
        where = self.record["overview"]
        cursor = Cursor(data[where["offset"] :][: where["size"]])
        assert checksum(cursor.data) == int(where["checksum"], 16)
        levels = self.levels[where["level"] :]
        expected = b"".join(np.moveaxis(level, 3, 0).tobytes() for level in levels)
        assert cursor.packed(len(expected)) == expected and not cursor.left
        met.add("overview")

    def _streams(self, chunk):
        if self.components == 1 or not chunk:
            return [chunk] * self.components
        met.add("several components")
        cursor = Cursor(chunk)
        streams = [cursor.sized() for _ in range(self.components)]
        assert not cursor.left
        return streams

    def _decode(self, streams, shape):
        """One component of a patch, by level."""
        cursors = [Cursor(stream) for stream in streams]
        method = METHODS[cursors[0].byte()] if streams[0] else "gap"
        met.add(f"method {method}")
        if method in ("gap", "constant"):
            value = cursors[0].one(self.dtype) if streams[0] else self._gap()
            levels = {k: np.full(level_shape(shape, k), value) for k in range(len(self.levels))}
        elif method == "excerpts":
            levels = {0: samples_of_excerpts(cursors, self.dtype, shape, self._gap())}
            for level in range(1, len(self.levels)):
                levels[level] = levels[level - 1][::2, ::2, ::2]
        elif method == "palette":
            length = cursors[0].varint()
            assert METHODS[cursors[0].byte()] == "exact"
            palette = Exact(cursors[0], self.dtype, (1, 1, length)).decode(cursors[0], 0).ravel()
            assert METHODS[cursors[0].byte()] == "exact"
            decoder = Exact(cursors[0], np.dtype("u2"), shape)
            levels = {k: palette[of] for k, of in self._levels(decoder, cursors).items()}
        else:
            if method == "wavelet":
                decoder = Wavelet(cursors[0], self.dtype, shape, self.fill)
            elif method == "bands":
                decoder = Bands(cursors[0], self.dtype, shape, self.base)
            elif method == "logarithms":
                decoder = Logarithms(cursors[0], self.dtype, shape, self.base, self._gap())
            else:
                kinds = {"plain": Plain, "exact": Exact, "interp": Interp}
                decoder = kinds[method](cursors[0], self.dtype, shape)
            levels = self._levels(decoder, cursors)
        assert not any(cursor.left for cursor in cursors)
        return levels

    def _levels(self, decoder, cursors):
        levels = {self.base: decoder.decode(cursors[0], self.base)}
        at_base = decoder.work
        for level in range(self.base + 1, len(self.levels)):
            levels[level] = decoder.above(levels[level - 1])
        decoder.work = at_base
        for level in reversed(range(self.base)):
            levels[level] = decoder.decode(cursors[self.base - level], level)
        return levels

    def _gap(self):
        if self.fill is not None:
            met.add("gap of the fill value")
            return self.fill
        met.add("gap of NaN" if self.dtype.kind == "f" else "gap of 0")
        return self.dtype.type(math.nan if self.dtype.kind == "f" else 0)


class PatchArray:
    def __init__(self, record, order):
        self.record = record
        counts = list(map(ceil_div, record["points"], record["patch"]))
        self.curve = curve(counts[::-1], order)
        self.fields = {field["name"]: Field(record, field) for field in record["fields"]}

    def read_run(self, file, run):
        for field in self.fields.values():
            field.read_run(file, self.curve[run["first"] :][: run["count"]])


class Grid(PatchArray):
    def __init__(self, record, order):
        super().__init__(record, order)
        met.add(f"{record['dimensions']}D grid")
        met.add("rectilinear grid" if any(record["coordinates"]) else "uniform grid")

    def position(self, point):
        """Of the point (i, j, k) of a uniform grid."""
        direction = np.reshape(self.record.get("direction", np.eye(3)), (3, 3))
        return self.record["origin"] + direction @ np.multiply(point, self.record["spacing"])
