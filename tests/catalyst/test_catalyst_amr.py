"""AMR meshes as ParaView's amrmesh has them, and as AMReX sends them."""

import numpy as np
import pytest
import wavepatch
from programs import run
from stored import code, read

BOXES = """
        def box(level, lo, hi, ratio=(2, 2, 2), **options):
            one = domain(lo, hi, **options)
            coordinates = one["coordsets"]["coords"]
            corner = np.array(lo) - options.get("ghosts", 0)
            for x, step, finer, first in zip("xyz", (1, 2, 5), ratio, corner):
                coordinates[f"spacing/d{x}"] = step / finer**level
                coordinates[f"origin/{x}"] = 0.5 + first * step / finer**level
            return one | {"state/level": level, "state/domain_id": sum(lo)}

        def boxes(*places, **options):
            return {f"domain_{i:06}": box(*place, **options)
                    for i, place in enumerate(places) if i % ranks == rank}

        coarse = (0, (0, 0, 0), (4, 8, 8)), (0, (4, 0, 0), (8, 8, 8))
"""


@pytest.mark.parametrize("ranks", [None, 4])
def test_both_channel_types_become_amr_meshes(send, ranks):
    said, statuses = send(
        BOXES
        + """
        initialize()
        for step, x in enumerate([2, 6]):
            places = *coarse, (1, (x, 4, 4), (x + 6, 12, 8))
            ghosted = boxes(*places, ratio=(2, 4, 1), ghosts=2, index=["i0", "j0", "k0"])
            execute(
                step, paraview=mesh(boxes(*places), "amrmesh"), amrex=mesh(ghosted, "multimesh"))
        execute(2, paraview=mesh(boxes(*coarse), "amrmesh"))
        finalize(rank)
        """,
        ranks,
    )
    assert not any(statuses), said
    for name, ratio in ("paraview", (2, 2, 2)), ("amrex", (1, 4, 2)):
        for step, x in enumerate([2, 6]):
            (mesh,) = wavepatch.open(f"{name}.wvp")[step].amr.values()
            assert (mesh.shape, mesh.ratios, mesh.origin) == ((8, 8, 8), [ratio], (0.5,) * 3)
            assert mesh.boxes(1) == [((4, 4, x), (8, 12, x + 6))] and sorted(mesh) == ["c", "p"]
            assert np.array_equal(mesh["c"].read_boxes(1)[0], code((x, 4, 4), (x + 6, 12, 8)))
            assert np.array_equal(mesh["p"].read_boxes(1)[0], code((x, 4, 4), (x + 7, 13, 9)))
            assert np.array_equal(mesh["c"].at_refinement(0), code((0, 0, 0), (8, 8, 8)))
    (unrefined,) = wavepatch.open("paraview.wvp")[2].amr.values()
    assert unrefined.refinements == 1


def test_overlapping_boxes_are_named(send):
    said, statuses = send(
        BOXES
        + """
        initialize()
        fine = (1, (0, 0, 0), (4, 4, 4)), (1, (2, 2, 2), (6, 6, 6))
        execute(0, gas=mesh(boxes(*coarse, *fine), "amrmesh"))
        finalize(rank)
        """,
        3,
    )
    assert statuses[1] != 0 and "2:6,2:6,2:6" in said


@pytest.mark.parametrize("ranks", [1, 4])
def test_the_legacy_pipeline_takes_amr(ranks):
    assert run("legacy_amr", ranks=ranks).stderr == ""
    assert read("gas", "box")[0, 0].tolist() == [0] * 4 + [2] * 4 + [1] * 8
