"""The plan-only mode, at full scale and beside real datasets."""

import json

import numpy as np
import pytest
from experiments import bench, rows_by
from programs import snapshot, wavepatch


def test_a_quarter_of_a_million_ranks():
    report = bench("plan --files 1024")
    assert (report["ranks"], report["size"]) == (262144, "4096,4096,4096")
    rows = rows_by(report, "name")
    assert len(rows) == 5
    for row in rows.values():
        assert row["model_rank_patches_min"] == row["model_rank_patches_max"] == 1
        assert row["model_files"] == 1024 and row["model_file_bytes_imbalance"] < 1.03
        assert row["model_picture_files"] <= 4 and row["model_picture_bytes"] < 16e6
        assert row["model_plan_bytes_max"] < 20e3 and row["model_step_summed_bytes"] < 40e3
    assert rows["bricks"]["model_messages"] == rows["faces"]["model_messages"] == 0
    # On each axis, all patches but the first have two sharers.
    assert rows["shifted"]["model_messages"] == 127**3 - 64**3
    assert rows["shifted"]["model_rank_messages_max"] == 7
    assert rows["pencils"]["model_messages"] == 63 * 64**3
    assert rows["pencils"]["model_moved_fraction"] == 63 / 64
    measured = {"plan_seconds", "step_seconds", "step_seconds_rank_0"}
    assert set(rows["bricks"]) - set(report["modelled"]) == {"name", "rank_grid", *measured}


def test_what_a_rank_receives_for_a_plan_does_not_grow_with_the_ranks():
    small, large = (
        bench(f"plan --ranks {edge**3} --size {100 * edge} --boxes bricks")["results"][0]
        for edge in (16, 48)
    )
    assert 0 < large["model_plan_bytes_max"] < 1.2 * small["model_plan_bytes_max"]
    assert large["model_rank_patches_max"] == 4


@pytest.mark.parametrize(
    ("policy", "fewest", "most", "percent"),
    [("greedy", 1, 8, 41), ("published", 3, 4, 57), ("balanced", 1, 4, 45)],
)
def test_the_papers_grid(policy, fewest, most, percent):
    command = f"plan --ranks 4096 --size 1600 --boxes bricks --fields 2 --distribution {policy}"
    (row,) = bench(command)["results"]
    assert (row["model_rank_patches_min"], row["model_rank_patches_max"]) == (fewest, most)
    assert 100 * row["model_moved_fraction"] == pytest.approx(percent, abs=1)
    assert row["model_moved_bytes"] == pytest.approx(row["model_moved_fraction"] * 1600**3 * 8)


def test_senders_to_aggregators():
    command = "plan --ranks 8 --size 128 --boxes bricks --order row --aggregation patches --files"
    (two,) = bench(f"{command} 2")["results"]
    assert (two["model_file_senders"], two["model_file_senders_max"]) == (6, 3)
    assert two["model_aggregated_bytes"] > 0
    (eight,) = bench(f"{command} 8")["results"]
    assert eight["model_file_senders"] == eight["model_aggregated_bytes"] == 0


@pytest.mark.parametrize(("files", "ranks"), [(1024, 5), (16, 2)])
def test_a_real_first_picture_needs_what_the_model_says(files, ranks):
    values = np.random.default_rng(0).random((75, 90, 100), "f4")
    np.save("T.npy", values)
    options = f"--patch 8 --files {files}"
    wavepatch("convert", "T.npy", "run.wvp", *options.split(), "--sync", "off", ranks=ranks)
    (plan,) = bench(f"plan --ranks {ranks} --size 100,90,75 --boxes bricks {options}")["results"]

    read = json.loads(
        wavepatch("extract", "run.wvp", "out.npy", "--step", 0, "--level", 3, "--json").stdout
    )
    assert np.array_equal(np.load("out.npy"), values[::8, ::8, ::8])
    metadata = [
        path for path, data in snapshot("run.wvp").items() if data and path.suffix != ".bin"
    ]
    assert len(metadata) + read["files_opened"] == plan["model_picture_files"]
    assert read["bytes_read"] == pytest.approx(plan["model_picture_bytes"], rel=0.15)
