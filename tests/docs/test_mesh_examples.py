"""The page on curvilinear and unstructured meshes, after what its examples take for granted."""

import numpy as np
import vtk_meshes as meshes
import wavepatch
from pages import blocks, run_cxx
from programs import ROOT, run
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter


def test_cxx():
    curvilinear, unstructured, read = blocks("meshes", "cpp")
    run_cxx(f"""
        const wavepatch::Box mine{{{{}}, {{129, 65, 33}}}};
        const std::vector<double> xyz(3 * mine.volume(), 0.5);
        const std::vector<float> pressure(mine.volume(), 2), temperature{{7}};
        const int points = 4, cells = 1, rank = 0, ranks = 1;
        const std::vector<double> nodes{{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}};
        const std::vector<int> corners{{0, 1, 2, 3}}, ids{{9, 8, 7, 6}};
        wavepatch::Writer writer(MPI_COMM_WORLD, "run.wvp");
        {curvilinear}
        {unstructured}
        {read}
        assert(coarse.size() == 3 * 33 * 17 * 9 && !near.empty() && values[0] == 7);
    """)
    piece = wavepatch.open("run.wvp").step(100).unstructured["air"].read()
    assert piece.point_ids.tolist() == [9, 8, 7, 6]


def test_commands(public_data):
    sample, converting, extracting = blocks("meshes", "sh")
    converting = converting.replace("flow.pvtu", f'"{public_data}/meshes/disk_pieces.pvtu"')
    without_window = sample[: sample.index("./run exec paraview")]
    run(
        "bash", "-euc", without_window.replace("./run ", f'"{ROOT}/run" ') + converting + extracting
    )
    assert wavepatch.open("run.wvp")[0].unstructured[""].cells == 7472
    parts = meshes.named_blocks(meshes.read("all.vtm"))
    assert 0 < meshes.read("part.pvtu").GetNumberOfCells() < parts["water"].GetNumberOfCells() / 2
    assert parts["water"].GetNumberOfPoints() == 241 * (1 + 20 * 64)
    for name, area in ("water", np.pi), ("wall", np.pi * (1.2**2 - 1)):
        sizes = vtkCellSizeFilter()
        sizes.SetInputData(parts[name])
        sizes.Update()
        volumes = meshes.arrays(sizes.GetOutput())[1, "Volume"]
        assert volumes.min() > 0 and np.isclose(volumes.sum(), area * 3 * np.pi, rtol=0.01)
