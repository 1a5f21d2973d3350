"""Unstructured meshes: their parts, their summaries, and how their chunks are joined."""

import collections
from types import SimpleNamespace

import numpy as np

from .cells import Cells
from .chunk_lists import ChunkList, differences
from .primitives import Cursor
from .values import values_of

Summary = collections.namedtuple("Summary", "box sizes is_curved is_own_surface")


def _summaries(chunks):
    for cursor in map(Cursor, chunks):
        while cursor.left:
            box = cursor.array("<f8", 6).reshape(3, 2).tolist()
            sizes = [[cursor.varint() for _ in range(3)] for _ in range(4)]
            flags = cursor.varint()
            yield Summary(box, sizes, bool(flags & 1), bool(flags & 2))


def _labels(stream, counts):
    """Numbers or ids, by centering."""
    cursor = Cursor(stream)
    labels = {centering: differences(cursor, count, "<i8") for centering, count in counts.items()}
    assert not cursor.left
    return labels


class UnstructuredMesh:
    def __init__(self, mesh, own, of_cells, of_positions):
        """Each part is its folder and its record."""
        self.description = of_cells[1]["description"]
        fields = of_positions[1]["description"]["fields"] + mesh["description"]["fields"]
        self.fields = {field["name"]: field for field in fields}
        self.details = len(of_cells[1]["chunk_lists"])
        self._cells = [ChunkList(*of_cells, detail) for detail in range(self.details)]
        self._fields = [[ChunkList(*of_positions, detail)] for detail in range(self.details)]
        for detail, number in enumerate(mesh.get("chunk_lists", ())):
            self._fields[detail].append(ChunkList(*own, number))
        [summaries] = ChunkList(*of_positions, self.details).streams
        self.summaries = list(_summaries(summaries))

    def chunks(self, detail=0):
        return [self._chunk(detail, place) for place in range(len(self._cells[0].streams[0]))]

    def _chunk(self, detail, place):
        of_cells, numbers, ids = (stream[place] for stream in self._cells[detail].streams)
        cells = Cells(of_cells)
        counts = {"point": cells.points, "cell": len(cells.cells)}
        with_ids = {c: n for c, n in counts.items() if detail == 0 and self.description[f"{c}_ids"]}
        streams = [stream[place] for one in self._fields[detail] for stream in one.streams]
        ranges = [stream[place] for one in self._fields[detail] for stream in one.ranges]
        return SimpleNamespace(
            cells=cells,
            numbers=_labels(numbers, counts if detail == 0 else {"point": cells.points}),
            ids=_labels(ids, with_ids),
            values={
                name: values_of(stream, field, cells)
                for (name, field), stream in zip(self.fields.items(), streams, strict=True)
            },
            ranges=dict(zip(self.fields, ranges, strict=True)),
        )

    def join(self, chunks):
        """The whole mesh from the chunks of detail 0, with its faces as one list of numbers."""
        numbers = {c: np.concatenate([one.numbers[c] for one in chunks]) for c in ("point", "cell")}
        points, first, places = np.unique(numbers["point"], return_index=True, return_inverse=True)
        order = {"point": first, "cell": np.argsort(numbers["cell"], kind="stable")}

        def joined(arrays, centering):
            rows = np.concatenate(arrays)
            if centering == "point":
                assert rows[first][places].tobytes() == rows.tobytes(), "a point has two values"
            return rows[order[centering]]

        cells = []
        for chunk in chunks:
            in_mesh = np.searchsorted(points, chunk.numbers["point"]).tolist()
            for place, cell in enumerate(chunk.cells.cells):
                own = chunk.cells.faces.get(place, [])
                faces = [n for face in own for n in (len(face), *(in_mesh[p] for p in face))]
                faces = [len(own), *faces] if own else []
                cells.append((chunk.cells.types[place], [in_mesh[p] for p in cell], faces))
        cells = [cells[place] for place in order["cell"]]
        return SimpleNamespace(
            cell_types=[kind for kind, _, _ in cells],
            offsets=np.cumsum([0, *(len(cell) for _, cell, _ in cells)]),
            connectivity=[point for _, cell, _ in cells for point in cell],
            faces=[number for _, _, faces in cells for number in faces],
            point_numbers=points,
            cell_numbers=numbers["cell"][order["cell"]],
            ids={c: joined([chunk.ids[c] for chunk in chunks], c) for c in chunks[0].ids},
            fields={
                name: joined([chunk.values[name] for chunk in chunks], field["centering"])
                for name, field in self.fields.items()
            },
        )
