"""wavepatch convert between .idx and .wvp, and wavepatch bench idx."""

import json
from pathlib import Path

import numpy as np
import pytest
from programs import info, snapshot, wavepatch

FAILED, USAGE = 1, 2
SMALL = "--samples-per-block", 256, "--blocks-per-file", 4
VALUES = np.random.default_rng(4).random((9, 36, 70, 2), "f4")


@pytest.fixture(autouse=True)
def _files(_in_empty_directory):
    np.save("T.npy", VALUES)
    wavepatch("convert", "T.npy", "a.idx", *SMALL)


def extract(dataset, *options):
    wavepatch("extract", dataset, "out.npy", "--overwrite", *options)
    return np.load("out.npy")


def edit(old, new):
    text = Path("a.idx").read_text().split("(wavepatch)")[0]
    assert old in text
    Path("a.idx").write_text(text.replace(old, new))


@pytest.mark.parametrize(("name", "ranks"), [("T.vti", None), ("T.vti", 3), ("T.pvti", 2)])
def test_vtk_files_convert_straight_to_idx(name, ranks):
    wavepatch("convert", "T.npy", "first.wvp")
    wavepatch("extract", "first.wvp", name, ranks=ranks)
    wavepatch("convert", name, "direct.idx", "--step", 4, *SMALL, ranks=ranks)
    wavepatch("convert", "direct.idx", "back.wvp")
    assert np.array_equal(extract("back.wvp", "--step", 4), VALUES)


@pytest.mark.parametrize(("ranks", "compression"), [(None, "raw"), (4, "zip")])
def test_there_and_back_keeps_values_times_names_and_bounds(ranks, compression):
    options = "--append", "--field", "wind # speed", "--tolerance", 0.01, "--fill", -9
    place = "--origin", "1,2,3", "--spacing", "0.1,-0.3,7", "--grid", "air"
    for step in 5, 6, 100:
        wavepatch(
            "convert", "T.npy", "run.wvp", "--step", step, "--time", step / 7, *options, *place
        )
    wavepatch("convert", "run.wvp", "run.idx", "--compression", compression, *SMALL, ranks=ranks)
    wavepatch("convert", "run.idx", "back.wvp", ranks=ranks)
    assert np.array_equal(extract("back.wvp", "--step", 6), extract("run.wvp", "--step", 6))

    def description(dataset):
        steps = info(dataset)["steps"]
        for step in steps:
            del step["stored_bytes"], step["files"]
            for key in "stored_bytes", "range", "magnitude_range":
                del step["grids"][0]["fields"][0][key]
        return steps

    assert description("back.wvp") == description("run.wvp")


def test_cells_keep_their_place_and_a_region_can_be_extracted(datasets):
    for grid, cause in ("13", "a dataset each"), ("stretched", "rectilinear"):
        said = wavepatch("extract", "small.wvp", "c.idx", "--grid", grid, status=FAILED)
        assert cause in said.stderr
    selection = "--grid", 13, "--field", "cell_index", "--box", "2:9,0:7,4:10", "--level", 1
    wavepatch("extract", "small.wvp", "c.idx", *selection)
    wavepatch("extract", "small.wvp", "direct.wvp", *selection)
    wavepatch("convert", "c.idx", "c.wvp")
    assert np.array_equal(extract("c.wvp"), extract("direct.wvp"))
    assert info("c.wvp")["steps"][0]["grids"] == info("direct.wvp")["steps"][0]["grids"]


def test_steps_that_are_not_listed_are_found_and_a_box_need_not_start_at_0():
    for step in 7, 120:
        wavepatch("convert", "T.npy", "a.idx", "--append", "--step", step)
    edit("time%09d/ (0,7,7) (120,120,1)", "* * time%09d/")
    edit("0 69 0 35 0 8", "3 69 17 20 1 8")
    wavepatch("convert", "a.idx", "a.wvp", "--steps", "1:")
    steps = info("a.wvp")["steps"]
    assert [step["step"] for step in steps] == [7, 120]
    assert steps[0]["grids"][0]["origin"] == [3, 17, 1]
    assert np.array_equal(extract("a.wvp"), VALUES[1:, 17:21, 3:])


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_header_that_an_editor_has_saved(newline):
    text = "\ufeff# mine\n\n" + Path("a.idx").read_text().replace(
        "\n(bits)\n", " # too\n (bits)\t\n"
    )
    Path("a.idx").write_bytes(text.replace("\n", newline).encode())
    wavepatch("convert", "a.idx", "a.wvp")
    assert np.array_equal(extract("a.wvp"), VALUES)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(version)\n6", "(version)\n5", "only version 6"),
        ("(version)\n6", "<dataset>", "XML form"),
        ("(version)\n6", "", "no IDX file"),
        ("(bits)\nV", "(bits)\nF", "start with F"),
        ("(bits)\nV", "(bits)\nV3", "4 dimensions"),
        ("(bits)\nV", "(bits)\nV" + "0" * 70, "the limit is 62"),
        ("(box)", "(io mode)\nraw\n(box)", "PIDX's partitioned, raw"),
        ("(box)", "(compression type)\n2\n(box)", "PIDX's chunked"),
        ("(box)", "(endian)\nbig\n(box)", "big-endian"),
        ("0 69 ", "0 128 ", "(box): '128' is not a whole number from 0 to 127"),
        ("2*float32", "int1", "'int1' is not one of"),
        ("2*float32", "float32", "its size is not that of a block"),
        ("2*float32", "2*float32 filter(wavelet)", "through a filter"),
        ("1 0 0 0 0 1", "0 1 0 0 1 0", "rotated"),
        ("time%09d/", "time%s%n/", "needs one number such as %04d"),
        ("%04x.bin", "%n.bin", "of the form %04x"),
        ("0 0 time", "0 2000000000 time", "the limit of 1048576 steps"),
        ("(blocksperfile)\n4", "", "no (blocksperfile)"),
    ],
)
def test_a_header_that_cannot_be_followed(old, new, cause):
    edit(old, new)
    assert cause in wavepatch("convert", "a.idx", "a.wvp", status=FAILED).stderr
    assert not Path("a.wvp").exists()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: None, "No such file"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[:50], "cut short"),
        (lambda data: bytes(4096) + data[4096:], "missing from the file's table"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "does not unzip"),
    ],
)
def test_a_damaged_block_is_an_error_that_names_its_file(spoil, cause):
    wavepatch("convert", "T.npy", "a.idx", "--append", "--compression", "zip")
    wavepatch("convert", "a.idx", "a.wvp")
    file = Path("a/time000000001/0008.bin")
    data = spoil(file.read_bytes())
    file.unlink() if data is None else file.write_bytes(data)
    before = snapshot()
    said = wavepatch("convert", "a.idx", "a.wvp", "--overwrite", status=FAILED).stderr
    assert cause in said and str(file) in said
    assert snapshot() == before


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("convert T.npy a.idx", FAILED, "exists"),
        ("convert T.npy a.idx --append --step 0", FAILED, "already has step 0"),
        ("convert T.npy a.idx --append --spacing 2", FAILED, "origin or spacing has changed"),
        ("convert T.npy a.idx --append --step 2147483648", FAILED, "up to 2147483647"),
        ("convert T.npy renamed.idx --overwrite", FAILED, "left as it is"),
        ("convert T.npy notes.idx --overwrite", FAILED, "no IDX file"),
        ("convert T.npy b.idx", FAILED, "may belong to an .idx file that was renamed"),
        ("convert T.npy b.idx --overwrite", FAILED, "thesis.tex' is in the way"),
        ("convert T.npy new/c.idx --tolerance 0.1", USAGE, "IDX is lossless"),
        ("convert T.npy c.idx --codec zfp", USAGE, "--codec needs a .wvp"),
        ("convert T.npy c.idx --samples-per-block 100", USAGE, "power of two"),
        ("convert T.npy c.wvp --compression zip", USAGE, "needs an .idx"),
        ("convert a.idx a.idx --overwrite", FAILED, "is the input"),
        ("convert a.idx c.wvp --field U", FAILED, "its fields: 'T'"),
        ("convert a.idx c.wvp --step 3", FAILED, "no step 3"),
        ("info a.idx", USAGE, "only convert reads IDX"),
        ("bench", USAGE, "subcommand"),
        ("bench idx --size 0", USAGE, "--size: an edge is 1 to"),
        ("bench idx --size 4 --directory nowhere", FAILED, "No such file"),
    ],
)
def test_mistakes(command, status, cause):
    Path("renamed.idx").write_bytes(Path("a.idx").read_bytes())
    Path("notes.idx").write_text("\\indexentry{wave}{1}\n")
    Path("b/time000000000").mkdir(parents=True)
    Path("b/time000000000/thesis.tex").write_text("mine")
    before = snapshot()
    assert cause in wavepatch(*command.split(), status=status).stderr
    assert snapshot() == before


def test_appending_leaves_the_blocks_of_a_renamed_dataset_alone():
    wavepatch("convert", "T.npy", "r.idx", "--step", 1)
    Path("r.idx").rename("old.idx")
    wavepatch("convert", "T.npy", "r.idx", "--step", 0)
    before = snapshot()
    assert "renamed" in wavepatch("convert", "T.npy", "r.idx", "--append", status=FAILED).stderr
    assert snapshot() == before


def test_the_benchmark_writes_the_workload_in_every_way():
    before = snapshot()
    options = "bench", "idx", "--size", "6,5,4", "--runs", 2, *SMALL
    report = json.loads(wavepatch(*options, "--json", ranks=3).stdout)
    assert report["raw_bytes"] == 3 * 6 * 5 * 4 * 16 * 8
    rows = {row["name"]: row for row in report["results"]}
    assert rows["idx-direct"]["stored_bytes"] == rows["idx-aggregated"]["stored_bytes"]
    assert rows["idx-direct"]["writes"] > rows["idx-aggregated"]["writes"]
    assert rows["idx-aggregated"]["stored_bytes"] > rows["idx-zip"]["stored_bytes"]
    assert rows["patches-uncompressed"]["stored_bytes"] > report["raw_bytes"]
    assert all(row["fastest"] <= row["seconds"] <= row["slowest"] for row in rows.values())
    table = wavepatch(*options).stdout.splitlines()
    assert [line.split()[0] for line in table[2:]] == list(rows)
    assert snapshot() == before
