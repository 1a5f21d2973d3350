"""Commands under mpiexec whose ranks are not all given the same work."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from programs import run, snapshot, wavepatch

RANK = "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}"


@pytest.fixture(autouse=True)
def _two_datasets(_in_empty_directory):
    np.save("T.npy", np.random.default_rng(1).random((70, 9, 9)))
    for name in "in0.wvp", "in1.wvp":
        wavepatch("convert", "T.npy", name)


def on_two_ranks(script, status=0):
    return run("bash", "-c", script.replace("RANK", RANK), ranks=2, status=status, timeout=100)


def test_verify_checks_each_ranks_own_dataset():
    next(Path("in1.wvp").rglob("data-0.bin")).unlink()
    assert "in1.wvp" in on_two_ranks("wavepatch verify inRANK.wvp", status=1).stderr


def test_a_script_on_each_rank_repairs_and_describes_its_own():
    Path("in1.wvp/manifest.json").unlink()
    on_two_ranks("wavepatch repair inRANK.wvp && wavepatch info inRANK.wvp > RANK.txt")
    assert all(f"in{rank}.wvp" in Path(f"{rank}.txt").read_text() for rank in (0, 1))


@pytest.mark.parametrize(
    "words",
    [
        "extract inRANK.wvp out.npy",
        "extract in0.wvp outRANK.npy",
        "convert T.npy out.wvp --tolerance RANK",
        "extract in0.wvp out.npy $([ RANK = 1 ] && echo --misspelt)",
        "extract http://me:secretRANK@127.0.0.1:1/a out.npy",
    ],
)
def test_ranks_with_other_arguments_are_refused(words):
    before = snapshot()
    said = on_two_ranks(f"wavepatch {words}", status=2).stderr
    assert said.count("rank 1: its arguments differ") == 1 and "secret" not in said
    assert snapshot() == before


def test_the_same_words_in_other_directories_are_refused():
    for rank in "01":
        shutil.copytree("in0.wvp", f"{rank}/in.wvp")
    before = snapshot()
    said = on_two_ranks("cd RANK && wavepatch extract in.wvp out.npy", status=2).stderr
    assert "working directory differs" in said and snapshot() == before
    on_two_ranks(f"cd RANK && wavepatch extract '{Path.cwd()}/in0.wvp' '{Path.cwd()}/out.npy'")
    assert np.array_equal(np.load("out.npy"), np.load("T.npy"))
