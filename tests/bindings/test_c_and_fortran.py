import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from programs import info, require, run, wavepatch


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
