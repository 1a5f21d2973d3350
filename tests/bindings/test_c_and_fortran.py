import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import wavepatch as package
from pages import blocks, compile_example
from programs import ROOT, info, require, run, wavepatch


def extract(dataset, *options):
    wavepatch("extract", dataset, "out.npy", *options)
    values = np.load("out.npy")
    Path("out.npy").unlink()
    return values


def labels(nx, ny, nz):
    z, y, x = np.indices((nz, ny, nx))
    return x + 100 * y + 10000 * z


def stored_bytes(dataset):
    """By step number and file name; a step's folder has a random name."""
    files = Path(dataset).glob("steps/*/*")
    return {(path.parent.name.split("-")[0], path.name): path.read_bytes() for path in files}


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("program", ["c_cases", "fortran_cases"])
def test_cases_pass_and_other_readers_agree(program, ranks):
    run(program, ranks=ranks)
    assert np.array_equal(extract("axes.wvp"), labels(5, 7, 11))
    assert info("axes.wvp")["steps"][0]["grids"][0]["spacing"] == [1, 2, 5]
    assert np.array_equal(extract("ghosts.wvp"), labels(8, 6, 5))
    refined = np.arange(12.0).reshape(3, 4).repeat(4, 0).repeat(2, 1)
    refined[4:8, 2:6] = 100 + np.arange(36).reshape(6, 6)[1:5, 1:5]
    assert np.array_equal(extract("amr.wvp", "--field", "rho"), refined)
    assert not Path("never.wvp").exists()
    check_meshes()
    check_variables()


def check_variables():
    (step,) = info("variables.wvp")["steps"]
    assert step["attributes"] == {"limits": [0.5, 1.5], "species": ["H", "He"]}
    assert step["variables"][1]["attributes"] == {"shape": [5, 2]}
    assert extract("variables.wvp", "--field", "energy") == 2.5
    assert np.array_equal(extract("variables.wvp", "--field", "table"), np.arange(10).reshape(5, 2))
    assert np.array_equal(extract("variables.wvp"), np.arange(6).reshape(2, 3) * (1 - 2j))


def check_meshes():
    """Both programs write the same blocks, rotated grid and cells."""
    step = package.open("blocks.wvp")[0]
    z, y, x = np.indices((6, 3, 4))
    assert np.array_equal(step.curvilinear["duct"]["solid"]["T"], labels(4, 3, 6))
    expected = np.stack([x + z, y, 2 * z], -1)
    assert np.array_equal(step.curvilinear["duct"]["solid"]["position"], expected)
    assert step["turned"].grid.positions()[0, 1].tolist() == [0, 1, 0]

    piece = package.open("cells.wvp")[0].unstructured["strip"].read()
    assert piece.point_ids.tolist() == list(range(100, 114))
    assert piece.connectivity.reshape(6, 4).tolist() == [
        [2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1] for i in range(6)
    ]
    assert piece["c"].tolist() == list(range(6))
    mixed = package.open("cells.wvp")[0].unstructured["mixed"].read()
    assert mixed.faces.tolist() == [4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3]
    assert (mixed.cell_types.tolist(), mixed.offsets.tolist()) == ([5, 42], [0, 3, 7])


def test_every_language_has_the_cell_types_of_the_library():
    def listed(path, pattern):
        found = re.findall(pattern + r"(\w+?)(?:_cell)? = (\d+)", (ROOT / path).read_text(), re.I)
        return {name.upper(): int(number) for name, number in found if "nodal" not in name.lower()}

    wanted = listed("core/include/wavepatch/cells.hpp", r"\n  ")
    assert {one.name: one.value for one in package.CellType} == wanted
    assert listed("bindings/c/include/wavepatch.h", r"\n  WAVEPATCH_") == wanted
    assert listed("bindings/fortran/cell_types.f90", "wavepatch_") == wanted


def test_the_fortran_example_of_an_unstructured_mesh():
    require("fortran_cases")
    (program,) = blocks("fortran-reference", "fortran")
    Path("example.f90").write_text(program)
    libraries = "fortran", "fortran_reader", "c", "c_reader"
    compile_example("mpifort", "example.f90", libraries=libraries)
    assert run("./example").stdout.split() == ["1", "3", "2", "20.0"]
    assert package.open("plate.wvp")[0].unstructured[""].cells == 2


def test_traps_change_no_byte_and_fortran_reads_metadata():
    Path("trapping").mkdir()
    run("fortran_cases", ranks=2)
    run("fortran_cases_trapping", ranks=2, cwd="trapping")
    assert len(stored_bytes("lossy.wvp")) >= 4
    assert stored_bytes("lossy.wvp") == stored_bytes("trapping/lossy.wvp")
    assert extract("types.wvp", "--field", "uint8").tolist() == [[255, 255]]
    np.save("plane.npy", np.zeros((2, 2)))
    run("fortran_reader_case")


def test_every_form_of_fortran_array_is_right_or_refused():
    refused = run("fortran_array_forms").stdout.splitlines()
    assert all(line.startswith("member ") for line in refused)


@pytest.mark.parametrize("program", ["summary_c", "fortran_reader_case"])
def test_reading_does_not_link_mpi(program):
    require(program)
    assert "libmpi" not in run("ldd", shutil.which(program)).stdout


@pytest.mark.parametrize("program", ["heat_c", "heat_fortran"])
def test_sample_restarts_on_other_ranks(program):
    run(program, "unbroken.wvp", 30, ranks=1)
    run(program, "restarted.wvp", 10, ranks=4)
    run(program, "restarted.wvp", 30, ranks=3)
    assert [step["step"] for step in info("restarted.wvp")["steps"]] == [0, 10, 20, 30]
    last = extract("restarted.wvp")
    assert last.tobytes() == extract("unbroken.wvp").tobytes()

    t = np.zeros((34, 34, 34))
    t[9:17, 17:25, 9:17] = 100
    for _ in range(30):
        around = sum(np.roll(t, shift, axis) for axis in range(3) for shift in (-1, 1))
        t[1:-1, 1:-1, 1:-1] = around[1:-1, 1:-1, 1:-1] / 6
    assert np.allclose(last, t[1:-1, 1:-1, 1:-1], rtol=1e-12, atol=0)
    assert f"T: 32 x 32 x 32, from 0 to {last.max():g}" in run("summary_c", "restarted.wvp").stdout


@pytest.mark.parametrize(
    ("argument", "compiles"),
    [
        ("kept(::2)", True),
        ("plain", False),
        ("2*kept", False),
        ("(kept)", False),
        ("kept([1, 3])", False),
    ],
)
def test_the_compiler_refuses_an_array_that_may_be_a_copy(argument, compiles):
    require("fortran_cases")
    modules = Path(shutil.which("fortran_cases")).parents[1] / "bindings/fortran/modules"
    Path("use.f90").write_text(f"""
        use wavepatch
        type(wavepatch_output_field) :: field
        real, target :: kept(4)
        real :: plain(4)
        call wavepatch_add_array(field, {argument})
        end
    """)
    compiler = os.environ.get("FC", "gfortran")
    run(compiler, "-fsyntax-only", "-I", modules, "use.f90", status=0 if compiles else 1)
