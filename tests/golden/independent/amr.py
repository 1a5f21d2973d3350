"""Lists of boxes, sparse arrays, and AMR meshes."""

import numpy as np

from .grids import Field
from .primitives import Cursor, unzigzag


def boxes(record):
    """The lowest indices and the sizes of each, as z, y, x."""
    digits, count = record["packed"], record["count"]
    data = b"".join(bytes.fromhex(digits[at : at + 16])[::-1] for at in range(0, len(digits), 16))
    planes = np.frombuffer(Cursor(data).packed(24 * count), np.uint8).reshape(6, 4, count)
    changes = unzigzag(np.ascontiguousarray(planes.transpose(2, 0, 1)).view("<u4")[..., 0])
    numbers = np.cumsum(changes.astype(np.int32), axis=0).tolist()
    return [(tuple(box[2::-1]), tuple(box[:2:-1])) for box in numbers]


class SparseField(Field):
    """It holds the whole array, so it suits only small ones."""

    def box_of(self, position):
        return position


class SparseArray:
    def __init__(self, record):
        self.record = record
        self.patches = boxes(record["patches"])
        self.fields = {field["name"]: SparseField(record, field) for field in record["fields"]}

    def read_run(self, file, run):
        for field in self.fields.values():
            field.read_run(file, self.patches[run["first"] :][: run["count"]])

    def samples(self, name, refinement):
        """By the first cell of each box of the array's mesh."""
        shift = self.record["shifts"][refinement][::-1]
        found = {}
        for lo, size in boxes(self.record["boxes"][refinement]):
            first = np.add(lo, shift)
            end = first + size + self.record["own_nodal"][::-1]
            found[lo] = self.fields[name].levels[0][tuple(map(slice, first, end))]
        return found
