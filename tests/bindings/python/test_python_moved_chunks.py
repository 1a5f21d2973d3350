"""What was read is written again without being compressed again."""

import sys
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from amr_meshes import shell
from programs import run

VALUES = np.random.default_rng(0).normal(0, 1, (40, 70, 80)).cumsum(2).astype("f4")
COPY_ON_RANKS = """
import wavepatch
from mpi4py import MPI
wavepatch.write("b.wvp", wavepatch.open("a.wvp"), comm=MPI.COMM_WORLD)
"""


def chunk_files(dataset):
    return sorted(file.read_bytes() for file in Path(dataset).rglob("*.bin"))


@pytest.fixture
def original():
    random = np.random.default_rng(1)
    xy = np.stack(np.meshgrid(np.arange(80.0), np.arange(70.0)), -1)
    meshes = [
        wavepatch.OutputGrid({"T": VALUES, "z": wavepatch.OutputField(VALUES, codec="zfp")}),
        shell(),
        wavepatch.OutputCurvilinear([wavepatch.OutputBlock({"position": xy, "b": VALUES[0]})]),
        wavepatch.OutputUnstructured(
            {"position": random.random((900, 3)), "s": random.random(900)},
            cell_types="triangle",
            connectivity=np.arange(900),
        ),
    ]
    dust = {"position": random.random((5000, 3)), "m": random.random(5000)}
    others = {"particles": {"dust": dust}, "variables": {"table": VALUES[1]}}
    wavepatch.write("a.wvp", meshes, **others, tolerance=1e-2, position_tolerance=1e-3)
    return wavepatch.open("a.wvp")


@pytest.mark.parametrize("call", ["write", "write_async"])
def test_a_step_keeps_its_files(original, call):
    with wavepatch.Writer("b.wvp") as writer:
        getattr(writer, call)(original[0])
    assert chunk_files("b.wvp") == chunk_files("a.wvp")


@pytest.mark.usefixtures("original")
def test_ranks_move_a_dataset_between_them():
    run(sys.executable, "-c", COPY_ON_RANKS, ranks=2)
    assert chunk_files("b.wvp") == chunk_files("a.wvp")


def test_a_field_is_moved_beside_one_with_a_new_tolerance(original):
    old = original[0]["T"]
    wavepatch.write("b.wvp", {"same": old, "coarser": wavepatch.OutputField(old, tolerance=1)})
    new = wavepatch.open("b.wvp")[0]
    assert (new["same"].stored_bytes, new["same"].tolerance) == (old.stored_bytes, old.tolerance)
    assert np.array_equal(new["same"][...], old[...])
    assert new["coarser"].stored_bytes < old.stored_bytes / 2


def test_a_field_that_is_put_elsewhere_keeps_its_values(original):
    old = original[0]["T"]
    field = wavepatch.OutputField(old, allow_gaps=True)
    wavepatch.write("b.wvp", {"T": field}, shape=(40, 70, 144), start=(0, 0, 64))
    assert np.array_equal(wavepatch.open("b.wvp")[0]["T"][:, :, 64:], old[...])


def test_the_range_has_the_samples_that_a_copy_no_longer_hides():
    values, mask = VALUES.copy(), np.zeros(VALUES.shape, "u1")
    values[0, 0, 0], mask[0, 0, 0] = 1e3, 2
    wavepatch.write("a.wvp", {"T": values, "vtkGhostType": mask}, tolerance=1e-2)
    shown = np.zeros_like(mask)
    wavepatch.write("b.wvp", {"T": wavepatch.open("a.wvp")[0]["T"], "vtkGhostType": shown})
    assert np.max(wavepatch.open("b.wvp")[0]["T"].range) == 1e3


@pytest.mark.parametrize("tolerance", [None, 0.01])
def test_a_variable_that_is_put_into_a_grid_keeps_its_values(tolerance):
    values = np.random.default_rng(2).random((192, 64, 64), "f4")
    wavepatch.write("a.wvp", variables={"v": values}, tolerance=tolerance)
    old = wavepatch.open("a.wvp")[0]["v"]
    field = wavepatch.OutputField(old, allow_gaps=True)
    wavepatch.write("b.wvp", {"v": field}, shape=(256, 64, 64), start=(64, 0, 0))
    assert np.array_equal(wavepatch.open("b.wvp")[0]["v"][64:], old[...])


def test_the_writer_takes_no_chunk_that_has_other_values(original, monkeypatch):
    monkeypatch.setattr("wavepatch._describing.forget_displaced", lambda *_: None)
    old = original[0]["T"]
    wavepatch.write("c.wvp", {"T": old}, patch=16)
    for path, patch in ("a.wvp", None), ("c.wvp", 16):
        field = wavepatch.OutputField(wavepatch.open(path)[0]["T"], allow_gaps=True)
        where = {"shape": (40, 70, 96), "start": (0, 0, 16)}
        wavepatch.write("b.wvp", {"T": field}, **where, patch=patch, mode="overwrite")
        assert np.array_equal(wavepatch.open("b.wvp")[0]["T"][:, :, 16:], old[...])


def test_a_variable_or_a_field_may_be_the_rows_of_particles():
    xyz = np.random.default_rng(2).random((100, 3))
    wavepatch.write("a.wvp", {"field": xyz}, variables={"variable": xyz})
    for name in "field", "variable":
        dust = {"position": wavepatch.open("a.wvp")[0][name]}
        wavepatch.write("b.wvp", particles={"dust": dust}, mode="overwrite")
        found = wavepatch.open("b.wvp")[0].particles["dust"].read()["position"]
        assert sorted(found.tolist()) == sorted(xyz.tolist())


def test_fields_whose_chunks_are_moved_are_not_decoded(original):
    grid = original[0].grids[""]
    wavepatch.write("b.wvp", grid)
    assert original.statistics.chunks_decoded == 0
    assert np.array_equal(wavepatch.open("b.wvp")[0]["T"][...], grid["T"][...])


def test_a_field_that_is_not_moved_after_all_is_read_by_the_writer():
    mask = np.zeros((40, 70, 40), "u1")
    wind = VALUES.reshape(40, 70, 40, 2) * (1 + 2j)
    wavepatch.write("a.wvp", {"wind": wind, "vtkGhostType": mask}, shape=mask.shape, tolerance=0.1)
    old = wavepatch.open("a.wvp")[0]["wind"]
    with wavepatch.Writer("b.wvp") as writer:
        writer.write_async({"wind": old, "vtkGhostType": mask})
    assert np.array_equal(wavepatch.open("b.wvp")[0]["wind"][...], old[...])
