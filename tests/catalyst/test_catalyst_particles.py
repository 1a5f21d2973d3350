"""Particles through the Catalyst 2 library and the legacy pipeline."""

from pathlib import Path

import numpy as np
import pytest
from programs import run
from stored import counts, numbers, particles, read

IDS = np.arange(1000)
POSITIONS = np.column_stack([IDS / 7, 2 * IDS, -IDS])

# Rank 0 of several has none.
MINE = """
        ids = np.arange(1000)
        ids = ids if ranks == 1 else ids[ids % (ranks - 1) == rank - 1]
        xyz = np.column_stack([ids / 7, 2 * ids, -ids])
"""


@pytest.mark.parametrize("ranks", [None, 4])
def test_as_real_senders_give_them(send, ranks):
    said, statuses = send(
        MINE
        + """
        records = np.zeros(len(ids), [*zip("xyzw", ("f8", "f8", "f8", "f4")), ("id", "u8")])
        records["x"], records["y"], records["z"] = xyz.T
        records["w"], records["id"] = ids / 3, ids.astype("u8") + 2**63

        def species(name, part):
            if not len(part):
                nothing = np.zeros(0, "i4")
                return points([nothing] * 3, {"dummy": field(nothing, "element")}, name, nothing)
            fields = {f"{name}_{key}": field(part[key], "element") for key in ("w", "id")}
            return points([part[x] for x in "xyz"], fields, name, np.arange(len(part), dtype="i4"))

        halves = records[:100], records[100:]
        warpx = {
            f"domain_{2 * rank + i:06}": species("electrons", part) | species("ions", part[:0])
            for i, part in enumerate(halves)
        }
        vectors = {"id": field(ids), "v": field([xyz[:, 2], xyz[:, 1]])}
        flat = points([xyz[:, 0].astype("f4"), xyz[:, 1].astype("f4")], {"id": field(ids)})
        chosen = np.flatnonzero(ids % 2 == 0)[::-1].copy()
        even = points(xyz.T, {"id": field(ids), "twin": field(ids[chosen], "element"),
                              "vtkGhostType": field((ids >= 500).astype("u1"))}, "mesh", chosen)
        both = {"gas": slab(rank), "dust": points(xyz.T, vectors)}
        initialize()
        execute(0, warpx=mesh(warpx, "multimesh"), flat=mesh(flat), even=mesh(even),
                both=mesh(both, "multimesh"))
        execute(1, warpx=mesh([species("electrons", records[:0])], "multimesh"), flat=mesh({}))
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses)) == ("", {0})
    assert counts("warpx") == [{"electrons": 1000, "ions": 0}, {"electrons": 0}]
    electrons = particles("warpx", "electrons", order="electrons_id")
    assert sorted(electrons) == ["electrons_id", "electrons_w", "position"]
    np.testing.assert_array_equal(electrons["position"], POSITIONS)
    np.testing.assert_array_equal(electrons["electrons_w"], (IDS / 3).astype("f4"))
    np.testing.assert_array_equal(electrons["electrons_id"], IDS.astype("u8") + np.uint64(2**63))

    assert counts("flat") == [{"mesh": 1000}, {"mesh": 0}]
    flat = particles("flat", "mesh")
    np.testing.assert_array_equal(flat["position"], POSITIONS[:, :2].astype("f4"))

    even = particles("even", "mesh")
    np.testing.assert_array_equal(even["position"], POSITIONS[:500:2])
    np.testing.assert_array_equal(even["twin"], IDS[:500:2])

    np.testing.assert_array_equal(particles("both", "dust")["v"], POSITIONS[:, :0:-1])
    assert read("both", "c").shape == (8, 8, 2 * (ranks or 1))


def test_placeholders_and_empty_channels_add_nothing(send):
    said, statuses = send(
        """
        none, ids = np.zeros(0, "i4"), np.arange(9)
        dummy = points([none] * 3, {"particles_id": field(none, "element")}, "particles", none)
        placeholder = mesh({"domain_x000000": dummy}, "multimesh")
        real = mesh({"domain_000000": points([ids / 7] * 3, {}, "ions")}, "multimesh")
        initialize()
        for step, channel in enumerate([placeholder, real if rank else placeholder, placeholder]):
            execute(step, particles=channel, never=mesh({}))
        finalize(rank)
        """,
        2,
    )
    assert (said, set(statuses)) == ("", {0})
    assert (numbers("particles"), counts("particles")) == ([1, 2], [{"ions": 9}, {"ions": 0}])
    assert not Path("never.wvp").exists()


def test_positions_are_lossy_only_by_name(send):
    said, _ = send(
        MINE
        + """
        dust = mesh(points(xyz.T, {"id": field(ids), "mass": field(np.sqrt(ids))}))
        initialize(wavepatch={"tolerance": 0.5, "channel/moved/field/position/tolerance": 0.125,
                              "channel/exact/field/position/codec": "zfp"})
        execute(0, exact=dust, moved=dust)
        xyz[:] = np.nan if rank == 2 else xyz
        execute(1, exact=dust)
        finalize(rank)
        """,
        3,
        **{"async": "on"},
    )
    exact, moved = particles("exact", "mesh"), particles("moved", "mesh")
    np.testing.assert_array_equal(exact["position"], POSITIONS)
    assert 0 < np.abs(exact["mass"] - np.sqrt(IDS)).max() <= 0.5
    assert 0 < np.abs(moved["position"] - POSITIONS).max() <= 0.125
    assert "step 1 was not written" in said and "rank 2" in said
    assert numbers("exact") == [0]


@pytest.mark.parametrize("ranks", [1, 4])
def test_the_legacy_pipeline(ranks):
    assert run("legacy_particles", ranks=ranks).stderr == ""
    assert numbers("grid") == [0, 2]
    assert counts("dust") == [{"particles": 1000}, {"particles": 0}, {"particles": 1000}]
    dust = particles("dust", "particles", 2)
    np.testing.assert_array_equal(
        dust["position"], np.column_stack([IDS / 7, 2 * IDS, IDS * 0 + 2])
    )
    assert 0 < np.abs(dust["mass"] - IDS / 3).max() <= 0.5
