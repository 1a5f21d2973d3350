"""The Catalyst 2 library on grids, as simulations describe them."""

import json
from pathlib import Path

import numpy as np
import pytest
from programs import run
from stored import code, fields, grids, numbers, read, steps

POINTS, CELLS = code((2, 3, 4), (11, 12, 13)), code((2, 3, 4), (10, 11, 12))


def test_the_library_stands_alone(libraries):
    library = libraries / "catalyst/libcatalyst-wavepatch.so"
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).stdout
    assert exported.split() == ["catalyst_api_impl"]
    needed = run("ldd", library).stdout
    assert "libmpi" in needed
    assert not any(f"lib{name}" in needed for name in ("vtk", "pq", "conduit", "catalyst"))


@pytest.mark.parametrize("ranks", [None, 4])
def test_domains_join_and_keep_their_place(send, ranks):
    said, statuses = send(
        """
        def mine(**options):
            held = [i for i, owner in enumerate((1, 3, 1, 1)) if owner % ranks == rank]
            return {f"domain_{i:06}": slab(i, **options) for i in held}

        only_indices, marked = mine(index="ijk"), mine(ghosts=1)
        for one in only_indices.values():
            one["coordsets"]["coords"] |= {"origin/x": 2.5}
        for one in marked.values():
            one["fields"]["halo"] = one["fields"].pop("ascent_ghosts")
            one["fields"]["halo"]["values"] *= 6
            one["state/metadata/vtk_fields/halo"] = {
                "attribute_type": "Ghosts", "values_to_replace": 6, "replacement_values": 1}
        lazy = mine()
        for one in lazy.values():
            one["topologies"]["mesh"]["elements/origin"] = {"i": 0, "j": 0, "k": 0}
        channels = dict(
            faces=mesh(mine()),
            listed=mesh(list(mine().values())),
            amrex=mesh(mine(ghosts=2, index=["i0", "j0", "k0"]), "multimesh"),
            named=mesh({"part " + name: one for name, one in mine().items()}, "multimesh"),
            only_indices=mesh(only_indices),
            lazy=mesh(lazy),
            marked=mesh(marked),
            stretched=mesh(mine(rectilinear=True, ghosts=1)),
        )
        if rank == ranks - 1:
            channels["apart"] = mesh({"near": slab(0), "far": slab(3)}, "multimesh")
        initialize()
        for step in 0, 1:
            execute(step, **(channels if rank != 2 else {}))
        assert call("about", {})["catalyst"]["implementation"] == "wavepatch"
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses)) == ("", {0})
    for name in "faces", "listed", "amrex", "named", "only_indices", "lazy", "marked", "stretched":
        np.testing.assert_array_equal(read(name, "p"), POINTS, name)
        np.testing.assert_array_equal(read(name, "c"), CELLS, name)
        assert sorted(fields(name)) == ["c", "p"]
        place = "9:9,25:25,36:36" if name == "stretched" else "3.5:3.5,10.5:10.5,30.5:30.5"
        assert read(name, "p", "--bounds", place).item() == 60503
    assert [(step["step"], step["time"]) for step in steps("faces")] == [(0, 0), (1, 0.25)]
    assert [grid["name"] for grid in grids("apart")] == ["far", "near"]


def test_arrays_of_every_layout(send):
    said, _ = send(
        """
        one = domain((0, 0, 0), (3, 2, 1))
        p = one["fields"]["p"]["values"].ravel()
        vectors = np.column_stack([p, -p, 2 * p])
        records = np.zeros(p.size, [("tag", "u1"), ("value", "f4"), ("id", "u8")])
        records["value"], records["id"] = p, p.astype("u8") + 2**63
        one["fields"] = {
            "interleaved": field({name: vectors[:, i] for i, name in enumerate("xyz")}),
            "separate": field({"w": p, "v": -p, "u": 2 * p}),
            "uneven": field([p.astype("i4"), vectors[:, 1], 2 * p]),
            "member": field(records["value"]),
            "id": field(records["id"]),
            "padded": field(np.pad(p.reshape(2, 3, 4), 2, constant_values=np.nan),
                            offsets=np.array([2, 2, 2]), strides=np.array([1, 8, 56])),
            "kg/m3": field(p),
            "key": field(p, display_name="Température"),
        }
        flat = domain((0, 0, 0), (3, 2, 1))
        flat["coordsets"]["coords"] = {"type": "uniform", "dims": {"i": 4, "j": 3}}
        del flat["fields"]["p"]
        initialize()
        execute(0, grid=mesh(one), flat=mesh(flat))
        finalize()
        """
    )
    assert said == ""
    p = code((0, 0, 0), (4, 3, 2))
    for name in "interleaved", "separate", "uneven":
        np.testing.assert_array_equal(read("grid", name), np.stack([p, -p, 2 * p], -1))
    for name in "member", "padded", "kg/m3", "Température":
        np.testing.assert_array_equal(read("grid", name), p)
    np.testing.assert_array_equal(read("grid", "id"), p.astype("u8") + np.uint64(2**63))
    np.testing.assert_array_equal(read("flat", "c"), code((0, 0, 0), (3, 2, 1))[0])


def test_a_changing_domain_and_a_sub_communicator(send):
    said, _ = send(
        """
        group = MPI.COMM_WORLD.Split(rank % 2)
        initialize(mpi_comm=group.py2f(), wavepatch={"output": f"group{rank % 2}"})
        place = group.rank
        group.Free()
        for step in range(3):
            moved = step // 2 if place == 1 else 0
            execute(step, grid=mesh(domain((4 * place, 0, 0), (4 + 4 * place + moved, 2, 2))))
        finalize(rank)
        """,
        4,
    )
    assert said == ""
    for group in "group0/grid", "group1/grid":
        np.testing.assert_array_equal(read(group, "c", "--step", 1), code((0, 0, 0), (8, 2, 2)))
        np.testing.assert_array_equal(read(group, "c", "--step", 2), code((0, 0, 0), (9, 2, 2)))


UNSTORABLE = """
        import mmap
        whole = lambda: domain((2, 3, 4), (10, 11, 12))
        mixed, text, short, device, round, lost, steel = (whole() for _ in range(7))
        mixed["coordsets"]["nodes"] = {"type": "explicit", "values": {"x": 0.0, "y": 0.0}}
        mixed["topologies"]["cells"] = {
            "type": "unstructured", "coordset": "nodes", "elements/shape": "star"}
        text["fields"]["label"] = field("text")
        lost["fields"]["stray"] = {"association": "vertex", "values": np.zeros(729)}
        steel["matsets/alloy"] = {"topology": "mesh", "volume_fractions/iron": np.ones(512)}
        short["fields"]["p"]["values"] = np.zeros(5)
        device["fields"]["p"]["values"] = np.frombuffer(mmap.mmap(-1, 729 * 8, prot=0), "f8")
        round["coordsets"]["coords"]["origin/r"] = 0.0
        channels = dict(
            mixed=mesh(mixed), text=mesh(text),
            lost=mesh(lost), steel=mesh(steel), round=mesh(round), short=mesh(short),
            device=mesh(device), exodus=mesh(whole(), "ioss"), gap=mesh([slab(0), slab(2)]))
        initialize(scripts={"script0": "pipeline.py"})
        for step in range(3):
            for name, channel in channels.items():
                execute(step, **({name: channel} if rank == ranks - 1 else {}))
        finalize(rank)
"""
CAUSES = (
    "'pipeline.py' needs ParaView",
    "'cells' cannot be stored: it is 'unstructured' of 'star'",
    "'label' cannot be stored",
    "'stray' cannot be stored",
    "'matsets/alloy' cannot be stored",
    "cylindrical or spherical",
    "short/data/fields/p' has 5 values for",
    "not in the host's memory",
    "type is 'ioss'",
    "'short.wvp': 3 of 3 steps were not written",
    "'gap.wvp': step 0 was not written",
)


def datasets():
    return sorted(path.stem for path in Path().glob("*.wvp"))


@pytest.mark.parametrize("ranks", [None, 3])
def test_what_cannot_be_stored_fails_the_call(send, ranks):
    said, statuses = send(UNSTORABLE, ranks)
    assert statuses[1:-1] == [100] * 27
    assert all(said.count(cause) == 1 for cause in CAUSES), said
    assert "set strict to off, or the channel's every to 0" in said and "setting fields" in said
    assert datasets() == []


def test_without_strict_the_rest_is_stored(send):
    said, statuses = send(UNSTORABLE, strict="off")
    assert set(statuses) == {0}
    assert all(said.count(cause) == 1 for cause in CAUSES), said
    assert datasets() == ["lost", "mixed", "steel", "text"]
    for name in datasets():
        assert (numbers(name), sorted(fields(name))) == ([0, 1, 2], ["c", "p"])
        np.testing.assert_array_equal(read(name, "c"), CELLS)


def test_what_cannot_be_stored_can_be_left_out_on_purpose(send):
    off = {name: {"every": 0} for name in ("round", "short", "device", "exodus", "gap")}
    said, statuses = send(UNSTORABLE, fields="c,p", channel=json.dumps(off))
    assert set(statuses) == {0} and "cannot be stored" not in said, said
    assert datasets() == ["lost", "mixed", "steel", "text"]


@pytest.mark.parametrize("ranks", [None, 3])
def test_field_data_become_attributes(send, ranks):
    said, statuses = send(
        """
        parts = {f"domain_{i}": slab(i) for i in range(4) if i * ranks // 4 == rank}
        for name, part in parts.items():
            part["state/fields"] = {"Re": 180.5, "code": "Gerät 2", "part": int(name[-1]) // 2,
                                    "history": np.arange(20), "box": {"x": 1, "y": 2}}
            part["fields"]["energy"] = {"values": np.float32(0.5)}
        initialize()
        execute(0, grid=mesh(parts, state={"fields": {"seed": np.uint64(2**63)}}))
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses)) == ("", {0})
    assert steps("grid")[0]["attributes"] == {
        "Re": 180.5,
        "code": "Gerät 2",
        "part": "0\n0\n1\n1",
        "history": " ".join(map(str, range(20))),
        "box/x": 1,
        "box/y": 2,
        "energy": 0.5,
        "seed": str(2**63),
    }


def test_spacing_under_either_name_and_no_other(send):
    said, statuses = send(
        """
        def spaced(spacing):
            one = domain((0, 0, 0), (2, 2, 2))
            one["coordsets"]["coords"] = {
                "type": "uniform", "dims": dict.fromkeys("ijk", 3), "spacing": spacing}
            return mesh(one)
        initialize()
        execute(0, short=spaced({"x": 0.5, "y": 2, "z": 4}))
        execute(0, wrong=spaced({"hx": 0.5}))
        execute(0, array=spaced(np.array([0.5, 2, 4])))
        finalize()
        """
    )
    assert grids("short")[0]["spacing"] == [0.5, 2, 4]
    assert statuses == [0, 0, 100, 100, 0]
    assert "has 'hx', which is none of dx" in said and "needs the children dx" in said


def test_rounded_origins_join_and_distant_coordinates_do_not(send):
    said, statuses = send(
        """
        def line(first, coordinates):
            values = code((first, 0, 0), (first + 34, 2, 2))
            return {"coordsets/c": coordinates, "fields/p": field(values),
                    "topologies/mesh": {"type": coordinates["type"], "coordset": "c"}}
        def uniform(first, origin, spacing=np.float32(0.1), kind=np.float32):
            return line(first, {"type": "uniform", "dims": {"i": 34, "j": 2, "k": 2},
                                "origin/x": kind(origin), "spacing/dx": spacing})
        def stretched(first, x):
            return line(first, {"type": "rectilinear",
                                "values": {"x": x, "y": np.arange(2.0), "z": np.arange(2.0)}})
        x = np.arange(34.0)
        single = lambda i: np.float32(5000 + 3.3 * i) + np.float32(0.1) * x.astype("f4")
        initialize()
        execute(
            0,
            rounded=mesh([uniform(33 * i, 5000 + 3.3 * i) for i in range(4)]),
            mixed=mesh([uniform(33 * i, 5000 + 3.3 * i, 0.1) for i in range(4)]),
            widened=mesh([uniform(33 * i, np.float32(5000 + 3.3 * i), float(np.float32(0.1)), float)
                          for i in range(4)]),
            exact=mesh([uniform(0, 4500000, 10.0, float), uniform(34, 4500341, 10.0, float)]),
            listed=mesh([stretched(0, 4500000 + 10 * x), stretched(33, 4500331 + 10 * x)]),
            staggered=mesh([uniform(0, 5000), uniform(33, 5003.35)]),
            single=mesh([stretched(33 * i, single(i)) for i in range(4)]),
            abutting=mesh([stretched(first, x + first) for first in (0, 34)]),
            apart=mesh([stretched(first, x + first) for first in (0, 33, 163, 196)]),
        )
        finalize()
        """
    )
    assert (said, set(statuses)) == ("", {0})
    sizes = {name: [grid["points"][0] for grid in grids(name)] for name in datasets()}
    assert sizes == {
        "rounded": [133],
        "mixed": [133],
        "widened": [133],
        "exact": [34, 34],
        "listed": [68],
        "staggered": [34, 34],
        "single": [133],
        "abutting": [68],
        "apart": [67, 67],
    }
    np.testing.assert_array_equal(read("rounded", "p"), code((0, 0, 0), (133, 2, 2)))
    far = read("apart", "p", "--grid", "mesh/Part1")
    np.testing.assert_array_equal(far, code((163, 0, 0), (230, 2, 2)))


def test_a_channel_of_field_data_alone_makes_a_step(send):
    said, statuses = send(
        """
        initialize()
        energy = mesh({}, state={"fields": {"energy": 3.5}})
        state = {"cycle": 2, "fields": {"seed": 7}}
        channels = {"sums": energy if rank else mesh({}), "idle": mesh({})}
        call("execute", {"catalyst": {"state": state, "channels": channels}})
        finalize(rank)
        """,
        2,
    )
    assert (said, set(statuses), datasets()) == ("", {0}, ["sums"])
    (step,) = steps("sums")
    assert (step["step"], step["attributes"]) == (2, {"energy": 3.5, "seed": 7})
