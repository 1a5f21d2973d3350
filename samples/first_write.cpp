// Each rank writes a slab of a 64 x 64 x 64 field.
#include <cmath>
#include <vector>
#include <wavepatch/writer.hpp>

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const wavepatch::Box mine{{0, 0, 64 * rank / ranks}, {64, 64, 64 * (rank + 1) / ranks}};
  std::vector<float> temperature(mine.volume());
  for (std::size_t i = 0; i < temperature.size(); ++i) {
    temperature[i] = 300 + std::sin(0.1F * static_cast<float>(i % 64));
  }

  wavepatch::Writer writer(MPI_COMM_WORLD, "first.wvp");
  wavepatch::OutputStep step{.step = 0, .time = 0.0};
  auto& grid = step.add_grid({.points = {64, 64, 64}});
  grid.add_field<float>("T", {.tolerance = 1e-3}).add_box(mine, temperature.data());
  writer.write(step);

  MPI_Finalize();
}
