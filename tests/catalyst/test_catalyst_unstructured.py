"""Unstructured topologies through the Catalyst 2 library."""

import numpy as np
import pytest
from bent_meshes import bent, hexahedra, meshes, only_mesh
from numpy.testing import assert_array_equal
from stored import code

# Two cubes side by side.
XYZ = bent((0, 0, 0), (2, 1, 1)).reshape(-1, 3)
SHAPES = {
    "line": (3, [[0, 1], [4, 1]]),
    "tri": (5, [[0, 1, 3], [4, 3, 1]]),
    "quad": (9, [[0, 1, 4, 3], [1, 2, 5, 4]]),
    "tet": (10, [[0, 1, 3, 6], [1, 2, 4, 7]]),
    "hex": (12, [[0, 1, 4, 3, 6, 7, 10, 9], [1, 2, 5, 4, 7, 8, 11, 10]]),
    "wedge": (13, [[0, 3, 1, 6, 9, 7], [1, 3, 4, 7, 9, 10]]),
    "pyramid": (14, [[0, 1, 4, 3, 6], [1, 2, 5, 4, 7]]),
    "polygonal": (7, [[0, 1, 2, 4, 3], [2, 5, 4]]),
}
FACES = [[7, 1, 3], [7, 0, 1], [0, 7, 3], [0, 3, 1], [4, 3, 1], [4, 1, 7], [4, 7, 3]]
PRELUDE = f"""
        SHAPES, FACES = {SHAPES}, {FACES}
        xyz = bent((0, 0, 0), (2, 1, 1)).reshape(-1, 3)

        def relation(shape, rows, *keys, kind="i4"):
            sizes = np.array([len(row) for row in rows], kind)
            given = dict(sizes=sizes, offsets=(np.cumsum(sizes) - sizes).astype(kind))
            return dict(shape=shape, connectivity=np.concatenate(rows).astype(kind),
                        **{{key: given[key] for key in keys}})

        def mixed(cells, numbers, *keys):
            return relation("mixed", [row for _, row in cells], *keys) | dict(
                shape_map=numbers, shapes=np.array([numbers[name] for name, _ in cells]))
"""


def cells_of(mesh):
    rows = np.split(mesh["connectivity"], mesh["offsets"][1:-1])
    return [(kind, row.tolist()) for kind, row in zip(mesh["types"], rows, strict=True)]


def expected(*shapes):
    return [(SHAPES[shape][0], row) for shape in shapes for row in SHAPES[shape][1]]


def test_every_shape_in_every_layout(send):
    said, statuses = send(
        PRELUDE
        + """
        def layouts(shape, rows):
            yield relation(shape, rows, "sizes", "offsets", kind="u1")
            yield relation(shape, rows, "sizes", kind="u8")
            yield relation(shape, rows, "offsets", kind="i2")
            plain = relation(shape, rows, *(["sizes"] if shape == "polygonal" else []))
            yield plain
            points, ends = plain["connectivity"], np.cumsum([0, *map(len, rows)])
            yield plain | dict(offsets=ends)
            yield plain | dict(connectivity=np.repeat(points, 3)[1::3])
            yield plain | dict(connectivity=points[::-1].copy(), indices=np.arange(ends[-1])[::-1])
            yield plain | dict(connectivity=np.array([-1, *rows[1], 99, *rows[0], 99]),
                               offsets=np.array([len(rows[1]) + 2, 1]))

        initialize(wavepatch={"sync": "off"})
        fields = {"c": field(np.array([0.5, 1.5]), "element"), "v": field([xyz[:, 2], xyz[:, 0]])}
        for shape, (_, rows) in SHAPES.items():
            for step, elements in enumerate(layouts(shape, rows)):
                execute(step, **{shape: mesh(unstructured(xyz, elements, fields))})
        finalize()
        """
    )
    assert (said, set(statuses)) == ("", {0})
    for shape in SHAPES:
        steps = meshes(shape)
        assert len(steps) == 8
        for (mesh,) in (step.values() for step in steps.values()):
            assert cells_of(mesh) == expected(shape)
            assert_array_equal(mesh["position"], XYZ)
            assert_array_equal(mesh["v"], XYZ[:, ::-2])
            assert mesh["c"].tolist() == [0.5, 1.5]


def test_mixed_shapes_and_polyhedra(send):
    said, statuses = send(
        PRELUDE
        + """
        cells = [(shape, row) for shape, (_, rows) in SHAPES.items() for row in rows]
        as_vtk = {shape: number for shape, (number, _) in SHAPES.items()}
        own = {shape: number for number, shape in enumerate(SHAPES)}
        tetrahedra = [[0, 1, 2, 3], [4, 0, 5, 6]]
        some = [("polyhedral", tetrahedra[0]), cells[8], ("polyhedral", tetrahedra[1])]
        special = [("tet", range(10)), ("hex", range(8)), ("curve", [0, 2, 1])]
        all_elements = dict(
            vtk=mixed(cells, as_vtk, "sizes", "offsets"),
            own=mixed(cells, own, "offsets"),
            bare=mixed(cells[:-2], own),
            groups=[relation(shape, rows, "sizes") for shape, (_, rows) in SHAPES.items()],
            special=mixed(special, {"tet": 24, "hex": 11, "curve": 68}, "sizes"))
        channels = {name: unstructured(xyz, elements) for name, elements in all_elements.items()}
        channels["polyhedra"] = unstructured(
            xyz, relation("polyhedral", tetrahedra, "sizes"), subelements=relation("tri", FACES))
        channels["both"] = unstructured(
            xyz, mixed(some, {"polyhedral": 42, "hex": 12}, "sizes", "offsets"),
            subelements=mixed([("tri", face) for face in FACES], {"tri": 5}, "sizes", "offsets"))
        initialize()
        execute(0, **{name: mesh(data) for name, data in channels.items()})
        finalize()
        """
    )
    assert (said, set(statuses)) == ("", {0})
    for name in "vtk", "own", "groups":
        assert cells_of(only_mesh(name)) == expected(*SHAPES)
    assert cells_of(only_mesh("bare")) == expected(*SHAPES)[:-2]
    assert cells_of(only_mesh("special")) == [
        (24, [*range(10)]),
        (11, [*range(8)]),
        (68, [0, 2, 1]),
    ]
    first, second = (42, [0, 1, 3, 7]), (42, [1, 3, 4, 7])
    assert cells_of(only_mesh("polyhedra")) == [first, second]
    assert cells_of(only_mesh("both")) == [first, expected("hex")[0], second]
    listed = [[3, *face] for face in FACES]
    faces = np.concatenate([[4], *listed[:4], [4], listed[4], listed[0], *listed[5:]])
    for name in "polyhedra", "both":
        assert_array_equal(only_mesh(name)["faces"], faces)


def test_cells_on_other_coordinates(send):
    said, statuses = send(
        PRELUDE
        + """
        channels = {"rod": mesh(unstructured(xyz[:, :1], relation("line", SHAPES["line"][1])))}
        for name in "uniform", "rectilinear":
            data = domain((1, 2, 3), (3, 3, 4), rectilinear=name == "rectilinear")
            data["topologies"]["mesh"] |= dict(
                type="unstructured", elements=relation("hex", SHAPES["hex"][1]))
            channels[name] = mesh(data)
        initialize()
        execute(0, **channels)
        finalize()
        """
    )
    assert (said, set(statuses)) == ("", {0})
    assert_array_equal(only_mesh("rod")["position"], XYZ[:, :2] * [1, 0])
    indices = np.mgrid[3:5, 2:4, 1:4].reshape(3, -1).T[:, ::-1]
    for name, positions in ("uniform", indices * [1, 2, 5] + 0.5), ("rectilinear", indices**2):
        mesh = only_mesh(name)
        assert cells_of(mesh) == expected("hex")
        assert_array_equal(mesh["position"], positions)
        assert_array_equal(mesh["p"], code((1, 2, 3), (4, 4, 5)).ravel())


@pytest.mark.parametrize("ranks", [None, 3])
def test_ids_ghosts_and_idle_ranks(send, ranks):
    said, statuses = send(
        """
        def layers(first, end, ids="global_vertex_ids"):
            '''With a layer of ghosts on either side, of a box that is 6 high.'''
            lo, hi = np.array([0, 0, max(first - 1, 0)]), np.array([3, 4, min(end + 1, 6)])
            cells, points = code(lo, hi), code(lo, hi + 1)
            is_ghost = (cells // 10000 < first) | (cells // 10000 >= end)
            return unstructured(
                bent(lo, hi).reshape(-1, 3), dict(shape="hex", connectivity=hexahedra(lo, hi)),
                {"p": field(points), "c": field(np.where(is_ghost, np.nan, cells), "element"),
                 ids: field(points.astype("i8") + 2**60), "other": field(points),
                 "global_element_ids": field(cells.astype("i4"), "element"),
                 "ascent_ghosts": field(is_ghost.astype("i4"), "element")})

        def mine(*parts):
            return mesh([part for i, part in enumerate(parts) if i * ranks // len(parts) == rank])

        marked = [layers(0, 2, "n"), layers(2, 6, "n")]
        for part in marked:
            part["state/metadata/vtk_fields/n/attribute_type"] = "GlobalIds"
        none = np.zeros(0, "i4")
        empty = unstructured(np.zeros((0, 3), "i4"), dict(shape="hex", connectivity=none),
                             {"dummy": field(none)})
        no_cells = layers(0, 1)
        no_cells["topologies"]["mesh"]["elements"] = dict(shape="mixed", connectivity=none)
        no_cells["fields"] |= {name: field(none, "element")
                               for name in ("c", "global_element_ids", "ascent_ghosts")}
        initialize(wavepatch={"fields": "p,c"})
        execute(0, named=mine(layers(0, 1), layers(1, 3), layers(3, 6)), marked=mine(*marked),
                idle=mine(empty, layers(0, 6), no_cells), never=mine(empty))
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses)) == ("", {0})
    lo, hi = (0, 0, 0), (3, 4, 6)
    points, cells = code(lo, np.add(hi, 1)).ravel(), code(lo, hi).ravel()
    for name in "named", "marked", "idle":
        mesh = only_mesh(name)
        assert "other" not in mesh and "vtkGhostType" not in mesh
        assert_array_equal(mesh["position"], bent(lo, hi).reshape(-1, 3))
        assert_array_equal(mesh["connectivity"], hexahedra(lo, hi).ravel())
        assert_array_equal(mesh["p"], points)
        assert_array_equal(mesh["c"], cells)
        assert_array_equal(mesh["point_ids"], points.astype("i8") + 2**60)
        assert_array_equal(mesh["cell_ids"], cells)


# What is changed in a mesh of a hexahedron and a polyhedron, and what the error then says.
FAULTS = [
    ("e['connectivity'][3] = 12", "cell 0: it has the point 12"),
    ("e['connectivity'][9] = 7", "elements/connectivity' gives cell 1 face 7 of 7"),
    ("s['connectivity'][0] = -1", "cell 1: it has the point -1"),
    ("e['sizes'][0] = 7", "cell 0: it has 7 points"),
    ("e['sizes'][1] = 2**31 - 1", "elements' gives cell 1 2147483647 entries from 8 on"),
    ("e['sizes'][1] = -4", "elements' gives cell 1 -4 entries"),
    ("e['offsets'] = np.array([0, 2**63], 'u8')", "offsets' has -9223372036854775808 for cell 1"),
    ("e['offsets'] = e['offsets'][:1]", "elements/offsets' has 1 values for 2 cells"),
    ("e['sizes'] = np.array([8, 4, 0])", "elements/sizes' has 3 values for 2 cells"),
    ("del e['sizes'], e['offsets']", "elements' has neither 'sizes' nor 'offsets'"),
    ("del e['sizes']; e['offsets'] = np.array([0, 8, 4])", "offsets' fall after cell 1"),
    ("e['indices'] = np.arange(1, 13)", "elements/indices' names entry 12 of 12"),
    ("e['shapes'][1] = 9", "shapes' gives cell 1 the shape 9"),
    ("e['shape_map']['star'] = 99", "shape_map/star' is no shape of the Blueprint"),
    ("e['shape_map']['tet'] = 12", "shape_map/tet' is 12, as another shape is"),
    ("e['connectivity'] = e['connectivity'] / 1", "connectivity' holds float64, not integers"),
    ("del e['connectivity']", "elements' has no 'connectivity'"),
    ("del data['topologies']['mesh']['subelements']", "mesh' has no 'subelements'"),
    ("s['connectivity'] = s['connectivity'][:-1]", "has 20 entries, but its 6 faces would take 18"),
    ("s.update(relation('line', [[0, 1]] * 4))", "subelements' has a line as face 0"),
    ("values['y'][4] = np.nan", "cell 0: point 4 has y = nan"),
    ("values.update(dict.fromkeys('xyz', np.zeros(0)))", "has cells, but its coordset has no"),
    ("data['fields']['c'] = field(np.zeros(3), 'element')", "fields/c' has 3 values"),
    (
        "data['fields']['n'] = field(np.zeros(12));"
        "data['state/metadata/vtk_fields/n/attribute_type'] = 'GlobalIds'",
        "fields/n' is marked as GlobalIds",
    ),
]


@pytest.mark.parametrize("ranks", [None, 3])
def test_bad_topologies_are_named(send, ranks):
    said, statuses = send(
        PRELUDE
        + f"""
        initialize()
        for step, change in enumerate({[*(change for change, _ in FAULTS), "pass"]}):
            cells = [("hex", SHAPES["hex"][1][0]), ("polyhedral", [0, 1, 2, 3])]
            e = mixed(cells, dict(hex=12, polyhedral=42), "sizes", "offsets")
            s = relation("tri", FACES)
            data = unstructured(xyz.copy(), e, subelements=s)
            values = data["coordsets"]["coords"]["values"]
            if rank == ranks - 1:
                exec(change)
            execute(step, bad=mesh(data))
        finalize(rank)
        """,
        ranks,
    )
    assert statuses[1:-1] == [100] * len(FAULTS) + [0]
    for line, (_, cause) in zip(said.splitlines(), FAULTS, strict=False):
        assert cause in line
        assert not ranks or "rank 2" in line
    assert f"{len(FAULTS)} of {len(FAULTS) + 1} steps were not written" in said
    assert list(meshes("bad")) == [len(FAULTS)]
