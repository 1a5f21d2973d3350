#include "simulation.hpp"

#include <cstdio>
#include <cstdlib>

int simulate(const std::vector<std::string>& arguments, const Output& output) {
  // A later first step is what a run looks like that has resumed from a checkpoint.
  std::array numbers{128, 6, 400, 1};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const int number = static_cast<int>(std::strtol(arguments[i].c_str(), nullptr, 10));
    if (i == numbers.size() || number < 1) {
      std::fputs("arguments: [SIZE [STEPS [ITERATIONS_PER_STEP [FIRST_STEP]]]]\n", stderr);
      return 2;
    }
    numbers[i] = number;
  }
  const auto [size, steps, interval, first_step] = numbers;
  GrayScott solver(MPI_COMM_WORLD, size);
  for (int step = 1; step <= steps; ++step) {
    for (int i = 0; i < interval; ++i) solver.advance();
    if (step >= first_step) output(solver, size, std::int64_t{step} * interval);
  }
  return 0;
}

std::vector<std::uint8_t> ghost_flags(const GrayScott& solver) {
  const wavepatch::Index3 size = solver.array().size();
  std::vector<std::uint8_t> flags(solver.array().volume(), 1);
  for (std::int64_t z = 1; z < size[2] - 1; ++z) {
    for (std::int64_t y = 1; y < size[1] - 1; ++y) {
      std::fill_n(&flags[1 + size[0] * (y + size[1] * z)], size[0] - 2, 0);
    }
  }
  return flags;
}
