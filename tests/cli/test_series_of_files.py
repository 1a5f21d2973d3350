"""Several inputs as the steps of one output, and strides through series."""

import re
from pathlib import Path

import numpy as np
import pytest
import vtk_meshes as meshes
import wavepatch as package
from programs import ROOT, info, run, snapshot, wavepatch

BASE = np.arange(24, dtype="f4").reshape(2, 3, 4)


def save(name, value):
    """Its first sample is the value."""
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    samples = BASE + value
    nrrd = "NRRD0004\ntype: float\ndimension: 3\nsizes: 4 3 2\nencoding: raw\nendian: little\n\n"
    meta = "NDims = 3\nDimSize = 4 3 2\nElementType = MET_FLOAT\nElementDataFile = LOCAL\n"
    if path.suffix == ".npy":
        np.save(path, samples)
    elif path.suffix == ".vtk":
        path.write_text(
            "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 4 3 2\n"
            "POINT_DATA 24\nSCALARS T float\nLOOKUP_TABLE default\n"
            + " ".join(map(str, samples.flat))
        )
    else:
        path.write_bytes({".nrrd": nrrd, ".mha": meta}.get(path.suffix, "").encode() + samples.data)
    return name


def as_glob(pattern, values):
    return sorted(save(pattern.format(value), value) for value in values)


def contents(dataset="out.wvp", field="T"):
    """Each step's number and first sample."""
    numbers = [step["step"] for step in info(dataset)["steps"]]
    firsts = [step[field][...].flat[0] for step in package.open(dataset)]
    return list(zip(numbers, firsts, strict=True))


def refused(*arguments, status=1, **how):
    before = snapshot()
    said = wavepatch("convert", *arguments, status=status, **how).stderr
    assert snapshot() == before
    return said


def listed_files(pvd):
    return re.findall(r'file="(.*?)"', Path(pvd).read_text())


@pytest.mark.parametrize(
    ("pattern", "ranks"),
    [
        ("T_{}.npy", None),
        ("T_{}.npy", 3),
        ("T{:04}.npy", None),
        ("{}_T_4x3x2_float32.raw", None),
        ("T_{}_4x3x2_float32.raw", None),
        ("step{0}/T_{0}.nrrd", None),
        ("{}/T.mha", None),
        ("blast.out1.{:05}.vtk", 2),
    ],
)
def test_a_number_in_the_names_orders_and_numbers_the_steps(pattern, ranks):
    said = wavepatch("convert", *as_glob(pattern, [0, 2, 10]), "out.wvp", ranks=ranks)
    assert contents() == [(0, 0), (2, 2), (10, 10)]
    assert [step.time for step in package.open("out.wvp")] == [0, 2, 10]
    assert "warning" not in said.stderr


def test_other_names_are_taken_as_given_and_follow_the_steps_of_the_output():
    files = [save(f"T_{word}.npy", i) for i, word in enumerate(["start", "middle", "end"])]
    assert "from 'T_start.npy' to 'T_end.npy'" in wavepatch("convert", *files, "out.wvp").stderr
    wavepatch("convert", *files, "out.wvp", "--append", "--steps", "::2")
    assert contents() == [(0, 0), (1, 1), (2, 2), (3, 0), (4, 2)]


@pytest.mark.parametrize(
    "names",
    [
        "T_0.25 T_0.5 T_0.75",
        "T_1.5 T_1 T_2",
        "T_-1 T_-2",
        "T_-1 T_0 T_1",
        "T_1e-2 T_1e-3",
        "T_2020_10 T_2020_9 T_2021_1",
        "T T_10 T_2",
    ],
)
def test_names_that_leave_the_order_open_need_a_word(names):
    files = [save(f"{name}.npy", i) for i, name in enumerate(names.split())]
    assert "--as-given" in refused(*files, "out.wvp")
    wavepatch("convert", *files, "out.wvp", "--as-given", "--field", "T")
    assert contents() == list(enumerate(range(len(files))))


def test_options_choose_among_the_numbers_and_name_the_field():
    files = as_glob("T_{}.npy", range(0, 60, 10))
    wavepatch("convert", *files, "out.wvp", "--steps", "10:40:20", "--field-tolerance", "T=1e-9")
    assert "already has step 30" in refused(*files, "out.wvp", "--append", "--steps", "20:")
    wavepatch("convert", *files, "out.wvp", "--append", "--step", 50, "--time", 77)
    assert contents() == [(10, 10), (30, 30), (50, 50)]
    assert package.open("out.wvp")[-1].time == 77
    wavepatch("convert", *files, "u.wvp", "--field", "u", "--steps", ":10")
    assert contents("u.wvp", "u") == [(0, 0), (10, 10)]
    wavepatch("convert", *files, "one.npy", "--step", 20)
    assert np.array_equal(np.load("one.npy"), BASE + 20)
    assert "no step 5" in refused(*files, "no.wvp", "--step", 5)
    assert "--time needs --step" in refused(*files, "no.wvp", "--time", 5)


def test_a_bad_file_leaves_the_output_as_it_was():
    first, *later = as_glob("T_{}.npy", range(4))
    wavepatch("convert", first, "out.wvp", "--field", "T")
    Path("T_3.npy").write_bytes(Path("T_3.npy").read_bytes()[:-4])
    said = wavepatch("convert", *later, "out.wvp", "--append", status=1, ranks=2).stderr
    assert "'T_3.npy'" in said and "none of the steps was written" in said
    assert contents() == [(0, 0)]
    for other, cause in [
        ("T_9.npy", "'T_9.npy' does not exist"),
        (save("T_01.npy", 1), "have the same numbers"),
        ("T_1.npy", "is given twice"),
        (save("T_5.nrrd", 5), "'T_5.nrrd' is not an array file"),
        (save("T_5.raw", 5), "'T_5.raw' is not a .npy file"),
    ]:
        assert cause in refused("T_1.npy", other, "no.wvp")
    assert "are both step 1" in refused("T_1.npy", "T_2.npy", "T_01.npy", "no.wvp")


@pytest.mark.parametrize("pattern", ["T_{}.npy", "T_{}.vtk"])
@pytest.mark.parametrize("mode", [[], ["--overwrite"], ["--append"]])
def test_a_forgotten_output_replaces_no_input(pattern, mode):
    assert "OUT seems to be missing" in refused(*as_glob(pattern, range(3)), *mode)


def test_the_times_of_files_are_kept_and_must_not_fall():
    for name, time in ("feb", 0.2), ("jan", 0.1):
        wavepatch("convert", save("T.npy", 10 * time), f"{name}.wvp", "--time", time)
        wavepatch("extract", f"{name}.wvp", f"{name}.vti")
    said = wavepatch("convert", "feb.vti", "jan.vti", "out.wvp", status=1).stderr
    assert "'jan.vti' has the time 0.1, and would follow 'feb.vti'" in said
    wavepatch("convert", "jan.vti", "feb.vti", "out.wvp", "--overwrite")
    assert [step.time for step in package.open("out.wvp")] == [0.1, 0.2]
    assert contents() == [(0, 1), (1, 2)]


def test_datasets_are_merged_by_their_step_numbers():
    for part, values in (1, [0, 20]), (2, [10, 30]), (3, [30, 40]):
        wavepatch("convert", *as_glob("T_{}.npy", values), f"run{part}.wvp")
    wavepatch("convert", "run2.wvp", "run1.wvp", "out.wvp", ranks=2)
    assert contents() == [(0, 0), (10, 10), (20, 20), (30, 30)]
    assert "both have step 30" in refused("run2.wvp", "run3.wvp", "no.wvp")
    assert "OUT seems" in refused("run1.wvp", "run2.wvp", "run3.wvp", "--overwrite")
    wavepatch("convert", "run2.wvp", "run3.wvp", "out.wvp", "--as-given", "--overwrite")
    assert contents() == [(0, 10), (1, 30), (2, 30), (3, 40)]
    wavepatch("convert", "run1.wvp", "run2.wvp", "film.pvd", "--steps", "10::20")
    assert listed_files("film.pvd") == ["film_10.vti", "film_30.vti"]


def test_files_of_particles_make_one_set():
    for step in 2, 10:
        Path(f"in{step}").mkdir()
        np.save(f"in{step}/position.npy", np.full((step, 3), 1.0))
        wavepatch("convert", f"in{step}", f"dust_{step}.vtp", "--particles", "p")
    wavepatch("convert", "dust_10.vtp", "dust_2.vtp", "a.wvp")
    wavepatch("convert", "in10", "in2", "b.wvp", "--particles", "dust")
    for dataset in "a.wvp", "b.wvp":
        sets = [(p["name"], p["count"]) for s in info(dataset)["steps"] for p in s["particles"]]
        assert sets == [("dust", 2), ("dust", 10)]


def test_a_stride_works_between_all_kinds_of_series():
    files = as_glob("T_{}.npy", range(0, 70, 10))
    for series in "all.wvp", "all.idx", "all.pvd":
        wavepatch("convert", *files, series)
    for inputs in files, ["all.wvp"], ["all.idx"]:
        for output in "out.wvp", "out.idx", "out.pvd":
            wavepatch("convert", *inputs, output, "--steps", "10:50:20", "--overwrite")
            wavepatch("convert", output, "back.wvp", "--overwrite")
            assert [value for _, value in contents("back.wvp")] == [10, 30, 50]
    wavepatch("convert", "all.pvd", "out.wvp", "--steps", "1:5:2", "--overwrite")
    assert contents() == [(1, 10), (3, 30), (5, 50)]
    wavepatch("convert", "all.pvd", "out.pvd", "both.wvp", "--as-given")
    assert [value for _, value in contents("both.wvp")] == [*range(0, 70, 10), 10, 30, 50]
    assert "holds one step" in refused(*files, "no.vti", status=2)


def test_the_pvbatch_script_takes_a_stride():
    wavepatch("convert", *as_glob("T_{}.npy", range(5)), "all.wvp")
    script = ROOT / "paraview-plugin/extract_region.py"
    run("pvbatch", script, "all.wvp", "film.pvd", "--steps", "1::2")
    assert listed_files("film.pvd") == ["film_1.vti", "film_3.vti"]


def test_a_public_series_stores_its_mesh_once_and_comes_back(public_data):
    folder = public_data / "imports"
    files = sorted(folder.glob("mug/*.vtu"))
    wavepatch("convert", folder / "mug.pvd", "mug.wvp")
    assert [step.time for step in package.open("mug.wvp")] == [0.1, 0.5, 1, 2]
    parts = Path("mug.wvp/steps/shared").iterdir()
    assert {part.name.split("-")[0] for part in parts} == {"000000"}
    wavepatch("extract", "mug.wvp", "all.pvd")
    wavepatch("convert", folder / "mug.pvd", "odd.pvd", "--steps", "1::2", ranks=2)
    wavepatch("convert", *files, "named.pvd")
    assert listed_files("named.pvd") == [f"named_{n}.vtu" for n in (1, 5, 10, 20)]
    for series, originals in ("all.pvd", files), ("odd.pvd", files[1::2]), ("named.pvd", files):
        for ours, theirs in zip(listed_files(series), originals, strict=True):
            meshes.assert_same(meshes.read(ours), meshes.read(theirs))
