"""Structured topologies through the Catalyst 2 library."""

import numpy as np
import pytest
from bent_meshes import bent, meshes, only_mesh
from numpy.testing import assert_array_equal
from stored import code

BLOCK = """
        def block(lo, hi, ghosts=0, placed=True):
            '''Its ghost layers along x hold NaN.'''
            own = np.array(lo), np.array(hi)
            lo, hi = own[0] - (ghosts if lo[0] else 0, 0, 0), own[1] + (ghosts, 0, 0)
            cells = code(lo, hi)
            is_ghost = (cells % 100 < own[0][0]) | (cells % 100 >= own[1][0])
            fields = {"p": field(code(lo, hi + 1)),
                      "c": field(np.where(is_ghost, np.nan, cells), "element")}
            if ghosts:
                fields["ascent_ghosts"] = field(is_ghost.astype("i4"), "element")
            return structured(bent(lo, hi), hi - lo, fields, lo if placed else None)

        def slabs(count=3, **options):
            mine = [i for i in range(count) if i * ranks // count == rank]
            return [block((3 * i, 0, 0), (3 * i + 3, 4, 5), **options) for i in mine]
"""


def assert_is_block(block, lo, hi):
    assert sorted(block) == ["c", "p", "position"]
    assert_array_equal(block["position"], bent(lo, hi))
    assert_array_equal(block["p"], code(lo, np.add(hi, 1)))
    assert_array_equal(block["c"], code(lo, hi))


@pytest.mark.parametrize("ranks", [None, 3])
def test_domains_are_joined_by_their_origins(send, ranks):
    said, statuses = send(
        BLOCK
        + """
        lacking = slabs()
        if rank == 0:
            del lacking[0]["topologies"]["mesh"]["elements/origin"]
        nothing = structured(np.zeros((0, 3), "i4"), (0, 0, 0))
        flat = structured(bent((3, 0, 0), (3, 4, 5)), (0, 4, 5), {
            "p": field(code((3, 0, 0), (4, 5, 6))), "c": field(np.zeros(0), "element")}, (3, 0, 0))
        initialize()
        execute(0, plain=mesh(slabs()), ghosts=mesh(slabs(ghosts=1)), lacking=mesh(lacking),
                idle=mesh([*slabs(2), nothing, flat]))
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses)) == ("", {0})
    for name in "plain", "ghosts", "lacking":
        assert_is_block(only_mesh(name), (0, 0, 0), (9, 4, 5))
    assert_is_block(only_mesh("idle"), (0, 0, 0), (6, 4, 5))


@pytest.mark.parametrize("ranks", [None, 3])
def test_domains_without_origins_are_blocks(send, ranks):
    said, statuses = send(
        BLOCK
        + """
        shared = slabs(placed=False)
        for part in shared:
            on_face = part["fields"]["p"]["values"] % 100 % 3 == 0
            part["fields"]["vtkGhostType"] = field(on_face.astype("u1"))
        named = {"wing": slabs()[0]} if rank == 0 else {}
        if rank == ranks - 1:
            named["wake"] = slabs()[-1]
        initialize()
        execute(0, plain=mesh(slabs(placed=False)), shared=mesh(shared),
                ghosts=mesh(slabs(2, ghosts=1, placed=False)), named=mesh(named, "multimesh"))
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses)) == ("", {0})
    for name, count in ("plain", 3), ("shared", 3), ("ghosts", 2):
        blocks = meshes(name)[0]
        assert len(blocks) == count
        for i in range(count):
            assert_is_block(blocks[f"mesh/Part{i}"], (3 * i, 0, 0), (3 * i + 3, 4, 5))
    assert_is_block(meshes("named")[0]["wing"], (0, 0, 0), (3, 4, 5))
    assert_is_block(meshes("named")[0]["wake"], (6, 0, 0), (9, 4, 5))


def test_surfaces_padding_and_blanking(send):
    said, statuses = send(
        BLOCK
        + """
        sheet = bent((0, 0, 2), (4, 3, 2))
        window = {"offsets": np.array([2, 1, 1]), "strides": np.array([1, 8, 56])}
        padded = structured(bent((-2, -1, -1), (5, 5, 7)), (3, 4, 5), {
            "p": field(code((-2, -1, -1), (6, 6, 8)), **window),
            "c": field(code((0, 0, 0), (3, 4, 5)), "element")})
        padded["topologies"]["mesh"]["elements/dims"] |= window
        blanked = block((0, 0, 0), (3, 4, 5))
        blanked["fields"]["iblank"] = field((code((0, 0, 0), (4, 5, 6)) != 101).astype("i4"))
        blanked["state/metadata/vtk_fields/iblank"] = {
            "attribute_type": "Ghosts", "values_to_replace": np.array([0, 1]),
            "replacement_values": np.array([2, 0])}
        initialize()
        execute(0, plane=mesh(structured(sheet[..., :2].astype("f4"), (4, 3))),
                surface=mesh(structured(sheet, (4, 3), {"c": field(np.arange(12), "element")})),
                padded=mesh(padded), blanked=mesh(blanked))
        finalize()
        """
    )
    assert (said, set(statuses)) == ("", {0})
    sheet = bent((0, 0, 2), (4, 3, 2))
    assert_array_equal(only_mesh("plane")["position"], sheet[..., :2].astype("f4"))
    assert_array_equal(only_mesh("surface")["position"], sheet)
    assert_array_equal(only_mesh("surface")["c"], np.arange(12).reshape(1, 3, 4))
    assert_is_block(only_mesh("padded"), (0, 0, 0), (3, 4, 5))
    hidden = code((0, 0, 0), (4, 5, 6)) == 101
    assert_array_equal(only_mesh("blanked")["vtkGhostType"], 2 * hidden)


@pytest.mark.parametrize("ranks", [None, 3])
def test_bad_domains_are_named(send, ranks):
    said, statuses = send(
        BLOCK
        + """
        bad = {name: block((0, 0, 0), (3, 4, 5)) for name in
               ("long", "negative", "beyond", "rows", "misnamed", "infinite", "axes", "short")}
        dims = {name: part["topologies"]["mesh"]["elements/dims"] for name, part in bad.items()}
        dims["long"]["i"] = 4
        dims["negative"]["j"] = -2
        dims["beyond"] |= {"offsets": np.array([1, 0, 0]), "strides": np.array([1, 4, 20])}
        dims["rows"]["offsets"] = np.array([1, 1, 1])
        dims["misnamed"]["K"] = dims["misnamed"].pop("k")
        bad["infinite"]["coordsets"]["coords"]["values"]["y"][5] = np.inf
        bad["axes"]["coordsets"]["coords"]["values"]["z"] = np.zeros(7)
        bad["short"]["fields"]["c"]["values"] = np.zeros(59)
        initialize()
        for name, part in bad.items():
            execute(0, **({name: mesh(part)} if rank == ranks - 1 else {}))
        finalize(rank)
        """,
        ranks,
    )
    assert statuses[1:-1] == [100] * 8
    for cause in (
        "long/data/topologies/mesh/elements/dims' describes",
        "negative/data/topologies/mesh/elements/dims/j' is -2",
        "beyond/data/topologies/mesh/elements/dims' describes",
        "has 'offsets', but no 'strides'",
        "has 'K', which is none of",
        "cell (1, 1, 0): point (1, 1, 0) has y = inf",
        "axes/data/coordsets/coords/values' has components of different lengths",
        "short/data/fields/c' has 59 values",
    ):
        assert cause in said
    assert f"rank {(ranks or 1) - 1}" in said
