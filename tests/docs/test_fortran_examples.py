"""The fragments of Fortran, in a program that declares what they take for granted."""

import re
from pathlib import Path

import numpy as np
import wavepatch
from pages import blocks, compile_example
from programs import ROOT, run


def test_the_fragments():
    _whole_program, write, read, particles = blocks("c-and-fortran", "fortran")
    Path("example.f90").write_text(f"""
        use iso_fortran_env
        use mpi
        use wavepatch
        implicit none
        type :: grain
          real(real64) :: charge = 0, mass = 3
        end type
        integer, parameter :: nx = 8, ny = 6, nz = 5, i0 = 1, j0 = 1, k0 = 1, count = 100
        real(real64), allocatable, target :: t(:, :, :), x(:, :)
        type(grain), target :: dust(count)
        integer :: status
        call MPI_Init(status)
        allocate (t(nx + 4, ny + 4, nz + 4), source=7d0)
        allocate (x(3, count), source=0.5d0)
        block
          type(wavepatch_writer) :: writer
          type(wavepatch_output) :: output
          type(wavepatch_output_grid) :: grid
          type(wavepatch_output_field) :: field
          {write}
        end block
        t = 0
        deallocate (x)
        block
          {read}
          block
            {particles}
          end block
        end block
        if (status /= 0 .or. sum(t) /= 7*nx*ny*nz .or. sum(x) /= 3*10*0.5) error stop
        call MPI_Finalize(status)
        end
    """)
    libraries = "fortran", "fortran_reader", "c", "c_reader"
    compile_example("mpifort", "example.f90", libraries=libraries)
    assert run("./example", ranks=1).stdout == ""
    step = wavepatch.open("run.wvp").step(100)
    assert np.array_equal(step["T"], np.full((5, 6, 8), 7))
    assert step["T"].attributes == {"units": "K"}
    assert step.particles["dust"].count == 100


def test_the_reference_names_only_what_the_module_has():
    page = (ROOT / "docs/fortran-reference.md").read_text()
    names = set(re.findall(r"\bwavepatch_\w+", page)) - {"wavepatch_reader"}
    uses = "".join(f"use wavepatch, only: {name}\n" for name in sorted(names))
    Path("example.f90").write_text(f"{uses}end\n")
    compile_example("mpifort", "example.f90")
