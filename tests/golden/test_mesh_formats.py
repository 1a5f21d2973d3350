"""The format pages are enough to read curvilinear and unstructured meshes, and rotated grids."""

import collections
from pathlib import Path

import independent
import numpy as np
import pytest
import wavepatch
from independent.cells import TYPES
from wavepatch import CellType, OutputBlock, OutputCurvilinear, OutputField, OutputUnstructured

ARRAYS = "cell_types", "offsets", "connectivity", "faces", "point_numbers", "cell_numbers"
CUBE_FACES = [[0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]]


@pytest.fixture(autouse=True)
def _apart_from_the_golden_datasets():
    before = set(independent.met)
    independent.met.clear()
    yield
    independent.met.clear()
    independent.met.update(before)


def last_steps():
    """As the independent reader and as the product have it."""
    return independent.Dataset(Path("a.wvp")).steps[-1], wavepatch.open("a.wvp")[-1]


def same_bits(one, other):
    return one.dtype == other.dtype and one.tobytes() == other.tobytes()


def cubes(nx, ny, nz):
    """The positions, and the corners of each hexahedron."""
    z, y, x = np.indices((nz + 1, ny + 1, nx + 1)).reshape(3, -1)
    square = np.array([0, 1, nx + 2, nx + 1])
    first = np.flatnonzero((x < nx) & (y < ny) & (z < nz))
    corners = first[:, None] + [*square, *(square + (nx + 1) * (ny + 1))]
    return np.stack([x + np.sin(y / 3) / 4, y, z], -1), corners


def as_arrays(cells):
    """Each cell is its type and its points."""
    return {
        "cell_types": [int(kind) for kind, _ in cells],
        "connectivity": np.array([point for _, points in cells for point in points], int),
        "offsets": np.cumsum([0, *(len(points) for _, points in cells)]),
    }


def mixed_mesh():
    """Two chunks of cells in no order, and one of points that no cell uses."""
    random = np.random.default_rng(0)
    position, corners = cubes(24, 16, 16)
    position = np.concatenate([position, random.random((200, 3))])
    cells, faces = [(CellType.EMPTY, [])], []
    for place, cube in enumerate(random.permutation(corners)):
        if place % 10 == 0:
            cells.append((CellType.POLYHEDRON, cube))
            faces += [6, *(n for face in CUBE_FACES for n in (4, *cube[face]))]
        elif place % 10 == 1:
            cells.append((CellType.HEXAHEDRON, cube[[0, 1, 2, 2, 4, 5, 6, 6]]))
        elif place % 10 == 2:
            cells += [(CellType.POLYGON, cube[:5]), (CellType.LINE, [0, cube[6]])]
        else:
            tetrahedra = [0, 1, 3, 4], [1, 2, 3, 6], [1, 4, 5, 6], [3, 4, 6, 7]
            cells += [(CellType.TETRAHEDRON, cube[some]) for some in tetrahedra]
    x, y, z = position.T
    smooth = np.sin(x / 3) * np.cos(y / 4) + z / 9 + random.normal(0, 0.01, len(x))
    holes = smooth.astype("f4")
    holes[::97], holes[5], holes[11] = np.nan, np.inf, -999
    on_cells = np.array([smooth[points].sum() / max(len(points), 1) for _, points in cells])
    fields = {
        "position": position,
        "holes": OutputField(holes, tolerance=1e-3, fill=-999),
        "ramps": OutputField(np.stack([z, x * 1e3], -1), tolerance=1e-4),
        "exact": smooth.astype("f4"),
        "small": random.integers(-128, 128, (len(x), 2), "i1"),
        "lossy on cells": OutputField(on_cells, centering="cell", tolerance=1e-3),
        "exact on cells": OutputField(on_cells, centering="cell"),
        "wide": OutputField(random.integers(0, 2**64, len(cells), "u8"), centering="cell"),
    }
    ids = {"point_ids": 2**60 - 3 * np.arange(len(x)), "cell_ids": random.permutation(len(cells))}
    return OutputUnstructured(fields, **as_arrays(cells), faces=faces, **ids)


def check_whole_mesh(theirs, ours):
    """Returns the chunks."""
    chunks = theirs.chunks()
    joined, piece = theirs.join(chunks), ours.read()
    for name in ARRAYS:
        assert np.array_equal(getattr(joined, name), getattr(piece, name)), name
    for centering in "point", "cell":
        assert np.array_equal(joined.ids.get(centering), getattr(piece, f"{centering}_ids"))
        name = getattr(ours, f"{centering}_id_name")
        assert theirs.description[f"{centering}_ids"] == (name or "")
    assert list(joined.fields) == list(ours.fields)
    for name, values in joined.fields.items():
        assert same_bits(values, piece[name]), name
    assert theirs.description["points"] == piece.points
    assert theirs.description["poly_data"] == ours.is_poly_data
    names = [TYPES[number].name for number in joined.cell_types]
    assert theirs.description["cells"] == collections.Counter(names)
    check_sizes(theirs, chunks, 0)
    return chunks


def check_sizes(mesh, chunks, detail):
    assert [summary.sizes[detail] for summary in mesh.summaries] == [
        [chunk.cells.points, len(chunk.cells.cells), chunk.cells.entries] for chunk in chunks
    ]


def test_mixed_cells_in_several_chunks():
    wavepatch.write("a.wvp", mixed_mesh(), files=2)
    theirs, ours = (step.unstructured[""] for step in last_steps())
    chunks = check_whole_mesh(theirs, ours)
    assert [bool(chunk.cells.cells) for chunk in chunks] == [True, True, False]
    assert sum(chunk.cells.points for chunk in chunks) > ours.points
    assert len(list(Path("a.wvp").rglob("chunks-0-1.bin"))) == 3
    for chunk, summary in zip(chunks, theirs.summaries, strict=True):
        assert summary.box == [[x.min(), x.max()] for x in chunk.values["position"].T]
        holes = chunk.values["holes"]
        holes = holes[np.isfinite(holes) & (holes != -999)]
        assert chunk.ranges["holes"] == [[holes.min(), holes.max()]]
    rules = "shifted", "next", "in the cell before", "in a list", "near its twin", "far"
    assert independent.met >= {
        *(f"point {rule}" for rule in (*rules, "far from its twin")),
        *("full list of points", "values with exceptions"),
        *("neighbours of points", "neighbours of cells", "differences of points"),
        *(f"{method} values of float{n}" for method in ("exact", "multiples") for n in (32, 64)),
    }


def test_smooth_fields_on_hexahedra():
    position, corners = cubes(12, 9, 8)
    x, y, z = position.T
    smooth = np.sin(x / 9 + z / 11) * np.cos(y / 10 - z / 13)
    on_cells = OutputField(smooth[corners].mean(1), centering="cell")
    fields = {"position": position, "on points": smooth, "on cells": on_cells}
    mesh = OutputUnstructured(fields, cell_types="hexahedron", connectivity=corners)
    wavepatch.write("a.wvp", mesh, tolerance=1e-4)
    check_whole_mesh(*(step.unstructured[""] for step in last_steps()))
    assert independent.met >= {"corners of points", "corners of cells"}


def test_every_cell_type():
    assert {number: one.name for number, one in TYPES.items()} == {
        int(kind): kind.name.lower() for kind in CellType
    }
    position = np.random.default_rng(0).random((30, 3), "f4")
    faces = [4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3]
    meshes = [
        OutputUnstructured(
            {"position": position},
            **as_arrays([(number, range(one.points))]),
            faces=faces if number == CellType.POLYHEDRON else None,
            name=one.name,
        )
        for number, one in TYPES.items()
    ]
    wavepatch.write("a.wvp", meshes)
    theirs, ours = last_steps()
    for number, one in TYPES.items():
        mesh = theirs.unstructured[one.name]
        check_whole_mesh(mesh, ours.unstructured[one.name])
        assert mesh.summaries[0].is_curved == (21 <= number <= 37 or number >= 68)


def test_lists_of_points_are_shared_in_a_chunk_with_many_points():
    random = np.random.default_rng(0)
    triangles = random.permutation(2**16 + 500).reshape(-1, 3)[:3000]
    triangles = np.concatenate([triangles, triangles[::-1] % 2**16])
    cells = [(CellType.POLY_VERTEX, range(2**16 + 500))]
    cells += [(CellType.TRIANGLE, points) for points in triangles]
    position = np.zeros((2**16 + 500, 2), "f4")
    wavepatch.write("a.wvp", OutputUnstructured({"position": position}, **as_arrays(cells)))
    [chunk] = check_whole_mesh(*(step.unstructured[""] for step in last_steps()))
    assert chunk.cells.points > 2**16 and "point in a list" in independent.met


def test_a_flat_mesh_with_its_own_numbers_and_lossy_positions():
    position = np.random.default_rng(0).random((6, 2))
    mesh = OutputUnstructured(
        {"position": OutputField(position, tolerance=1e-3)},
        **as_arrays([(CellType.QUAD, [0, 1, 2, 3]), (CellType.TRIANGLE, [3, 4, 5])] * 2),
        point_numbers=[50, 7, 2**40, 9, 0, 3],
        cell_numbers=[8, 2, 8, 0],
        cell_ids=[-1, 5, 6, 7],
        is_poly_data=True,
    )
    wavepatch.write("a.wvp", mesh)
    theirs, ours = (step.unstructured[""] for step in last_steps())
    [chunk] = check_whole_mesh(theirs, ours)
    assert theirs.summaries[0].box == [*chunk.ranges["position"][:2], [0, 0]]


def test_pictures_have_the_values_of_the_mesh():
    position, corners = cubes(64, 64, 64)
    fields = {
        "position": position.astype("f4"),
        "p": OutputField(np.sin(position / 9).sum(1), tolerance=1e-2),
        "cell": OutputField(np.arange(len(corners)), centering="cell"),
    }
    wavepatch.write(
        "a.wvp", OutputUnstructured(fields, cell_types="hexahedron", connectivity=corners)
    )
    theirs, ours = (step.unstructured[""] for step in last_steps())
    piece = ours.read()
    assert theirs.details == 4
    for detail in 1, 2, 3:
        chunks = theirs.chunks(detail)
        check_sizes(theirs, chunks, detail)
        cells = sum(len(chunk.cells.cells) for chunk in chunks)
        assert cells == 6 * 64**2 if detail == 1 else 0 < cells < len(corners)
        for chunk in chunks:
            numbers = chunk.numbers["point"]
            for name in "position", "p":
                assert same_bits(chunk.values[name], piece[name][numbers])
            if detail == 1 and chunk.cells.cells:
                faces, owners = numbers[chunk.cells.cells], corners[chunk.values["cell"][:, 0]]
                assert (faces[:, :, None] == owners[:, None]).any(2).all()


def ring(shape, codec="interp"):
    *z, y, x = np.indices(shape)
    angle = 2 * np.pi * x / (shape[-1] - 1)
    position = np.stack([(10 + y) * np.cos(angle), (10 + y) * np.sin(angle), sum(z, 0 * x)], -1)
    wave = np.sin(x / 5) + np.cos(y / 3) + position[..., 2] / 7
    cells = wave[(slice(1, None),) * len(shape)]
    return {
        "position": position.astype("f4"),
        "p": OutputField(wave, tolerance=1e-2, codec=codec),
        "c": OutputField(cells, centering="cell"),
    }


def check_blocks(names):
    """Returns all blocks of the independent reader."""
    theirs, ours = (step.curvilinear[""] for step in last_steps())
    assert list(theirs) == list(ours)
    for name in names:
        assert list(theirs[name].fields) == list(ours[name])
        for field in ours[name].values():
            for level in range(ours.max_level + 1):
                other, own = theirs[name].level(field.name, level), field.at_level(level)[...]
                assert np.squeeze(other).shape == np.squeeze(own).shape
                assert same_bits(other, own), (name, field.name, level)
    return theirs


@pytest.mark.parametrize("codec", ["interp", "zfp"])
def test_curvilinear_blocks_at_every_level(codec):
    blocks = [
        OutputBlock(ring((6, 13, 19), codec), name="solid"),
        OutputBlock(ring((7, 10), codec), name="flat"),
        OutputBlock({"position": ring((3, 5, 9))["position"]}, name="bare"),
    ]
    wavepatch.write("a.wvp", OutputCurvilinear(blocks), patch=8, files=2)
    check_blocks(["solid", "flat", "bare"])


@pytest.mark.parametrize("codec", ["interp", "zfp"])
def test_a_large_curvilinear_mesh_has_face_arrays(codec):
    ballast = {"position": np.zeros((2048, 2048, 3), "f4")}
    blocks = [
        OutputBlock(ring((6, 20, 35), codec), name="first"),
        OutputBlock(ballast, name="ballast"),
        OutputBlock(ring((19, 4, 5), codec), name="last"),
    ]
    wavepatch.write("a.wvp", OutputCurvilinear(blocks), patch=128)
    theirs = check_blocks(["first", "last"])
    assert [sorted(block.faces) for block in theirs.values()] == [[1, 2], [], [0]]
    assert "face array" in independent.met


def test_the_direction_of_a_grid():
    direction = [[0, -1, 0.5], [1, 0, 0], [0, 0.25, 1]]
    geometry = {"origin": (1, 2, 3), "spacing": (0.5, 2, 4), "direction": direction}
    wavepatch.write("a.wvp", wavepatch.OutputGrid({"p": np.zeros((2, 3, 4))}, **geometry))
    theirs, ours = (step.grids[""] for step in last_steps())
    positions = ours.positions()
    for point in np.ndindex(2, 3, 4):
        assert np.array_equal(theirs.position(point[::-1]), positions[point])
