"""The values of a field on a chunk of an unstructured mesh."""

import collections
import math

import numpy as np

from .chunk_lists import differences, signed
from .logarithms import from_logarithms
from .primitives import Cursor, met
from .residuals import coded_residuals

# Both sides of every operation are float32, since NumPy 1 would widen the result otherwise.
F = np.float32
ZERO, ONE, TWO, FOUR, MOST = F(0), F(1), F(2), F(4), F(2**20)


def _base_and_lists(cursor, count):
    base, lists = signed(cursor.varint()), []
    for _ in range(count):
        length = cursor.varint()
        lists.append(iter(coded_residuals(cursor, length).tolist() if length else []))
    return base, lists


def _by_corners(cursor, cells, centering):
    base, lists = _base_and_lists(cursor, 4)
    groups = collections.defaultdict(list)
    for cell, points in enumerate(cells.groups("cell")):
        for place, point in enumerate(points):
            sample, group = (point, cell) if centering == "point" else (cell, point)
            groups[sample].append((group, -1 if (place + place // 4) % 2 else 1))
    n, s, v = (collections.Counter() for _ in range(3))
    last, multiples = 0, []
    for sample in range(cells.points if centering == "point" else len(cells.cells)):
        balanced = [(group, sign) for group, sign in groups[sample] if s[group] + sign == 0]
        which = 0
        if balanced:
            group, sign = max(balanced, key=lambda entry: n[entry[0]])
            last, which = min(max(-sign * v[group], 0), 2**20), {1: 1, 3: 2}.get(n[group], 3)
        last += next(lists[which])
        for group, sign in groups[sample]:
            n[group], s[group], v[group] = n[group] + 1, s[group] + sign, v[group] + sign * last
        multiples.append(base + last)
    return np.array(multiples, np.int64)


def _by_neighbours(cursor, groups):
    base, lists = _base_and_lists(cursor, 12)
    sums = collections.defaultdict(lambda: np.zeros(4, F))
    last = recent = ZERO
    multiples = []
    for own in groups:
        n, v, d, a = sum((sums[group] for group in own), np.zeros(4, F))
        if alone := n == 0:
            n, v, d, a = ONE, last, ZERO, FOUR * recent + ONE
        share = ONE / n
        mean = v * share
        miss = min(a * share, MOST)
        prediction = min(max(mean + (d * share) * F(0.375), ZERO), MOST)
        rounded = math.floor(prediction + F(0.5))
        residual = next(lists[min(math.frexp(ONE + TWO * miss)[1] - 1, 11)])
        last = F(rounded - residual if prediction < rounded else rounded + residual)
        off = last - mean
        added = np.array([1, last, 0, miss / FOUR] if alone else [1, last, off, abs(off)], F)
        for group in own:
            sums[group] += added
        recent = recent * F(0.875) + abs(off) * F(0.125)
        multiples.append(base + int(last))
    assert not any(list(rest) for rest in lists)
    return np.array(multiples, np.int64)


def _component(cursor, dtype, count, cells, centering):
    method = ["exact", "multiples", "logarithms"][cursor.byte()]
    met.add(f"{method} values of {dtype}")
    if method == "exact":
        return differences(cursor, count, dtype)
    step = cursor.one("<f8")
    lowest, highest = cursor.array(dtype if method == "multiples" else "<f8", 2).astype(np.float64)
    form = ["differences", "neighbours", "corners"][cursor.byte()]
    met.add(f"{form} of {centering}s")
    if form == "differences":
        values = differences(cursor, count, "<i8") * step
    elif form == "corners":
        values = _by_corners(cursor, cells, centering) * step
    else:
        values = _by_neighbours(cursor, cells.groups(centering)) * step
    if method == "logarithms":
        kinds = differences(cursor, count, "u1")
        logarithms = np.where(kinds & 2, -np.inf, values)
        values = from_logarithms(logarithms, kinds & 1, lowest, highest, dtype)
    else:
        values = np.where(values > lowest, values, lowest)
        values = np.where(values < highest, values, highest).astype(dtype)
    exceptions = cursor.varint()
    if exceptions:
        met.add("values with exceptions")
    places = differences(cursor, exceptions, "<u4")
    values[places] = differences(cursor, exceptions, dtype)
    return values


def values_of(stream, field, cells):
    """As [sample, component]."""
    cursor, centering = Cursor(stream), field["centering"]
    count = cells.points if centering == "point" else len(cells.cells)
    values = np.empty((count, field["components"]), field["type"])
    for column in values.T if count else ():
        column[:] = _component(cursor, values.dtype, count, cells, centering)
    assert not cursor.left
    return values
