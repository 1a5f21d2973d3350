"""The Catalyst 2 library on grids, as simulations describe them."""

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


@pytest.mark.parametrize("ranks", [None, 3])
def test_what_cannot_be_written_is_reported_once(send, ranks):
    said, statuses = send(
        """
        import mmap
        whole = lambda: domain((2, 3, 4), (10, 11, 12))
        coarse, fine = whole() | {"state/level": 0}, slab(0) | {"state/level": 1}
        coarse["fields"]["vtkGhostType"] = field(np.full(512, 8, "u1"), "element")
        mixed, short, device, round = whole(), whole(), whole(), whole()
        mixed["coordsets"]["nodes"] = {"type": "explicit", "values": {"x": 0.0, "y": 0.0}}
        mixed["topologies"]["cells"] = {
            "type": "unstructured", "coordset": "nodes", "elements/shape": "hex"}
        mixed["fields"]["label"] = field("text")
        short["fields"]["p"]["values"] = np.zeros(5)
        device["fields"]["p"]["values"] = np.frombuffer(mmap.mmap(-1, 729 * 8, prot=0), "f8")
        round["coordsets"]["coords"]["origin/r"] = 0.0
        unmarked = [slab(0), domain((3, 3, 4), (10, 11, 12))]
        channels = dict(
            amr=mesh([coarse, fine], "amrmesh"), mixed=mesh(mixed), short=mesh(short),
            device=mesh(device), round=mesh(round), exodus=mesh(whole(), "ioss"),
            gap=mesh([slab(0), slab(2)]), overlap=mesh(unmarked), nothing=mesh({}))
        initialize(scripts={"script0": "pipeline.py"})
        for step in range(3):
            execute(step, **(channels if rank == ranks - 1 else {}))
        finalize(rank)
        """,
        ranks,
    )
    assert set(statuses) == {0}
    for cause in (
        "'pipeline.py' needs ParaView",
        "AMR levels above 0",
        "'cells' is left out: it is 'unstructured' of 'hex'",
        "'label' is left out",
        "short/data/fields/p' has 5 values for",
        "not in the host's memory",
        "cylindrical or spherical",
        "type is 'ioss'",
        "domains overlap",
        "'short.wvp': 3 of 3 steps were not written",
        "'gap.wvp': step 0 was not written",
        "'nothing.wvp': step 0 was not written: the input is empty",
    ):
        assert said.count(cause) == 1, said
    assert sorted(path.stem for path in Path().glob("*.wvp")) == ["amr", "mixed", "overlap"]
    for name in "amr", "mixed", "overlap":
        assert (numbers(name), sorted(fields(name))) == ([0, 1, 2], ["c", "p"])
        np.testing.assert_array_equal(read(name, "c"), CELLS)
