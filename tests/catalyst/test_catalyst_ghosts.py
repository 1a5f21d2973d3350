"""The Catalyst 2 library on domains that overlap, and on ghosts that are not just a layer."""

from pathlib import Path

import numpy as np
import pytest
from stored import code, fields, particles, read, steps

POINTS, CELLS = code((2, 3, 4), (11, 12, 13)), code((2, 3, 4), (10, 11, 12))
SHARE = """
        def mine(*domains):
            return mesh([one for i, one in enumerate(domains) if i % ranks == rank])
"""


@pytest.mark.parametrize("ranks", [None, 3])
def test_domains_that_overlap_must_agree(send, ranks):
    said, statuses = send(
        SHARE
        + """
        def pair(field=None, layers=1):
            lower, upper = slab(0), domain((4 - layers, 3, 4), (10, 11, 12))
            if field:
                upper["fields"][field]["values"][2, 1, 0] = -1
            return mine(lower, upper)
        initialize(wavepatch={"channel/chosen/fields": "p"})
        execute(0, same=pair(), chosen=pair("c"), face=pair(layers=0))
        execute(0, cells=pair("c"))
        execute(0, points=pair("p"))
        finalize(rank)
        """,
        ranks,
    )
    assert statuses == [0, 0, 100, 100, 0]
    assert "'c' is both -1 and 60403 in the cell at (3.5, 8.5, 30.5)" in said
    assert "'p' is both -1 and 60403" in said
    assert sorted(path.stem for path in Path().glob("*.wvp")) == ["chosen", "face", "same"]
    np.testing.assert_array_equal(read("same", "c"), CELLS)
    np.testing.assert_array_equal(read("same", "p"), POINTS)


@pytest.mark.parametrize("ranks", [None, 2])
def test_an_owned_cell_goes_before_a_ghost_wherever_that_is(send, ranks):
    said, statuses = send(
        SHARE
        + """
        notched = domain((2, 3, 4), (10, 11, 12))
        inner = domain((2, 3, 4), (5, 6, 7))
        flags = np.zeros((8, 8, 8), "i4")
        flags[:3, :3, :3] = 1
        notched["fields"]["ascent_ghosts"] = field(flags, "element")
        notched["fields"]["c"]["values"][:3, :3, :3] = -1
        notched["fields"]["p"]["values"][:3, :3, :3] = -1
        initialize()
        execute(0, grid=mine(inner, notched))
        assert notched["fields"]["c"]["values"][0, 0, 0] == -1
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses), sorted(fields("grid"))) == ("", {0}, ["c", "p"])
    np.testing.assert_array_equal(read("grid", "c"), CELLS)
    np.testing.assert_array_equal(read("grid", "p"), POINTS)


@pytest.mark.parametrize("ranks", [None, 3])
def test_ghosts_that_no_domain_owns_are_hidden(send, ranks):
    said, statuses = send(
        SHARE
        + """
        def holed(lo, hi, **options):
            # The cells from 2 to 6 are flagged, and hold no two values alike.
            one = domain(lo, hi, **options)
            for name, first, last in ("c", 2, 5), ("p", 3, 5):
                values = one["fields"][name]["values"]
                start = np.array(lo[::-1]) - options.get("ghosts", 0)
                index = np.indices(values.shape) + start[:, None, None, None]
                inside = ((index >= first) & (index <= last)).all(axis=0)
                values[inside] = -1e30 * np.nan_to_num(values[inside])
                if name == "c":
                    flags = (inside | np.isnan(values)).astype("i4")
            one["fields"]["ascent_ghosts"] = field(flags, "element")
            return one
        def bricks(**options):
            spans = (0, 3), (3, 5), (5, 8)
            return mine(*(holed(*zip(x, y, z), **options)
                          for x in spans for y in spans for z in spans))
        initialize(wavepatch={"relative-tolerance": 1e-3})
        execute(0, whole=mine(holed((0, 0, 0), (8, 8, 8))), bricks=bricks(),
                layered=bricks(ghosts=1), stretched=bricks(rectilinear=True))
        finalize(rank)
        """,
        ranks,
    )
    assert (said, set(statuses)) == ("", {0})
    cells, points = np.zeros((8, 8, 8), "u1"), np.zeros((9, 9, 9), "u1")
    cells[2:6, 2:6, 2:6], points[3:6, 3:6, 3:6] = 32, 2
    names = "whole", "bricks", "layered", "stretched"
    for name in names:
        np.testing.assert_array_equal(read(name, "vtkGhostType (cells)"), cells, name)
        np.testing.assert_array_equal(read(name, "vtkGhostType"), points, name)
    for name in names:
        for field, mask in ("c", cells), ("p", points):
            written = code((0, 0, 0), mask.shape)
            bound = 1e-3 * np.ptp(written)
            assert fields(name)[field]["tolerance"] == pytest.approx([bound])
            assert np.abs(read(name, field) - written)[mask == 0].max() <= bound


def test_hidden_particles_stay_hidden(send):
    said, statuses = send(
        """
        ids = np.arange(50) + 50 * rank
        hidden = ids % 60 == 55
        arrays = {"id": field(ids), "mass": field(np.where(hidden, 1e30, ids))}
        if rank == 1:
            arrays["vtkGhostType"] = field(32 * hidden.astype("u1"), "element")
        initialize(wavepatch={"relative-tolerance": 1e-3, "fields": "id,mass"})
        execute(0, dust=mesh(points([ids / 7, ids / 3], arrays)))
        finalize(rank)
        """,
        2,
    )
    assert (said, set(statuses)) == ("", {0})
    assert particles("dust", "mesh")["vtkGhostType"].tolist() == [0] * 55 + [2] + [0] * 44
    stored = {field["name"]: field for field in steps("dust")[0]["particles"][0]["fields"]}
    assert stored["mass"]["tolerance"] == pytest.approx([0.099])


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_shared_face_may_differ_only_by_round_off_or_the_tolerance(send, ranks):
    said, statuses = send(
        SHARE
        + """
        def pair(value, kind="f8"):
            # The upper domain is about 0, so only the lower one knows how large the field is.
            lower, upper = slab(0), slab(1)
            for one in lower, upper:
                one["fields"] = {"p": field(np.zeros((9, 9, 3), kind))}
            lower["fields"]["p"]["values"][..., 0] = 100
            upper["fields"]["p"]["values"][..., 0] = value
            return mine(lower, upper)
        initialize(wavepatch={"channel/lossy/tolerance": 0.5,
                              "channel/relative/relative-tolerance": 0.005})
        execute(0, double=pair(1e-14), single=pair(1e-5, "f4"), lossy=pair(0.4), relative=pair(0.4))
        for wrong in pair(-1e30), pair(1e-5), pair(np.nan), pair(1, "i4"):
            execute(0, exact=wrong)
        execute(1, lossy=pair(0.6))
        execute(1, relative=pair(0.6))
        finalize(rank)
        """,
        ranks,
    )
    assert statuses == [0, 0] + [100] * 6 + [0]
    assert "'p' is both -1e+30 and 0 in the point" in said
    assert not Path("exact.wvp").exists()
    assert read("double", "p")[0, 0, 0] == 100


def test_a_shared_face_may_differ_by_a_pointwise_tolerance(send):
    said, statuses = send(
        """
        initialize(wavepatch={"pointwise-tolerance": 0.01})
        for step, factor in enumerate((1.005, 1.02)):
            one = slab(rank)
            one["fields"] = {"p": field(np.full((9, 9, 3), 1e-9 * factor**rank))}
            execute(step, grid=mesh(one))
        finalize(rank)
        """,
        2,
    )
    assert statuses == [0, 0, 100, 0] and "'p' is both" in said
