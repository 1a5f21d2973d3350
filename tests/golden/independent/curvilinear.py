"""The blocks of curvilinear meshes, and their levels."""

import itertools

import numpy as np

from .primitives import met


class Block:
    """`fields` has those of the whole block by name, and `faces` the same by axis of z, y, x."""

    def __init__(self, fields, faces):
        self.fields = fields
        self.faces = faces

    def level(self, name, k):
        """As [z, y, x, component]."""
        whole = self.fields[name]
        if whole.record["centering"] == "cell":
            return whole.levels[k]
        regular = whole.levels[k].shape[:3]
        added = [(n - 1) % (1 << k) != 0 for n in whole.shape]
        samples = np.empty((*np.add(regular, added), whole.components), whole.dtype)
        for is_added in itertools.product(*([False, True][: 1 + more] for more in added)):
            axes = [axis for axis in (2, 1, 0) if is_added[axis]]
            indices = [
                np.array([n - 1]) if axis in axes else np.arange(0, n, 1 << k)
                for axis, n in enumerate(whole.shape)
            ]
            source = whole
            if with_face := [axis for axis in axes if axis in self.faces]:
                met.add("face array")
                source, indices[with_face[0]] = self.faces[with_face[0]][name], np.array([0])
            level = max(m for m in range(k + 1) if not any(np.any(i % 2**m) for i in indices))
            target = [slice(n, None) if a in axes else slice(n) for a, n in enumerate(regular)]
            samples[tuple(target)] = source.levels[level][np.ix_(*(i >> level for i in indices))]
        return samples


def blocks_of(description, own, positions):
    """By name, from the mesh's own arrays and those of its shared part."""
    arrays = [one.fields | other.fields for one, other in zip(positions, own, strict=True)]
    blocks = {}
    for block in description["blocks"]:
        whole = arrays.pop(0)
        faces = {2 - axis: arrays.pop(0) for axis in range(3) if block["faces"][axis]}
        blocks[block["name"]] = Block(whole, faces)
    assert not arrays
    return blocks
