// Runs the solver up to an iteration, with lossless, asynchronous steps. Run again, on any number
// of ranks, it goes on from the dataset's last step.
//
//   mpiexec -n RANKS gray_scott_restartable OUT.wvp SIZE LAST_ITERATION ITERATIONS_PER_STEP
#include <cstdio>
#include <wavepatch/reader.hpp>
#include <wavepatch/writer.hpp>

#include "solver.hpp"

namespace {

/// Ghosts that lie inside the grid are read too. The periodic ones come with the next exchange.
void restore(const wavepatch::Step& step, GrayScott& solver, int size) {
  for (const auto& [name, values] : {std::pair("U", &solver.u()), std::pair("V", &solver.v())}) {
    const wavepatch::Field field = step.field(name);
    if (field.extent().hi != wavepatch::Index3{size, size, size} || field.info().tolerance[0] > 0) {
      throw std::invalid_argument("the dataset is lossy, or of another size");
    }
    field.read(solver.array().intersection(field.extent()), 0, values->data(),
               {.array = solver.array()});
  }
}

void simulate(const char* path, int size, std::int64_t last, std::int64_t interval) {
  GrayScott solver(MPI_COMM_WORLD, size);
  wavepatch::Writer writer(MPI_COMM_WORLD, path, {.mode = wavepatch::Mode::append});
  const std::optional<std::int64_t> saved = writer.last_step();
  if (saved) restore(wavepatch::Dataset(path, {.threads = 1}).step(*saved), solver, size);

  for (std::int64_t iteration = saved.value_or(0) + 1; iteration <= last; ++iteration) {
    solver.advance();
    if (iteration % interval != 0) continue;
    wavepatch::OutputStep step{.step = iteration};
    auto& grid = step.add_grid({.points = {size, size, size}});
    grid.add_field<float>("U").add_box(solver.box(), solver.u().data(), {.array = solver.array()});
    grid.add_field<float>("V").add_box(solver.box(), solver.v().data(), {.array = solver.array()});
    writer.write_async(step);
  }
  writer.wait();
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  try {
    const auto number = [&](int i) { return argc == 5 ? std::strtol(argv[i], nullptr, 10) : 0; };
    if (std::min({number(2), number(3), number(4)}) < 1) {
      throw std::invalid_argument("give OUT.wvp SIZE LAST_ITERATION ITERATIONS_PER_STEP");
    }
    simulate(argv[1], static_cast<int>(number(2)), number(3), number(4));
  } catch (const std::exception& error) {
    // Reading is not collective, so the other ranks may know nothing of this.
    std::fprintf(stderr, "gray_scott_restartable: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
