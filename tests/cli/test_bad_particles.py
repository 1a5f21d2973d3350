"""Each mistake with particles gets a message that names it, and changes nothing on disk."""

from pathlib import Path

import numpy as np
import pytest
from particle_folders import cloud, load, save
from programs import snapshot, wavepatch

FAILED, USAGE = 1, 2
GOOD = cloud(50)


def refused(command, status, cause, **options):
    before = snapshot()
    said = wavepatch(*command.split(), status=status, **options)
    assert said.stderr.count(cause) == 1 and said.stdout == ""
    assert snapshot() == before


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("position", None, "has no position.npy"),
        ("position", GOOD["position"].T, "save its transpose"),
        ("position", np.zeros(50), "(50,), not N x 2 or N x 3"),
        ("position", np.zeros((50, 3), "i4"), "float32 or float64, not 3 of int32"),
        ("position", np.where(np.arange(50)[:, None] == 7, np.nan, GOOD["position"]), "particle 7"),
        ("mass", np.zeros(49), "mass.npy' has 49 rows, but there are 50"),
        ("mass", np.float64(3), "its shape is ()"),
        ("mass", np.zeros((50, 3, 3)), "its shape is (50, 3, 3)"),
        ("mass", np.zeros(50, "f2"), "'<f2'"),
        ("mass", np.zeros(50, "f4,f4"), "structured array"),
    ],
)
def test_a_bad_folder(name, values, cause):
    save("in", {key: array for key, array in {**GOOD, name: values}.items() if array is not None})
    refused("convert in a.wvp --particles p", FAILED, cause)
    if name != "position":
        wavepatch("convert", "in", "a.wvp", "--particles", "p", "--field", "id")


def test_files_that_are_cut_short():
    save("in", GOOD)
    wavepatch("convert", "in", "a.wvp", "--particles", "p")
    wavepatch("extract", "a.wvp", "a.vtp")
    for path in Path("in/mass.npy"), Path("a.vtp"):
        path.write_bytes(path.read_bytes()[:-100])
    refused("convert in b.wvp --particles p", FAILED, "mass.npy': its size is wrong", ranks=3)
    refused("convert a.vtp b.wvp", FAILED, "cut short", ranks=3)


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("convert in b.wvp", USAGE, "--particles NAME"),
        ("convert nowhere b.wvp --particles p", FAILED, "No such file"),
        ("convert in/position.npy b.wvp --particles p", USAGE, "needs a folder"),
        ("convert in b.idx --particles p", USAGE, "IDX cannot hold particles"),
        ("convert in b.wvp --particles p --field charge", FAILED, "no field 'charge'"),
        ("convert in b.wvp --particles p --field-tolerance pos=1", FAILED, "'pos' is given a"),
        ("convert in b.wvp --particles p --field-tolerance 0.1", USAGE, "NAME=T"),
        ("convert in b.wvp --particles p --field-tolerance mass=-1", USAGE, "0 or more"),
        ("convert in b.wvp --particles p --spacing 2", USAGE, "for array files"),
        ("extract a.wvp out", USAGE, "with --particles NAME"),
        ("extract a.wvp out --particles q", FAILED, "its sets: 'p'"),
        ("extract a.wvp out.npy --particles p", USAGE, "a folder of .npy files"),
        ("extract a.wvp out.h5 --particles p", USAGE, "a slash"),
        ("extract a.wvp out.vtp --fraction 10", USAGE, "from 0 to 1"),
        ("extract a.wvp out.vtp --fraction 1 --count 5", USAGE, "excludes"),
        ("extract a.wvp out.vtp --count -1", USAGE, "0 or more"),
        ("extract a.wvp out.vtp --level 1", USAGE, "are for grids"),
        ("extract a.wvp out.wvp --box 0:1,0:1", FAILED, "are for grids"),
        ("extract a.wvp out.vtp --tolerance 1", USAGE, "needs a dataset as OUT"),
        ("extract a.wvp out.vtp --where mass>3", USAGE, "=MIN:MAX"),
        ("extract a.wvp out.vtp --where mass=2:1", USAGE, "ends before it starts"),
        ("extract a.wvp out.vtp --where mass=nan:1", USAGE, "not a finite number"),
        ("extract a.wvp out.vtp --where charge=0:1", FAILED, "no field 'charge'"),
        ("extract a.wvp out.vtp --where velocity=0:1", FAILED, "'velocity:magnitude'"),
        ("extract a.wvp out.vtp --where velocity:3=0:1", FAILED, "components 0 to 2"),
        ("extract a.wvp in --particles p", FAILED, "give --overwrite"),
        ("extract a.wvp results --particles p --overwrite", FAILED, "a folder of their own"),
        ("extract a.wvp no/such --particles p", FAILED, "No such file"),
    ],
)
def test_mistakes(command, status, cause):
    save("in", GOOD)
    save("results", {"spectrum": np.ones(3)})
    wavepatch("convert", "in", "a.wvp", "--particles", "p")
    refused(command, status, cause)


def test_overwriting_a_folder_leaves_no_stale_attribute_and_keeps_other_files():
    save("source", GOOD)
    wavepatch("convert", "source", "a.wvp", "--particles", "p")
    wavepatch("extract", "a.wvp", "in/", "--particles", "p")
    Path("in/notes.txt").write_text("mine")
    wavepatch("extract", "a.wvp", "in/", "--particles", "p", "--field", "id", "--overwrite")
    assert set(load("in")) == {"position", "id"} and Path("in/notes.txt").read_text() == "mine"
