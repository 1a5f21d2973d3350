"""Curvilinear and unstructured meshes over the cycles of a run, and over several runs."""

import numpy as np
import pytest
from bent_meshes import bent, meshes, only_mesh, stored_bytes
from numpy.testing import assert_array_equal
from stored import fields, numbers

pytestmark = pytest.mark.parametrize("kind", ["structured", "unstructured"])


def prelude(kind, size=3):
    """part() is this rank's share of a cube, with a constant point field for each keyword."""
    return f"""
        lo = np.array([0, 0, {size} * rank // ranks])
        hi = np.array([{size}, {size}, {size} * (rank + 1) // ranks])

        def part(shift=0, cells=hexahedra(lo, hi), **values):
            xyz = bent(lo, hi) + shift
            fields = dict((name, field(np.full(xyz.size // 3, v))) for name, v in values.items())
            if {kind == "structured"}:
                return structured(xyz, hi - lo, fields, lo)
            fields["global_node_ids"] = field(code(lo, hi + 1).astype("i8"))
            return unstructured(xyz.reshape(-1, 3), dict(shape="hex", connectivity=cells), fields)
    """


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_mesh_is_stored_again_only_if_it_moves(send, kind, ranks):
    said, statuses = send(
        prelude(kind, 30)
        + """
        noise = np.sin(1e3 * bent(lo, hi)) / 10
        initialize()
        for step in range(4):
            execute(step, still=mesh(part(noise, t=step)), moving=mesh(part(noise + step, t=step)))
        execute(0, once=mesh(part(noise, t=0)))
        finalize(rank)
        """,
        ranks,
        **{"async": "on"},
    )
    assert (said, set(statuses)) == ("", {0})
    assert stored_bytes("still") < 1.1 * stored_bytes("once") < stored_bytes("moving") / 2
    xyz = bent((0, 0, 0), (30, 30, 30)).ravel()
    for name, speed in ("still", 0), ("moving", 1):
        for step in 0, 3:
            mesh = only_mesh(name, step)
            moved = xyz + (np.sin(1e3 * xyz) / 10 + speed * step)
            assert_array_equal(mesh["position"].ravel(), moved)
            assert set(mesh["t"].ravel()) == {step}


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_channel_whose_clock_stands_still(send, kind, ranks):
    said, statuses = send(
        prelude(kind)
        + """
        last = rank == ranks - 1
        turned = hexahedra(lo, hi)[:, [1, 2, 3, 0, 5, 6, 7, 4] if last else slice(None)]
        parts = [part(t=0), part(t=0), part(t=1), part(0.5, t=1), part(0.5, t=1),
                 part(0.5, turned, t=1)]
        initialize()
        for step, data in enumerate(parts):
            execute(step, cube=mesh(data, state={"cycle": 0, "time": 0.0}))
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses)) == ("", {0})
    assert numbers("cube") == ([0, 2, 3] if kind == "structured" else [0, 2, 3, 5])


@pytest.mark.parametrize("ranks", [None, 3])
def test_several_calls_of_one_cycle(send, kind, ranks):
    said, statuses = send(
        prelude(kind)
        + """
        initialize()
        for data in part(t=1), part(t=1), part(t=3), part(u=2):
            execute(0, cube=mesh(data))
        finalize(rank)
        """,
        ranks,
    )
    assert "with other values" in said and set(statuses) == {0, 100}
    stored = meshes("cube")[0].values()
    found = [(key, set(mesh[key].ravel())) for key in "tu" for mesh in stored if key in mesh]
    assert found == [("t", {1}), ("u", {2})]


def test_a_relaunch_on_other_ranks(send, kind):
    run = """
        initialize()
        for step in {}:
            execute(step, cube=mesh(part(t=step + ranks / 4)))
        finalize(rank)
        """
    send(prelude(kind) + run.format("0, 1, 2"), 3)
    said, statuses = send(prelude(kind) + run.format("1, 3"))
    assert set(statuses) == {0} and "set-aside" in said
    assert numbers("cube") == [0, 1, 3]
    for step, value in (0, 0.75), (1, 1.25), (3, 3.25):
        mesh = only_mesh("cube", step)
        assert_array_equal(mesh["position"].ravel(), bent((0, 0, 0), (3, 3, 3)).ravel())
        assert set(mesh["t"].ravel()) == {value}


def test_the_choice_of_fields(send, kind):
    said, statuses = send(
        prelude(kind)
        + """
        both = mesh({"gas": slab(0), "cube": part(t=1, u=2, position=3)}, "multimesh")
        initialize(wavepatch={"channel/grid/fields": "c", "channel/some/fields": "c,u",
                              "channel/bare/fields": "position"})
        execute(0, grid=both, some=both, bare=mesh(part(t=1)), every=both)
        finalize()
        """
    )
    assert set(statuses) == {0} and "is stored as 'position (points)'" in said
    assert (meshes("grid"), list(fields("grid"))) == ({0: {}}, ["c"])
    names = {"t", "u", "position", "position (points)"}
    assert names & set(only_mesh("some")) == {"u", "position"}
    assert names & set(only_mesh("bare")) == {"position"}
    assert names <= set(only_mesh("every"))
