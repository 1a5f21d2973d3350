"""Builds without ParaView's libraries, and without MPI."""

import os
import shutil
from pathlib import Path

import pytest
from programs import ROOT, pvpython, run, wavepatch

pytestmark = pytest.mark.slow

PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(user C CXX)
find_package(VTK REQUIRED)
add_subdirectory("${WAVEPATCH_SOURCE}" wavepatch)
add_executable(round_trip main.cpp)
target_link_libraries(round_trip WavePatch::Reader WavePatch::Writer VTK::ImagingCore)
"""

PROGRAM = """
#include <vtkImageData.h>
#include <vtkRTAnalyticSource.h>
#include <vtkWavePatchReader.h>
#include <vtkWavePatchWriter.h>
#include <iostream>

int main() {
  vtkNew<vtkRTAnalyticSource> source;
  vtkNew<vtkWavePatchWriter> writer;
  writer->SetInputConnection(source->GetOutputPort());
  writer->SetFileName("plain.wvp");
  writer->SetOption("tolerance", "0.5");
  if (writer->Write() != 1) return 1;
  vtkNew<vtkWavePatchReader> reader;
  reader->SetFileName("plain.wvp");
  reader->Update();
  auto* image = vtkImageData::SafeDownCast(reader->GetOutputDataObject(0));
  std::cout << image->GetOrigin()[0] << ' ' << image->GetScalarComponentAsDouble(11, 12, 13, 0)
            << ' ' << source->GetOutput()->GetScalarComponentAsDouble(1, 2, 3, 0);
}
"""


def build(source, targets, *options):
    launcher = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    # Without optimisation it compiles in half the time.
    run(
        "cmake",
        "-S",
        source,
        "-B",
        "build",
        "-G",
        "Ninja",
        "-DCMAKE_BUILD_TYPE=None",
        *launcher,
        *options,
    )
    run("cmake", "--build", "build", "--target", *targets, timeout=1800)


def test_modules_and_command_line_build_against_plain_vtk():
    # Debian's VTK cannot be installed beside its ParaView, which has a VTK of its own.
    inside_paraview = [
        f"-DVTK_DIR={path}" for path in Path("/usr/lib").glob("*/cmake/paraview*/vtk")
    ]
    Path("CMakeLists.txt").write_text(PROJECT)
    Path("main.cpp").write_text(PROGRAM)
    options = f"-DWAVEPATCH_SOURCE={ROOT}", "-DWAVEPATCH_VTK=ON", *inside_paraview
    build(".", ["round_trip", "wavepatch_cli"], *options)
    assert "ParaView_DIR" not in Path("build/CMakeCache.txt").read_text()
    origin, read, written = map(float, run("build/round_trip").stdout.split())
    assert origin == -10 and written > 100 and read == pytest.approx(written, abs=0.501)
    run("build/wavepatch/bin/wavepatch", "extract", "plain.wvp", "plain.vti")
    result = run("build/wavepatch/bin/wavepatch", "convert", "plain.vti", "again.wvp")
    assert "'RTData' 21 x 21 x 21" in result.stderr


def test_the_plugin_reads_without_mpi():
    build(ROOT, ["WavePatch"], "-DWAVEPATCH_PARAVIEW=ON", "-DWAVEPATCH_MPI=OFF")
    Path("T_3x2x2_uint8.raw").write_bytes(bytes(range(5, 17)))
    wavepatch("convert", "T_3x2x2_uint8.raw", "in.wvp")
    result = pvpython(
        """
        reader = OpenDataFile("in.wvp")
        reader.UpdatePipeline()
        writes = servermanager.ProxyManager().HasDefinition("writers", "WavePatchWriter")
        print(reader.PointData["T"].GetRange(), writes)
        """,
        env={**os.environ, "PV_PLUGIN_PATH": str(Path("build/lib/paraview-plugins").resolve())},
    )
    assert result.stdout.strip() == "(5.0, 16.0) False"
