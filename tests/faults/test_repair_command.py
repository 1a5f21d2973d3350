"""What `wavepatch repair` says and returns; repair_test.cpp has the hard cases."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from pages import blocks
from programs import info, run, snapshot, wavepatch
from stored import numbers, read
from wavepatch import write

RUN = Path("run.wvp")


@pytest.fixture(autouse=True)
def _three_steps(_in_empty_directory):
    for step in 0, 50, 100:
        np.save("T.npy", np.full((2, 3, 4), step, "f4"))
        wavepatch("convert", "T.npy", RUN, "--append", "--step", step, "--time", step / 8)


def report(*options):
    return json.loads(wavepatch("repair", RUN, "--json", *options).stdout)


@pytest.mark.parametrize("pattern", ["manifest.json", "steps-*"])
def test_the_advice_of_a_refused_writer_works(pattern):
    next(RUN.glob(pattern)).unlink()
    before = snapshot()
    for mode in "--append", "--overwrite":
        said = wavepatch("convert", "T.npy", RUN, mode, status=1).stderr
        assert said.count("`wavepatch repair`") == 1
    assert "Would repair 'run.wvp'" in wavepatch("repair", RUN, "--dry-run").stderr
    assert snapshot() == before

    said = wavepatch("repair", RUN).stderr
    assert "Repaired 'run.wvp': 3 whole steps, from 0 to 100" in said
    assert ("attributes" in said) == (pattern == "manifest.json")
    wavepatch("verify", RUN)
    assert report()["steps"] == [{"step": step, "time": step / 8} for step in (0, 50, 100)]
    wavepatch("convert", "T.npy", RUN, "--append")
    assert numbers("run") == [0, 50, 100, 101]
    assert (read("run", "T", "--step", 50) == 50).all()


def test_the_manuals_example():
    (commands,) = blocks("safety", "sh")
    run("bash", "-euc", commands)
    (RUN / "manifest.json").unlink()
    run("bash", "-uc", commands)
    assert numbers("run") == [0, 50, 100]


def test_a_sound_dataset_is_not_touched():
    before = snapshot()
    assert "needs no repair" in wavepatch("repair", RUN).stderr
    assert not report()["needed"] and snapshot() == before


def test_a_step_that_comes_back_is_named_and_can_be_adopted():
    folder = next(RUN.glob("steps/000050-*"))
    folder.rename("elsewhere")
    assert report()["lost_steps"] == [50]
    Path("elsewhere").rename(folder)
    assert "Step 50 is whole" in wavepatch("repair", RUN / "manifest.json").stderr
    assert report()["unlisted_steps"] == [50] and numbers("run") == [0, 100]
    assert report("--adopt")["repaired"] and numbers("run") == [0, 50, 100]
    assert (read("run", "T", "--step", 50) == 50).all()


@pytest.mark.parametrize("age", [1, 2])
@pytest.mark.parametrize("mend", [("repair", RUN), ("convert", "T.npy", RUN, "--append")])
def test_an_old_copy_of_the_manifest_is_noticed_and_loses_nothing(age, mend):
    old = (RUN / "manifest.json").read_bytes()
    for number in range(age):
        write(RUN, {"T": np.zeros((2, 2))}, mode="append", attributes={"number": number})
    later = numbers("run")
    (RUN / "manifest.json").write_bytes(old)
    assert numbers("run") == later
    [damage] = json.loads(wavepatch("verify", RUN, "--json", status=1).stdout)["damage"]
    assert damage["file"] == "manifest.json" and "older than its log" in damage["message"]
    wavepatch(*mend)
    wavepatch("verify", RUN)
    assert numbers("run") == later + [later[-1] + 1] * (mend[0] == "convert")
    assert info(RUN)["attributes"] == {"number": age - 1}


@pytest.mark.parametrize(
    "lost", [["manifest.json"], ["manifest.json", "steps-*"], ["attributes-*"]]
)
def test_the_attributes_survive(lost):
    write(RUN, {"T": np.zeros((2, 2))}, mode="overwrite", attributes={"gone": 1})
    write(RUN, {"T": np.zeros((2, 2))}, mode="overwrite", attributes={"by": "me"})
    write(RUN, {"T": np.zeros((2, 2))}, mode="append", attributes={"dt": 0.5})
    for pattern in lost:
        (file,) = RUN.glob(pattern)
        file.write_bytes(b"")
    wavepatch("verify", RUN, status=1)
    found = report()
    assert info(RUN)["attributes"] == {"by": "me", "dt": 0.5}
    assert found["repaired"] and not found["attributes_lost"]
    wavepatch("verify", RUN)


def test_a_log_of_over_256_mib_is_believed():
    shutil.copytree(RUN / "steps", "backup")
    wavepatch("convert", "T.npy", RUN, "--append", "--step", 50, "--repeat", "replace")
    # Without the log, this old step would win by its time.
    shutil.copytree("backup", RUN / "steps", copy_function=shutil.copy, dirs_exist_ok=True)
    os.truncate(next(RUN.glob("steps-*")), 2**28 + 1)
    (RUN / "manifest.json").unlink()
    wavepatch("repair", RUN)
    assert (read("run", "T", "--step", 50) == 100).all()
    shutil.rmtree(RUN)


def test_steps_that_were_set_aside_can_be_put_back():
    wavepatch("convert", "T.npy", RUN, "--append", "--step", 50, "--repeat", "rewind")
    [aside] = RUN.glob("set-aside/*")
    wavepatch("convert", aside, RUN, "--append", "--repeat", "replace")
    assert numbers("run") == [0, 50, 100] and (read("run", "T", "--step", 50) == 50).all()


def test_no_step_follows_the_highest_number():
    wavepatch("convert", "T.npy", RUN, "--append", "--step", 2**63 - 1)
    assert "no number follows" in wavepatch("convert", "T.npy", RUN, "--append", status=1).stderr


def test_steps_that_are_not_whole_are_named():
    shutil.rmtree(next(RUN.glob("steps/000000-*")))
    next(RUN.glob("steps/000100-*/data-0.bin")).unlink()
    found = report()
    assert found["repaired"] and found["lost_steps"] == [0]
    [aside] = found["set_aside"]
    assert (aside["step"], aside["reason"]) == (100, "data-0.bin is missing")
    assert Path(aside["moved_to"], aside["folder"], "step.json").exists()
    assert numbers("run") == [50]


def test_what_cannot_be_repaired_is_left_alone():
    for file in RUN.glob("steps/*/step.json"):
        file.write_text("{}")
    shutil.copytree(RUN, "newer.wvp")
    Path("newer.wvp/manifest.json").write_text('{"format": "wavepatch", "version": 3}')
    before = snapshot()
    for name, cause in {
        RUN: "has no whole step",
        "newer.wvp": "format version 3",
        "missing.wvp": "does not exist",
        "T.npy": "not a wavepatch dataset",
        ".": "not a wavepatch dataset",
    }.items():
        assert cause in wavepatch("repair", name, status=1).stderr
    assert snapshot() == before
