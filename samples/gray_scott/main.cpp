// Runs the solver, writes its steps, and reads each back to check the error bound.
#include <cmath>
#include <cstdio>
#include <string>
#include <wavepatch/reader.hpp>
#include <wavepatch/writer.hpp>

#include "solver.hpp"

namespace {

constexpr double kTolerance = 1e-3;

struct Settings {
  std::string path;
  int size = 128;
  int steps = 6;
  int interval = 400;
};

wavepatch::StepStatistics write_step(wavepatch::Writer& writer, const GrayScott& solver, int size,
                                     std::int64_t iteration) {
  wavepatch::OutputStep step{.step = iteration};
  auto& grid = step.add_grid({.points = {size, size, size}});
  const wavepatch::Memory ghosted{.array = solver.array()};
  grid.add_field<float>("U", {.tolerance = kTolerance})
      .add_box(solver.box(), solver.u().data(), ghosted);
  grid.add_field<float>("V", {.tolerance = kTolerance})
      .add_box(solver.box(), solver.v().data(), ghosted);
  return writer.write(step);
}

/// Each rank reads its own box of the last step.
double largest_error(const std::string& path, const GrayScott& solver) {
  const wavepatch::Step step = wavepatch::Dataset(path, {.threads = 1}).last_step();
  double largest = 0;
  for (const auto& [name, written] : {std::pair("U", &solver.u()), std::pair("V", &solver.v())}) {
    std::vector<float> read(written->size());
    const wavepatch::Box array = solver.array();
    step.field(name).read(solver.box(), 0, read.data(), {.array = array});
    const wavepatch::Index3 size = array.size();
    for (std::int64_t z = 1; z < size[2] - 1; ++z) {
      for (std::int64_t y = 1; y < size[1] - 1; ++y) {
        for (std::int64_t x = 1; x < size[0] - 1; ++x) {
          const std::int64_t i = x + size[0] * (y + size[1] * z);
          largest = std::max(largest, std::abs(double{read[i]} - (*written)[i]));
        }
      }
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return largest;
}

void simulate(const Settings& settings, bool speak) {
  wavepatch::Writer writer(MPI_COMM_WORLD, settings.path);
  GrayScott solver(MPI_COMM_WORLD, settings.size);
  for (int iteration = 1; iteration <= settings.steps * settings.interval; ++iteration) {
    solver.advance();
    if (iteration % settings.interval != 0) continue;
    const wavepatch::StepStatistics written = write_step(writer, solver, settings.size, iteration);
    const double error = largest_error(settings.path, solver);
    if (error > kTolerance) throw std::runtime_error("the error bound does not hold");
    if (!speak) continue;
    std::printf("step %5d: %.1f MB to %.3f MB (%.0fx) in %.0f ms; largest error %.6f <= %g\n",
                iteration, static_cast<double>(written.raw_bytes) / 1e6,
                static_cast<double>(written.stored_bytes) / 1e6, written.ratio(),
                written.seconds.total * 1e3, error, kTolerance);
    std::fflush(stdout);
  }
}

Settings parse(const std::vector<std::string>& words) {
  constexpr const char* kUsage = "usage: gray_scott OUT.wvp [SIZE [STEPS [ITERATIONS_PER_STEP]]]";
  if (words.empty() || words.size() > 4 || words[0].starts_with('-'))
    throw std::invalid_argument(kUsage);
  Settings settings{words[0]};
  const std::array numbers{&settings.size, &settings.steps, &settings.interval};
  for (std::size_t i = 1; i < words.size(); ++i) {
    *numbers[i - 1] = static_cast<int>(std::strtol(words[i].c_str(), nullptr, 10));
    if (*numbers[i - 1] < 1) throw std::invalid_argument(kUsage);
  }
  return settings;
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  int status = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    simulate(parse({argv + 1, argv + argc}), rank == 0);
  } catch (const std::exception& error) {
    if (rank == 0) std::fprintf(stderr, "gray_scott: %s\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
