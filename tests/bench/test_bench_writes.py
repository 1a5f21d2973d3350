"""The experiments that write, on real ranks. Each also reads back what it wrote."""

import json
from pathlib import Path

import numpy as np
import pytest
from experiments import bench, rows_by
from programs import info, wavepatch


def uneven_dataset(*options):
    """32 x 16 x 16 points, of which the upper half in x is noise and the lower is constant."""
    values = np.zeros((16, 16, 32), "f4")
    values[:, :, 16:] = np.random.default_rng(0).random((16, 16, 16))
    np.save("T.npy", values)
    wavepatch("convert", "T.npy", "run.wvp", "--patch", 8, *options)


def test_distribution_repeats_the_papers_example():
    report = bench("distribution --size 12,12 --patch 4", ranks=4)
    rows = rows_by(report, "name")
    assert {name: row["model_rank_patches"] for name, row in rows.items()} == {
        "greedy": [4, 2, 2, 1],
        "published": [3, 2, 2, 2],
        "balanced": [3, 2, 2, 2],
    }
    assert report["raw_bytes"] == 12 * 12 * 4
    for row in rows.values():
        # Half of each of four patches, and three quarters of the middle one.
        assert row["moved_bytes"] == (4 * 8 + 12) * 4
        assert len(row["rank_seconds"]) == 4
        assert {"plan", "distribute", "encode", "aggregate", "commit"} < set(row)
    assert "model_rank_patches" in report["modelled"] and "moved_bytes" not in report["modelled"]


def test_the_plan_predicts_what_the_writer_moves():
    grid = "--size 50,41,30 --patch 8"
    rows = rows_by(bench(f"distribution {grid}", ranks=6), "name")
    for name, row in rows.items():
        (plan,) = bench(f"plan {grid} --ranks 6 --boxes bricks --distribution {name}")["results"]
        assert row["moved_bytes"] == plan["model_moved_bytes"] > 0
        assert row["model_rank_samples_max"] == plan["model_rank_samples_max"]
        assert sum(row["model_rank_samples"]) == 50 * 41 * 30
    assert rows["greedy"]["moved_bytes"] == min(row["moved_bytes"] for row in rows.values())
    assert rows["balanced"]["model_rank_samples_max"] < rows["greedy"]["model_rank_samples_max"]


def test_the_plan_predicts_what_the_writer_moves_where_no_rank_knows_all_patches():
    grid = "--size 135,121,75 --patch 4"
    (row,) = bench(f"distribution {grid} --only balanced", ranks=6)["results"]
    (plan,) = bench(f"plan {grid} --ranks 6 --boxes bricks")["results"]
    assert row["moved_bytes"] == plan["model_moved_bytes"] > 0


@pytest.mark.parametrize(
    ("name", "load"), [("distribution", "moved_bytes"), ("aggregation", "file_bytes_max")]
)
def test_fields_multiply_the_load(name, load):
    command = f"{name} --size 40 --patch 16 --files 1 --codec none --only balanced --fields"
    one, three = (bench(f"{command} {fields}", ranks=2) for fields in (1, 3))
    assert (three["fields"], three["raw_bytes"]) == (3, 3 * one["raw_bytes"])
    assert three["results"][0][load] == pytest.approx(3 * one["results"][0][load], rel=0.02)


def test_more_ranks_than_points():
    for row in bench("distribution --size 2,1,1", ranks=3)["results"]:
        assert sorted(row["model_rank_samples"]) == [0, 0, 2]


def test_aggregation_balances_the_files_of_a_dataset():
    uneven_dataset()
    command = "aggregation --dataset run.wvp --patch 8 --order row --tolerance 0 --files 8,1,4"
    report = bench(command, ranks=3)
    assert (report["data"], report["size"], report["tolerance"]) == ("dataset", "32,16,16", 0)
    rows = rows_by(report, "name", "files")
    assert list(rows) == [(name, f) for f in (1, 4, 8) for name in ("equal-count", "balanced")]
    for (_, files), row in rows.items():
        assert len(row["file_bytes"]) == files
        assert row["file_bytes_imbalance"] == pytest.approx(
            max(row["file_bytes"]) / np.mean(row["file_bytes"])
        )
    assert rows["equal-count", 1]["file_bytes"] == rows["balanced", 1]["file_bytes"]
    assert rows["equal-count", 8]["file_bytes_imbalance"] > 1.8
    assert rows["balanced", 8]["file_bytes_imbalance"] < 1.1


def test_the_default_sweep_ends_at_the_number_of_patches():
    report = bench("aggregation --size 16 --patch 8")
    assert sorted({row["files"] for row in report["results"]}) == [1, 2, 4, 8]


def test_sizes_are_those_of_the_dataset():
    uneven_dataset("--files", 3)
    stored = info("run.wvp")["steps"][0]["grids"][0]["fields"][0]["stored_bytes"]
    report = bench("sizes --dataset run.wvp")
    assert report | {"field": "T"} == bench("sizes --dataset run.wvp --field T --step 0", ranks=2)
    assert report["rank_grid"] == "4,2,2"
    sizes = np.reshape(report["results"][0]["rank_bytes"], (2, 2, 4))
    assert sizes.sum() == report["results"][0]["stored_bytes"] == stored
    assert sizes[:, :, 2:].min() > 100 * sizes[:, :, :2].max()

    thirds = bench("sizes --dataset run.wvp --rank-grid 3,1,1")["results"][0]["rank_bytes"]
    # The ranks end at x = 10, 21 and 32.
    shares = [[1, 2 / 8, 0, 0], [0, 6 / 8, 5 / 8, 0], [0, 0, 3 / 8, 1]]
    assert thirds == pytest.approx(shares @ sizes.sum((0, 1)), abs=0.5)


def write_size_grid(rank_grid, sizes):
    report = {"rank_grid": rank_grid, "results": [{"rank_bytes": sizes}]}
    Path("sizes.json").write_text(json.dumps(report))


def test_pipelines_write_the_interpolated_sizes_in_five_ways():
    write_size_grid("2,1,1", [0, 400_000])
    # Files pass through several windows, and MPI-IO would take "a:" for a driver.
    Path("a:b").mkdir()
    report = bench("pipelines --sizes sizes.json --buffer-bytes 65536 --directory a:b", ranks=4)
    assert report["rank_grid"] == "4,1,1"
    sizes = [0, 100_000, 300_000, 400_000]
    assert report["rank_bytes"] == sizes
    files = {key: row["file_bytes"] for key, row in rows_by(report, "name", "files").items()}
    assert len(files) == 2 + 3 * 3
    assert all(sum(one) == report["total_bytes"] == sum(sizes) for one in files.values())
    assert files["file-per-process", 4] == files["equal-count", 4] == sizes
    assert files["collective", 1] == [800_000]
    assert files["group-collective", 2] == files["equal-count", 2] == [100_000, 700_000]
    assert files["balanced", 2] == [400_000, 400_000]
    assert max(files["balanced", 4]) == 212_500

    sweep = {row["files"]: row["seconds"] for row in report["results"] if row["name"] == "balanced"}
    near_best = [f for f, seconds in sweep.items() if seconds <= 1.05 * min(sweep.values())]
    assert report["recommended_files"] == min(near_best)


@pytest.mark.parametrize(("files", "runs"), [("2", 1), ("1,3", 1), ("1,2,3", 3)])
def test_pipelines_doubt_an_end_of_the_sweep_and_noise(files, runs):
    command = f"bench pipelines --rank-bytes 99 --only balanced --files {files} --runs {runs}"
    report = json.loads(wavepatch(*command.split(), "--json", ranks=3).stdout)
    rows, warning = rows_by(report, "files"), report.get("warning", "")
    best, chosen = min(row["seconds"] for row in rows.values()), rows[report["recommended_files"]]
    behind = [row for row in rows.values() if row["seconds"] > 1.05 * best]
    overlaps = any(row["fastest"] <= chosen["slowest"] for row in behind)
    assert ("end of the sweep" in warning) == (files == "2")
    assert ("noise" in warning) == (overlaps or files == "1,3")


def test_interpolation_is_trilinear():
    z, y, x = np.mgrid[0:4, 0:4, 0:4]
    write_size_grid("4,4,4", (8 * x * y * z + 10 * x + 100 * y + 1000 * z).ravel().tolist())
    report = bench("pipelines --sizes sizes.json --files 3 --sync off", ranks=8)
    z, y, x = 0.5 + 2 * np.mgrid[0:2, 0:2, 0:2]
    expected = 8 * x * y * z + 10 * x + 100 * y + 1000 * z
    assert report["rank_bytes"] == expected.ravel().tolist()


def test_pipelines_take_recorded_sizes_and_scale_them():
    uneven_dataset()
    Path("sizes.json").write_text(json.dumps(bench("sizes --dataset run.wvp")))
    report = bench("pipelines --sizes sizes.json --rank-bytes 5000", ranks=2)
    calm, noisy = report["rank_bytes"]
    assert calm + noisy == pytest.approx(10_000, abs=1) and noisy > 100 * calm


def test_s3d():
    report = bench(
        "s3d --size 12,10,9 --samples-per-block 512 --patch 8 --files 5 --threads 2", ranks=3
    )
    assert report["raw_bytes"] == 3 * 12 * 10 * 9 * 16 * 8
    rows = rows_by(report, "name")
    stored = {name: row["stored_bytes"] for name, row in rows.items()}
    assert stored["patches-lossy"] < stored["patches-lossless"] < report["raw_bytes"]
    assert report["raw_bytes"] < stored["patches-uncompressed"] < stored["idx-aggregated"]
    assert (rows["raw-mpi-io"]["files"], rows["raw-file-per-process"]["files"]) == (1, 3)
    assert (rows["patches-lossy"]["files"], report["patch"], report["threads"]) == (5, "8,8,8", 2)
    assert all({"encode", "transfer"} < set(row) for row in rows.values())
    assert rows["raw-mpi-io"]["encode"] == 0
