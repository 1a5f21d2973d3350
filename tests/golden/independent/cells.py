"""The cells of a chunk, with the cell types taken from the page itself."""

import collections
import re
from pathlib import Path

from .chunk_lists import planes, signed
from .primitives import Cursor, met

PAGE = Path(__file__).resolve().parents[3] / "docs/format-meshes.md"
POLYHEDRON = 42

CellType = collections.namedtuple("CellType", "name points is_fixed")
TYPES = {
    int(number): CellType(name, int(points), not plus)
    for number, name, points, plus in re.findall(
        r"\| (\d+) \| `(\w+)` \| (\d+)(\+?) ", PAGE.read_text("utf-8")
    )
}


def _link(lists, cell):
    for b in range(1, len(cell)):
        for a in range(b) if len(cell) <= 4 else [b - 1]:
            for one, other in (cell[a], cell[b]), (cell[b], cell[a]):
                known = lists[one % 65536]
                if len(known) == 24:
                    met.add("full list of points")
                elif other not in known:
                    known.append(other)


def _points_of_cells(sizes, symbols, escapes):
    lists = collections.defaultdict(list)
    last = shift = following = 0
    cells, before = [], []
    for size in sizes:
        cell, had_escape = [], False
        for place in range(size):
            symbol = next(symbols)
            twin = before[place] if place < len(before) else last
            if symbol == 0:
                rule, point = "shifted", twin + shift
            elif symbol == 1:
                rule, point = "next", following
            elif symbol <= 33:
                rule, point = "in the cell before", before[symbol - 2]
            elif symbol <= 57:
                rule, point = "in a list", lists[last % 65536][symbol - 34]
            elif symbol <= 253:
                rule, point = "near its twin", twin + signed(symbol - 58)
            else:
                rule, start = ("far from its twin", twin) if symbol == 254 else ("far", last)
                point, had_escape = start + signed(next(escapes)), True
            met.add(f"point {rule}")
            point %= 2**32
            shift, following, last = point - twin, max(following, point + 1), point
            cell.append(point)
        if had_escape:
            _link(lists, cell)
        cells.append(before := cell)
    return cells


class Cells:
    """`cells` has the points of each, and `faces` those of each face, by polyhedron."""

    def __init__(self, stream):
        cursor = Cursor(stream)
        self.points = cursor.varint()
        self.types = list(cursor.packed(cursor.varint()))
        types = [TYPES[number] for number in self.types]
        stored = iter(planes(cursor, sum(not one.is_fixed for one in types)).tolist())
        sizes = [one.points if one.is_fixed else next(stored) for one in types]
        symbols = cursor.packed(sum(sizes))
        escapes = planes(cursor, sum(symbol >= 254 for symbol in symbols)).tolist()
        self.cells = _points_of_cells(sizes, iter(symbols), iter(escapes))

        numbers = planes(cursor, cursor.varint()).tolist()
        self.entries = sum(sizes) + len(numbers)
        rest = iter(numbers)
        self.faces = {
            place: [[cell[next(rest)] for _ in range(next(rest))] for _ in range(next(rest))]
            for place, cell in enumerate(self.cells)
            if self.types[place] == POLYHEDRON
        }
        assert not cursor.left and not list(rest)

    def groups(self, centering):
        """Those of each sample."""
        if centering == "cell":
            return self.cells
        of_points = [[] for _ in range(self.points)]
        for place, cell in enumerate(self.cells):
            for point in cell:
                of_points[point].append(place)
        return of_points
