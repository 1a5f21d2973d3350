"""The page on AMR meshes, after what its examples take for granted."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import wavepatch
import xarray
from pages import blocks, compile_example, run_cxx
from programs import ROOT, run


def assert_written(refinements):
    mesh = wavepatch.open("run.wvp").step(100).amr[""]
    assert mesh.ratios == [(2, 2, 2), (2, 4, 4)]
    for r in range(refinements):
        assert np.array_equal(mesh["density"].read_boxes(r), np.full((1, 64, 64, 64), 3.0 * r))


def test_cxx():
    write, read = blocks("amr", "cpp")
    run_cxx(f"""
        struct Block {{ int refinement; wavepatch::Box cells; std::vector<double> density; }};
        std::vector<Block> my_blocks;
        for (int r : {{0, 1, 2}})
          my_blocks.push_back({{r, {{{{}}, {{64, 64, 64}}}}, std::vector(68 * 68 * 68, 3.0 * r)}});
        wavepatch::Writer writer(MPI_COMM_WORLD, "run.wvp");
        {write}
        int rank = 0, ranks = 1, restored = 0;
        const auto restore = [&](int r, auto, auto values) {{ restored += values[0] == 3 * r; }};
        {read}
        assert(restored == 3);
    """)
    assert_written(3)


def test_python():
    my_blocks = [
        SimpleNamespace(refinement=r, start=(0, 0, 0), density=np.full((68,) * 3, 3.0 * r))
        for r in range(3)
    ]
    names = {"wavepatch": wavepatch, "xarray": xarray, "my_blocks": my_blocks}
    exec("\n".join(blocks("amr", "python")), names)
    assert_written(3)
    assert names["plane"].shape == (512, 512) and names["dense"] == [((0, 0, 0), (64, 64, 64))]
    assert names["series"].density.shape == (1, 128, 128, 128)


def test_fortran():
    (write,) = blocks("amr", "fortran")
    Path("example.f90").write_text(f"""
        use wavepatch
        real(8), target :: density(68, 68, 68) = 0
        type(wavepatch_writer) :: writer
        type(wavepatch_output) :: output
        type(wavepatch_output_amr) :: mesh
        type(wavepatch_output_field) :: field
        integer :: status, lo(3) = 0
        call wavepatch_open(writer, "run.wvp", status)
        call wavepatch_begin_step(output, 100)
        {write}
        call wavepatch_write(writer, output, status)
        end
    """)
    compile_example(
        "mpifort", "example.f90", libraries=("fortran", "fortran_reader", "c", "c_reader")
    )
    run("./example")
    assert_written(1)


def test_commands(public_data):
    sample, converting, extracting = blocks("amr", "sh")
    for name, source in ("plt00100", "blast_ratio4"), ("plt00200", "blast_3levels"):
        shutil.copytree(public_data / "amr" / source, name)
    without_window = sample[: sample.index("./run exec paraview")]
    run(
        "bash", "-euc", without_window.replace("./run ", f'"{ROOT}/run" ') + converting + extracting
    )
    assert len(wavepatch.open("vortex.wvp")) == 6 and len(wavepatch.open("run.wvp")) == 2
    assert np.load("density.npy").shape == (24, 32, 32)
