"""Particle files and the order of a set."""

import numpy as np

from .files import DataFile
from .logarithms import bits_of, from_logarithms
from .primitives import Cursor, ceil_div, met

DIVISORS = [4000, 2000, 900, 400, 200, 90, 40, 20, 9, 4, 2, 1]
METHODS = ["plain", "offsets", "signed offsets", "multiples", "logarithms"]


def _numbers(cursor, count, width):
    bits = np.unpackbits(cursor.array("u1", ceil_div(count * width, 8)), bitorder="little")
    bits = bits[: count * width].reshape(count, width).astype(np.uint64)
    return (bits << np.arange(width, dtype=np.uint64)).sum(1, np.uint64)


def _with_exceptions(cursor, values):
    for _ in range(cursor.one("<u4")):
        met.add("column with exceptions")
        place = cursor.one("<u4")
        values[place] = cursor.one(values.dtype)
    return values


def _column(cursor, dtype, count):
    method = METHODS[cursor.byte()]
    met.add(f"column of {method}")
    if method == "plain":
        return cursor.array(dtype, count)
    width = cursor.byte()
    if method == "multiples":
        step, lowest = cursor.one("<f8"), cursor.one("<i8")
        values = ((lowest + _numbers(cursor, count, width).astype("<i8")) * step).astype(dtype)
        return _with_exceptions(cursor, values)
    if method == "logarithms":
        signs, (step, *ends), first = cursor.byte(), cursor.array("<f8", 3), cursor.one("<i8")
        met.add(f"column with signs {signs}")
        numbers = _numbers(cursor, count, width).astype("<i8")
        negative = bits_of(cursor.take(ceil_div(count, 8)), count) if signs == 2 else signs
        logarithms = np.where(numbers == 0, -np.inf, (first - 1 + numbers) * step)
        return _with_exceptions(cursor, from_logarithms(logarithms, negative, *ends, dtype))
    unsigned = np.dtype(f"<u{dtype.itemsize}")
    shift, lowest = cursor.byte(), cursor.one(unsigned)
    numbers, top = _numbers(cursor, count, width), 0
    if shift:
        met.add("column with a shift")
    if method == "signed offsets":
        numbers, top = numbers >> 1, (numbers & 1) << (8 * dtype.itemsize - 1)
    return ((lowest + (numbers << shift)) | top).astype(unsigned).view(dtype)


def _leaves_of_field(file, counts, record):
    """An array of [particle, component] for each leaf."""
    dtype, components = np.dtype(record["type"]), record["components"]
    leaves = [np.empty((n, components), dtype) for n in counts]
    ends = [[0, *(ceil_div(n, d) for d in DIVISORS)] for n in counts]
    contents = []
    for tier in range(len(DIVISORS)):
        parts = [leaf[end[tier] : end[tier + 1]] for leaf, end in zip(leaves, ends, strict=True)]
        group = max(256 >> tier, 1)
        contents += [parts[first : first + group] for first in range(0, len(parts), group)]
    for parts, chunk in zip(contents, file.chunks(len(contents)), strict=True):
        cursor, sizes = Cursor(chunk), [len(part) for part in parts]
        for component in range(components if sum(sizes) else 0):
            column = np.split(_column(cursor, dtype, sum(sizes)), np.cumsum(sizes)[:-1])
            for part, values in zip(parts, column, strict=True):
                part[:, component] = values
        assert not cursor.left
    for leaf, ranges in zip(leaves, file.ranges(len(counts), components), strict=True):
        for values, limits in zip(leaf.T.astype(float), ranges, strict=False):
            values = values[~np.isnan(values)]
            assert record["fill"] or np.all((limits[0] <= values) & (values <= limits[1]))
    return leaves


def _share(k, counts):
    if len(counts) <= 1:
        return [k] * len(counts)
    half, n = len(counts) // 2, sum(counts)
    first = (k * sum(counts[:half]) + n // 2) // n
    return _share(first, counts[:half]) + _share(k - first, counts[half:])


class ParticleSet:
    def __init__(self, folder, prefix, record):
        self.record = record
        self._counts = []
        self._leaves = {field["name"]: [] for field in record["fields"]}
        for number, entry in enumerate(record["files"]):
            file = DataFile(folder / f"{prefix}-{number}.bin", entry)
            section, counts = file.section(), []
            while section.left:
                counts.append(section.varint())
            assert sum(counts) == entry["count"]
            self._counts.append(counts)
            for field in record["fields"]:
                self._leaves[field["name"]] += _leaves_of_field(file, counts, field)
            if len(counts) > 2:
                met.add("several leaves")
        met.add("several particle files" if len(self._counts) > 2 else "few particle files")

    def first(self, k):
        """By field."""
        of_files = _share(k, [sum(counts) for counts in self._counts])
        shares = [n for of_file in map(_share, of_files, self._counts) for n in of_file]
        return {
            name: np.concatenate([leaf[:n] for leaf, n in zip(leaves, shares, strict=True)])
            for name, leaves in self._leaves.items()
            if leaves
        }
