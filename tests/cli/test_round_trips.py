"""convert, extract, info and verify on arrays as users have them."""

import json
from pathlib import Path

import numpy as np
import pytest
from programs import info, run, wavepatch


def field(shape, dtype="f4"):
    places = np.indices(shape)
    waves = sum(np.sin(0.2 * (axis + 1) * place) for axis, place in enumerate(places))
    return (50 + 10 * waves + np.random.default_rng(0).random(shape)).astype(dtype)


def extract(dataset, *options, ranks=None):
    wavepatch("extract", dataset, "out.npy", "--overwrite", *options, ranks=ranks)
    return np.load("out.npy")


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_raw_file_comes_back_within_the_bound_by_box_and_level(ranks):
    array = field((37, 50, 70))
    array.tofile("my T_70x50x37_float32.raw")
    said = wavepatch(
        "convert",
        "my T_70x50x37_float32.raw",
        "é 1.wvp",
        "--tolerance",
        "0.01",
        "--patch",
        "16",
        ranks=ranks,
    )
    assert said.stdout == ""
    assert said.stderr.count("\n") == 1
    assert "'my T' 70 x 50 x 37 float32 within 0.01" in said.stderr
    whole = extract("é 1.wvp", ranks=ranks)
    assert 0 < np.abs(whole.astype("f8") - array).max() <= 0.01
    part = extract("é 1.wvp/", "--box", "3:66,:9,30:", "--level", "2", ranks=ranks)
    assert np.array_equal(part, whole[32::4, :9:4, 4:66:4])
    wavepatch("extract", "é 1.wvp", "out.raw")
    assert Path("out.raw").read_bytes() == whole.tobytes()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_npy_files_as_numpy_writes_them(version, order):
    for shape, dtype in [
        ((9, 20, 35), ">f8"),
        ((20, 35), "<i2"),
        ((9, 20, 35, 3), ">f4"),
        ((1, 20, 35), "u1"),
    ]:
        array = np.asarray(field(shape, dtype), order=order)
        with Path("a.npy").open("wb") as file:
            np.lib.format.write_array(file, array, version)
        wavepatch("convert", "a.npy", "a.wvp", "--patch", "8", "--overwrite")
        read = extract("a.wvp")
        assert read.dtype == array.dtype.newbyteorder("<")
        assert np.array_equal(read, array)


def test_x_is_the_last_numpy_axis_and_bounds_are_in_the_world():
    k, j, i = np.indices((11, 7, 5))
    np.save("a.npy", i + 100 * j + 10000 * k)
    wavepatch("convert", "a.npy", "a.wvp", "--spacing", "0.1,2,5", "--origin", "0,-4,0")
    assert info("a.wvp")["steps"][0]["grids"][0]["points"] == [5, 7, 11]
    assert extract("a.wvp", "--bounds", "0.2:0.3,-1:1,49:").tolist() == [[[100202, 100203]]]


def test_steps_are_appended_replaced_and_listed():
    for value, options in enumerate(
        [[], [], ["--step", "50", "--time", "2.5"], ["--step", "1", "--repeat", "replace"]]
    ):
        np.save("a.npy", np.full((3, 4), value))
        wavepatch("convert", "a.npy", "a.wvp", "--append", *options)
    assert [(step["step"], step["time"]) for step in info("a.wvp")["steps"]] == [
        (0, 0),
        (1, 1),
        (50, 2.5),
    ]
    assert (extract("a.wvp")[0, 0], extract("a.wvp", "--step", "1")[0, 0]) == (2, 3)
    assert "3 steps (0, 1, 50)" in wavepatch("info", "a.wvp").stdout
    wavepatch("convert", "a.wvp", "copy.wvp")
    assert len(info("copy.wvp")["steps"]) == 3


def test_a_new_dataset_is_lossless_and_records_the_sum_of_the_bounds():
    np.save("a.npy", field((20, 30, 40)))
    wavepatch("convert", "a.npy", "a.wvp", "--tolerance", "0.25")
    selection = ["--box", "4:40,0:30,2:9", "--level", "1"]
    wavepatch("extract", "a.wvp", "b.wvp", *selection, ranks=2)
    wavepatch("convert", "b.wvp", "c.wvp", "--tolerance", "0.5")
    assert np.array_equal(extract("b.wvp"), extract("a.wvp", *selection))
    for name, bound in [("b.wvp", 0.25), ("c.wvp", 0.75)]:
        grid = info(name)["steps"][0]["grids"][0]
        assert (grid["origin"], grid["spacing"]) == ([4, 0, 2], [2, 2, 2])
        assert grid["fields"][0]["tolerance"] == [bound]


@pytest.mark.usefixtures("datasets")
def test_point_and_cell_fields_of_a_rectilinear_grid_stay_together():
    wavepatch(
        "extract",
        "small.wvp",
        "a.wvp",
        "--grid",
        "stretched",
        "--box",
        "2:13,0:9,0:8",
        "--level",
        "1",
    )
    assert np.allclose(
        info("a.wvp")["steps"][0]["grids"][0]["coordinates"][0],
        (np.arange(2, 13, 2) + 4) ** 1.2 / 2,
    )
    assert np.array_equal(
        extract("a.wvp", "--field", "cell_index"),
        extract("a.wvp", "--field", "index")[:-1, :-1, :-1],
    )


def test_verify_names_the_damaged_file_and_box():
    np.save("a.npy", field((16, 16, 32)))
    wavepatch("convert", "a.npy", "a.wvp", "--patch", "16", "--files", "2")
    assert "intact" in wavepatch("verify", "a.wvp").stderr
    file = next(Path("a.wvp").rglob("data-1.bin"))
    file.write_bytes(file.read_bytes()[:-9] + b"123456789")
    said = wavepatch("verify", "a.wvp", status=1).stderr
    assert str(file) in said
    assert "16:32,0:16,0:16" in said
    assert str(file) in wavepatch("extract", "a.wvp", "out.npy", status=1).stderr
    assert not list(Path().glob("out.npy*"))


def test_progress_can_be_shown():
    np.save("a.npy", field((16, 16, 32)))
    assert "100%" in wavepatch("convert", "a.npy", "a.wvp", "--progress").stderr


def test_the_samples_run():
    run("first_write", ranks=3)
    assert "level 0: 262144 samples" in run("first_read").stdout
    for ranks in (1, 4):
        assert (
            run("gray_scott", f"{ranks}.wvp", 40, 2, 30, ranks=ranks).stdout.count("largest error")
            == 2
        )
    assert np.array_equal(extract("1.wvp", "--field", "V"), extract("4.wvp", "--field", "V"))


def test_the_codec_benchmark_runs():
    field((20, 30, 40)).tofile("a_40x30x20_float32.raw")
    assert (
        run("codec_benchmark", "--repeats", 1, "a_40x30x20_float32.raw").stdout.count(
            "geometric mean"
        )
        == 5
    )


def test_a_coarse_level_is_a_few_reads_per_file():
    np.save("a.npy", field((128, 128, 128)))
    wavepatch("convert", "a.npy", "a.wvp", "--patch", "16", "--files", "2")
    read = json.loads(wavepatch("extract", "a.wvp", "out.npy", "--level", "2", "--json").stdout)
    assert read["reads"] <= 12


def test_a_filtered_level_does_not_claim_the_tolerance():
    array = field((20, 30, 40))
    np.save("a.npy", array)
    wavepatch("convert", "a.npy", "a.wvp", "--codec", "zfp", "--tolerance", "0.01")
    wavepatch("extract", "a.wvp", "b.wvp", "--level", "1")
    bound = info("b.wvp")["steps"][0]["grids"][0]["fields"][0]["tolerance"][0]
    assert 0.01 < np.abs(extract("b.wvp") - array[::2, ::2, ::2]).max() <= bound


def test_the_fill_value_survives_vtk_files():
    array = np.where(field((9, 9, 9)) > 60, -999, field((9, 9, 9)))
    np.save("a.npy", array)
    wavepatch("convert", "a.npy", "a.wvp", "--fill", "-999")
    wavepatch("extract", "a.wvp", "a.vti")
    wavepatch("convert", "a.vti", "b.wvp", "--relative-tolerance", "1e-3")
    assert info("b.wvp")["steps"][0]["grids"][0]["fields"][0]["fill"] == -999
    assert np.abs(extract("b.wvp") - array).max() < 0.06
