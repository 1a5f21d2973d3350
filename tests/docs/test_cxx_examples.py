"""The pages' C++, in programs that declare what it takes for granted."""

import numpy as np
import pytest
import wavepatch
from pages import BUILD, blocks, run_cxx
from programs import wavepatch as command

CUBE = """
    const wavepatch::Box mine{{0, 0, 0}, {64, 64, 64}};
    const std::vector<float> temperature(mine.volume(), 300);
"""


def test_readme_and_idx():
    write, read = blocks("README", "cpp")
    (idx,) = blocks("idx", "cpp")
    run_cxx(
        f"""
        {{ {CUBE} {write} {read} assert(every_8th == std::vector<float>(512, 300)); }}
        const wavepatch::Box mine{{{{0, 0, 0}}, {{22, 36, 22}}}};
        const std::vector<double> temperature(mine.volume(), 7);
        {idx}
        static_assert(!std::is_copy_constructible_v<wavepatch::IdxWriter>);
        const wavepatch::IdxWriter moved = std::move(writer);
        assert(moved.last_step() == 0 && !writer.last_step());
        """,
        libraries=("reader", "writer", "idx"),
    )
    command("convert", "run.idx", "back.wvp")
    assert np.array_equal(wavepatch.open("back.wvp")[0]["T"], np.full((22, 36, 22), 7))


def test_writing_and_reading():
    write, options, in_background, restart = blocks("writing", "cpp")
    opening, caching, viewing = blocks("reading", "cpp")
    run_cxx(f"""
        #include <wavepatch/view.hpp>
        {CUBE}
        {{
          const int nx = 64, ny = 64, nz = 64;
          const double dx = 1, dy = 2, dz = 5;
          const wavepatch::Box my_cells{{{{0, 0, 0}}, {{63, 63, 63}}}};
          const std::vector<double> pressure(my_cells.volume(), 2);
          const std::vector<float> velocity(3 * mine.volume(), 3);
          {write}
          assert(written.ratio() > 1);
        }}
        {{
          {options}
          const wavepatch::OutputStep step{{.step = 101}};
          {in_background}
        }}
        {{ {caching} assert(dataset.step_count() == 2); }}
        {opening}
        assert(part.size() == 32 * 32 * 16 && overview == std::vector<float>(512, 300));
        std::vector<float> values(66 * 66 * 66, -1);
        {restart}
        assert(values[0] == -1 && values[1 + 66 + 66 * 66] == 300);

        const wavepatch::view::Camera camera{{
            {{1e-3, 0, 0, 0, 0, 1e-3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}}, {{0, 0, 1, 0}}, 4000, 4000}};
        int level_drawn = -1;
        const auto draw = [&](const auto& blocks) {{ level_drawn = blocks.at(0).level; }};
        {viewing}
        assert(level_drawn == 0 && exact.at(0).level == 0);
        assert(exact[0].extent.volume() < 64 * 64 * 64);
    """)
    step = wavepatch.open("run.wvp").step(100)
    assert (step["pressure"].shape, step["velocity"].shape) == ((63, 63, 63), (64, 64, 64, 3))


def test_particles():
    write, read = blocks("particles", "cpp")
    run_cxx(f"""
        struct Ion {{ double x[3]; std::uint64_t id; }};
        constexpr int n = 1000;
        Ion ions[n];
        float u[n], v[n] = {{}}, w[n] = {{}};
        for (unsigned i = 0; i < n; ++i) ions[i] = {{{{0.5, i / 1e3, 0.25}}, i}}, u[i] = 1;
        wavepatch::Writer writer(MPI_COMM_WORLD, "run.wvp");
        wavepatch::OutputStep step;
        {write}
        {{ {read} assert(ids.size() == n / 10); }}
    """)


def test_variables():
    variables, wave, attributes = blocks("variables", "cpp")
    run_cxx(f"""
        {CUBE}
        const double energy = 3;
        const int bins = 4, nz = 2, first_z = 0, my_planes = 2;
        const std::vector<double> spectrum{{1, 2, 3, 4}};
        const std::vector<float> profile{{5, 6}};
        const std::vector<std::complex<double>> psi(mine.volume(), {{1, -1}});
        wavepatch::Writer writer(MPI_COMM_WORLD, "run.wvp");
        wavepatch::OutputStep step;
        auto& grid = step.add_grid({{.points = mine.hi}});
        {wave} {attributes} {variables}
        assert(all_bins == spectrum && stored.info().attributes == step.attributes);
        assert(wavepatch::numbers_of(step.attributes["fractions"])[0] == 0.75);
    """)
    command("extract", "run.wvp", "spectrum.npy", "--field", "spectrum")
    assert np.load("spectrum.npy").tolist() == [1, 2, 3, 4]
    assert wavepatch.open("run.wvp")[0]["psi"][0, 0, 0] == 1 - 1j


def test_plain_vtk_and_legacy_catalyst():
    flags = BUILD / "tests/docs/vtk_flags.txt"
    if not flags.exists():
        pytest.skip("this build has no ParaView")
    (saving,) = blocks("extracting", "cpp")
    (pipeline,) = blocks("catalyst", "cpp")
    run_cxx(
        f"""
        #include <vtkCPDataDescription.h>
        #include <vtkCPInputDataDescription.h>
        #include <vtkCPProcessor.h>
        #include <vtkDataArray.h>
        #include <vtkImageData.h>
        #include <vtkPointData.h>
        #include <vtkWavePatchWriter.h>
        vtkNew<vtkImageData> image;
        image->SetDimensions(2, 3, 4);
        image->AllocateScalars(VTK_FLOAT, 1);
        image->GetPointData()->GetScalars()->SetName("T");
        image->GetPointData()->GetScalars()->Fill(7);
        {saving}
        vtkNew<vtkCPProcessor> processor;
        processor->Initialize();
        {pipeline}
        vtkNew<vtkCPDataDescription> description;
        description->AddInput("grid");
        description->SetTimeData(0, 0);
        description->GetInputDescriptionByName("grid")->SetGrid(image);
        assert(processor->RequestDataDescription(description) && processor->CoProcess(description));
        processor->Finalize();
        """,
        *flags.read_text().splitlines(),
        libraries=["catalyst_pipeline"],
    )
    for name in "run.wvp", "grid.wvp":
        field = wavepatch.open(name)[0]["T"]
        assert field.tolerance == (1e-3,) and np.array_equal(field, np.full((4, 3, 2), 7))
