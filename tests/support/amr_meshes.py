"""AMR meshes with known values, which the package writes."""

import itertools

import numpy as np
import wavepatch

CENTRE = np.array([0.5, 0.45, 0.4])


def places(start, shape, cells, nodal=""):
    """x, y and z of a box's samples, where the unit cube has that many cells along each axis."""
    axes = "zyx"[-len(shape) :]
    along = [
        (first + np.arange(n + (axis in nodal)) + 0.5 * (axis not in nodal)) / count
        for axis, first, n, count in zip(axes, start, shape, cells, strict=True)
    ]
    return np.meshgrid(*along, indexing="ij")[::-1]


def radius(at):
    return np.sqrt(sum((x - c) ** 2 for x, c in zip(at, CENTRE, strict=False)))


def shell(cells=16, ratios=(2, 2), box=8, dimensions=3, size=0.3, part=0, parts=1, **options):
    """Refined around a sphere of that size. "level" is the refinement that a cell is of."""
    nodal = {"r": "", "level": "", "node_r": "xyz"[:dimensions], "face_x": "x"}
    fields = {name: wavepatch.OutputAmrField(nodal=nodal[name], **options) for name in nodal}
    counts = np.full(dimensions, cells)
    starts = list(itertools.product(range(0, cells, box), repeat=dimensions))
    shape = (box,) * dimensions
    for refinement in range(len(ratios) + 1):
        for start in starts[part::parts]:
            at = {name: places(start, shape, counts, nodal[name]) for name in nodal}
            values = radius(at["r"]), np.full(shape, refinement), radius(at["node_r"])
            for name, array in zip(nodal, (*values, at["face_x"][0]), strict=True):
                fields[name].add_box(refinement, array.astype("f8"), start)
        ratio = np.broadcast_to((*ratios, 1)[refinement], dimensions)
        counts = counts * ratio
        finer = (
            tuple(np.multiply(start, ratio) + np.multiply(offset, box))
            for start in starts
            for offset in np.ndindex(*ratio)
        )
        starts = [s for s in finer if np.ptp(np.sign(radius(places(s, shape, counts)) - size))]
    return wavepatch.OutputAmr(
        fields, shape=(cells,) * dimensions, ratios=ratios, spacing=1 / cells
    )


def finest(mesh, name, refinement=None):
    """A field on cells as one array, put together from a stored mesh's boxes."""
    array = np.full(mesh.shape, np.nan)
    for r in range(mesh.refinements if refinement is None else refinement + 1):
        for axis, ratio in enumerate(mesh.ratios[r - 1] if r else ()):
            array = array.repeat(ratio, axis)
        for box, values in zip(mesh.boxes(r), mesh[name].read_boxes(r), strict=True):
            array[tuple(map(slice, *box))] = values
    return array
