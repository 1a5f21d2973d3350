"""Each mistake gets a message that names it, and changes nothing on disk."""

from pathlib import Path

import numpy as np
import pytest
from programs import snapshot, wavepatch

RAW = "a_6x5x4_float32.raw"
FAILED, USAGE = 1, 2


@pytest.fixture(autouse=True)
def _files(_in_empty_directory):
    np.arange(120, dtype="f4").tofile(RAW)
    np.arange(119, dtype="f4").tofile("short_6x5x4_float32.raw")
    np.arange(120, dtype="f4").tofile("nameless.raw")
    np.save("series.npy", np.zeros((3, 20, 20, 20)))
    np.save("integers.npy", np.zeros((2, 2), "u1"))
    Path("cut.npy").write_bytes(Path("series.npy").read_bytes()[:40])
    Path("text.npy").write_text("1, 2, 3\n4, 5, 6\n")
    Path("folder.wvp").mkdir()
    Path("folder.wvp/thesis.tex").write_text("mine")
    wavepatch("convert", RAW, "a.wvp")


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("convert short_6x5x4_float32.raw b.wvp", FAILED, "476 bytes of data, but 6 x 5 x 4"),
        ("convert short_6x5x4_float32.raw a.wvp --overwrite", FAILED, "take 480"),
        ("convert missing_6x5x4_float32.raw b.wvp", FAILED, "No such file"),
        ("convert nameless.raw b.wvp", USAGE, "--dims X,Y,Z and --type"),
        (f"convert {RAW} b.wvp --tolerance -1", USAGE, "tolerance must be a finite number"),
        (f"convert {RAW} b.wvp --tolerance nan", USAGE, "not nan"),
        (f"convert {RAW} b.wvp --relative-tolerance 0,01", USAGE, "'0,01' is not a number"),
        (f"convert {RAW} b.wvp --tolerance 1 --relative-tolerance 1", USAGE, "not both"),
        (f"convert {RAW} b.wvp --codec sz", USAGE, "interp|zfp|none"),
        (f"convert {RAW} b.wvp --patch 48", USAGE, "power of two"),
        (f"convert {RAW} b.wvp --spacing 0", FAILED, "spacing along x"),
        (f"convert {RAW} b.wvp --spacing 1,5", FAILED, "--spacing has two numbers"),
        (f"convert {RAW} b.wvp --origin 0,5", FAILED, "--origin has two numbers"),
        ("convert integers.npy b.wvp --origin 1,05", USAGE, "decimals with a point"),
        (f"convert {RAW} b.wvp --spacing 0,5,0,5,0,5", USAGE, "decimals with a point"),
        (f"convert {RAW} b.wvp --time 0,5", USAGE, "without a comma"),
        (f"convert {RAW} b.wvp --dims 6,5", FAILED, "6 x 5 x 1 float32 take 120"),
        (f"convert {RAW} b.wvp --endian middle", USAGE, "neither big nor little"),
        (f"convert {RAW} b.wvp --offset 481", FAILED, "past its end"),
        ("convert integers.npy b.wvp --endian big", USAGE, "for raw files"),
        (f"convert {RAW} b.h5", USAGE, ".wvp"),
        (f"convert {RAW} a.wvp", FAILED, "'a.wvp' exists"),
        (f"convert {RAW} a.wvp --append --step 0", FAILED, "already has step 0"),
        (f"convert {RAW} folder.wvp --overwrite", FAILED, "not a wavepatch dataset"),
        ("convert integers.npy new/b.wvp --fill 300", FAILED, "300 is not a value of type uint8"),
        ("convert integers.npy b.wvp --fill 300", FAILED, "300 is not a value of type uint8"),
        ("convert series.npy b.wvp", FAILED, "--components 20"),
        ("convert cut.npy b.wvp", FAILED, "cut short"),
        ("convert text.npy b.wvp", FAILED, "NumPy"),
        ("convert a.wvp a.wvp --overwrite", FAILED, "is the input"),
        ("extract a.wvp b.raw --box 0:7,0:5,0:4", FAILED, "outside the grid"),
        ("extract a.wvp b.raw --box 3:2,0:5,0:4", USAGE, "ends before it starts"),
        ("extract a.wvp b.raw --box 1:2,0:5,0:4 --level 1", FAILED, "no sample of level 1"),
        ("extract a.wvp b.raw --bounds 9:10,0:1,0:1", FAILED, "0:5,0:4,0:3"),
        ("extract a.wvp b.raw --level 7", FAILED, "levels are 0 to 6"),
        ("extract a.wvp b.raw --field T", FAILED, "no field 'T'; its fields: 'a'"),
        ("extract a.wvp b.raw --step 5", FAILED, "no step 5"),
        ("extract a.wvp nameless.raw", FAILED, "--overwrite"),
        ("convert a.wvp http://127.0.0.1/b.wvp", USAGE, "a URL can only be read"),
        ("extract a.wvp HTTPS://127.0.0.1/b.npy?x=1", USAGE, "a URL can only be read"),
        ("info missing.wvp", FAILED, "does not exist"),
        ("verify folder.wvp", FAILED, "not a wavepatch dataset"),
        ("", USAGE, "name a command"),
    ],
)
def test_mistakes(command, status, cause):
    before = snapshot()
    said = wavepatch(*command.split(), status=status)
    assert cause in said.stderr
    assert said.stdout == ""
    assert snapshot() == before


def test_under_mpiexec_one_rank_says_it():
    before = snapshot()
    said = wavepatch("convert", RAW, "a.wvp", status=FAILED, ranks=4)
    assert said.stderr.count("'a.wvp' exists") == 1
    assert snapshot() == before


@pytest.mark.parametrize("command", ["convert", "extract", "info", "verify"])
def test_help(command):
    assert "--step" in wavepatch(command, "--help").stdout


def test_a_series_that_would_fail_half_way_does_not_start():
    for step in (0, 1):
        wavepatch("convert", RAW, "series.wvp", "--append", "--step", step)
    wavepatch("convert", RAW, "later.wvp", "--step", 1)
    before = snapshot("later.wvp")
    assert (
        "already has step 1"
        in wavepatch("convert", "series.wvp", "later.wvp", "--append", status=FAILED).stderr
    )
    next(Path("series.wvp/steps").glob("000001-*/data-0.bin")).write_bytes(b"")
    wavepatch("convert", "series.wvp", "later.wvp", "--overwrite", status=FAILED)
    assert snapshot("later.wvp") == before
    assert (
        "none of the steps was written"
        in wavepatch("convert", "series.wvp", "new.wvp", status=FAILED).stderr
    )


@pytest.mark.parametrize("login", ["user:secret", "user:123/secret", "user:a/secret"])
def test_a_usage_error_repeats_no_password(login):
    words = ["info", "a.wvp", f"https://{login}@localhost/b.wvp?key=secret"]
    message = wavepatch(*words, status=2).stderr
    assert "localhost/b.wvp" in message and "secret" not in message
