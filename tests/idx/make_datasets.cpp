// Writes the datasets that test_openvisus.py has OpenVisus read, with a slab of x on each rank.
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/idx_writer.hpp"

using namespace wavepatch;

namespace {

void write_series(const char* path, const Geometry& geometry, const IdxOptions& options) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Box mine{{}, geometry.points};
  mine.lo[0] = geometry.points[0] * rank / ranks;
  mine.hi[0] = geometry.points[0] * (rank + 1) / ranks;

  IdxWriter writer(MPI_COMM_WORLD, path, options);
  for (const int number : {0, 10, 20, 25}) {
    std::vector<double> scalars;
    std::vector<std::int32_t> vectors;
    detail::for_each_index(mine, [&](const Index3& at) {
      const auto place = static_cast<std::int32_t>(at[0] + 100 * at[1] + 10000 * at[2]);
      scalars.push_back(place + number / 32.0);
      vectors.insert(vectors.end(), {place, -place, number});
    });
    OutputStep step{number};
    OutputGrid& grid = step.add_grid(geometry);
    grid.add_field<double>("scalar").add_box(mine, scalars.data());
    grid.add_field<std::int32_t>("vector", {.components = 3}).add_box(mine, vectors.data());
    writer.write(step);
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const IdxOptions small{.samples_per_block = 256, .blocks_per_file = 5, .sync = false};
  IdxOptions zip = small;
  zip.compression = IdxCompression::zip;
  IdxOptions direct = small;
  direct.aggregate = false;
  const Geometry paper{.points = {22, 36, 22}, .origin = {1, 2, 3}, .spacing = {0.5, 2, 4}};
  write_series("default.idx", paper, {.sync = false});
  write_series("small.idx", paper, small);
  write_series("zip.idx", paper, zip);
  write_series("direct.idx", paper, direct);
  write_series("flat.idx", {.points = {65, 33, 1}, .dimensions = 2}, zip);
  write_series("thin.idx", {.points = {3, 1, 65}}, small);
  write_series("point.idx", {.points = {1, 1, 1}}, small);
  MPI_Finalize();
}
