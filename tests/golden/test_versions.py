"""Datasets of format 1 in this version, and those of format 2 in the first release."""

import json
import shutil
import subprocess
from pathlib import Path

import digests
import independent
import numpy as np
import pytest
import wavepatch
from generate import FOLDER
from programs import ROOT, run, snapshot
from programs import wavepatch as command

HASHES = json.loads((FOLDER / "hashes.json").read_text())
RELEASE_OF_FORMAT_1 = "cdd4aba"
X = np.cumsum(np.random.default_rng(0).uniform(1, 2, 5000))


def version_of(dataset):
    return json.loads(Path(dataset, "manifest.json").read_bytes())["version"]


def append_long_axis(dataset):
    wavepatch.write(dataset, {"T": np.ones((2, len(X)))}, coordinates={"x": X}, mode="append")


@pytest.mark.parametrize("name", ["arrangements.wvp", "particles.wvp"])
def test_appending_to_format_1_changes_none_of_its_steps(name):
    shutil.copytree(FOLDER / name, "a.wvp")
    old = snapshot("a.wvp/steps")
    for _ in range(2):
        append_long_axis("a.wvp")

    assert version_of("a.wvp") == 2 and old.items() <= snapshot("a.wvp/steps").items()
    assert len(list(Path("a.wvp/steps/shared").iterdir())) == 1
    found = digests.of_product(wavepatch.open("a.wvp"))
    assert HASHES[name].items() < found.items()
    other = independent.Dataset(Path("a.wvp"))
    assert digests.of_independent(other) == found
    assert other.steps[-1].grids[""].record["coordinates"][0] == X.tolist()
    command("verify", "a.wvp")


def test_a_dataset_stays_in_format_1_until_it_gets_a_step():
    shutil.copytree(FOLDER / "particles.wvp", "a.wvp")
    with wavepatch.Writer("a.wvp", mode="append") as writer, pytest.raises(wavepatch.ExistsError):
        writer.write({"T": np.ones((2, 2))}, step=0)
    assert version_of("a.wvp") == 1
    Path("a.wvp/manifest.json").unlink()
    command("repair", "a.wvp")
    assert version_of("a.wvp") == 1


def test_replacing_a_step_of_format_1_deletes_its_files():
    shutil.copytree(FOLDER / "particles.wvp", "a.wvp")
    wavepatch.write("a.wvp", {"T": np.ones((2, 2))}, mode="overwrite")
    assert len(list(Path("a.wvp/steps").iterdir())) == 1


@pytest.mark.slow
def test_the_release_refuses_format_2_and_leaves_it_alone():
    archive = ["git", "-C", ROOT, "archive", "-o", Path("old.tar").resolve(), RELEASE_OF_FORMAT_1]
    if subprocess.run(archive, capture_output=True, check=False).returncode != 0:
        pytest.skip("this checkout does not have the release in its history")
    shutil.unpack_archive("old.tar", "old")
    run("cmake", "-GNinja", "-S", "old", "-B", "old/build", "-DCMAKE_BUILD_TYPE=None")
    run("cmake", "--build", "old/build", "--target", "wavepatch_cli", timeout=1800)
    old = Path("old/build/bin/wavepatch").resolve()

    shutil.copytree(FOLDER / "particles.wvp", "a.wvp")
    run(old, "verify", "a.wvp")
    append_long_axis("a.wvp")
    np.save("b.npy", np.ones((2, 2)))
    before = snapshot("a.wvp")
    for words in (
        ["info", "a.wvp"],
        ["verify", "a.wvp"],
        ["repair", "a.wvp"],
        ["extract", "a.wvp", "c.npy"],
        ["convert", "b.npy", "a.wvp", "--append"],
    ):
        assert "format version 2" in run(old, *words, status=1).stderr
    assert snapshot("a.wvp") == before

    Path("a.wvp/manifest.json").unlink()
    before = snapshot("a.wvp")
    assert "needs a newer wavepatch" in run(old, "repair", "a.wvp", status=1).stderr
    assert snapshot("a.wvp") == before
