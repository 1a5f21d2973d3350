// Hot water swirls through a bent pipe. The water is an unstructured mesh of wedges and hexahedra,
// and the pipe's wall is a curvilinear block. Each rank has a stretch of the pipe. Both meshes are
// given at every step, and wavepatch notices that they have not changed.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <wavepatch/writer.hpp>

namespace {

using wavepatch::CellType;
using wavepatch::kPosition;

/// Cells along the pipe, around it, from its axis to its wall, and through the wall.
constexpr std::int64_t kAlong = 240;
constexpr std::int64_t kAround = 64;
constexpr std::int64_t kRings = 20;
constexpr std::int64_t kLayers = 4;
constexpr std::int64_t kPointsPerSection = 1 + kRings * kAround;

/// The points of one mesh on one rank.
struct Points {
  void add(std::int64_t section, std::int64_t ring, std::int64_t spoke, double time) {
    const double bend = std::numbers::pi * static_cast<double>(section) / kAlong;
    const double turn = 2 * std::numbers::pi * static_cast<double>(spoke) / kAround;
    const double radius = static_cast<double>(ring) / kRings;
    const double from_middle = 3 + radius * std::cos(turn);
    for (const double along :
         {from_middle * std::cos(bend), from_middle * std::sin(bend), -radius * std::sin(turn)})
      positions.push_back(static_cast<float>(along));
    const double swirl = std::sin(2 * turn + 7 * bend - 4 * radius - time);
    temperature.push_back(
        static_cast<float>(300 + 60 * std::exp(-radius * radius) * (1 + radius * swirl)));
  }

  std::vector<float> positions;
  std::vector<float> temperature;
};

/// Of the water from section `first` to section `last`.
struct Cells {
  Cells(std::int64_t first, std::int64_t last) {
    for (std::int64_t id = first * kPointsPerSection; id < (last + 1) * kPointsPerSection; ++id)
      point_ids.push_back(id);
    for (std::int64_t section = 0; section < last - first; ++section) {
      for (std::int64_t ring = 0; ring < kRings; ++ring) {
        for (std::int64_t spoke = 0; spoke < kAround; ++spoke) add(section, ring, spoke);
      }
    }
  }

  void add(std::int64_t section, std::int64_t ring, std::int64_t spoke) {
    types.push_back(ring == 0 ? CellType::wedge : CellType::hexahedron);
    for (const std::int64_t side : {0, 1}) {
      // A wedge's first face looks away from its second, and a hexahedron's towards it.
      const std::int64_t axis = (section + (ring == 0 ? 1 - side : side)) * kPointsPerSection;
      const auto on = [&](std::int64_t r, std::int64_t s) {
        return axis + 1 + (r - 1) * kAround + s % kAround;
      };
      connectivity.insert(connectivity.end(), {ring == 0 ? axis : on(ring, spoke),
                                               on(ring + 1, spoke), on(ring + 1, spoke + 1)});
      if (ring > 0) connectivity.push_back(on(ring, spoke + 1));
    }
  }

  std::vector<CellType> types;
  std::vector<std::int64_t> connectivity;
  /// They join the sections that two ranks share.
  std::vector<std::int64_t> point_ids;
};

void add_water(wavepatch::OutputStep& step, const Cells& cells, const Points& points) {
  const auto count = std::ssize(points.temperature);
  wavepatch::OutputUnstructured& water = step.add_unstructured("water");
  water.add_piece({.points = count,
                   .cell_types = cells.types,
                   .connectivity = cells.connectivity,
                   .point_ids = cells.point_ids});
  water.add_field<float>(kPosition, {.components = 3}).add_array(count, points.positions.data());
  water.add_field<float>("temperature", {.tolerance = 0.05})
      .add_array(count, points.temperature.data());
}

void add_wall(wavepatch::OutputStep& step, std::int64_t first, std::int64_t last,
              const Points& points) {
  const wavepatch::Box mine{{0, 0, first}, {kLayers + 1, kAround + 1, last + 1}};
  wavepatch::OutputGrid& wall =
      step.add_curvilinear("wall").add_block({kLayers + 1, kAround + 1, kAlong + 1});
  wall.add_field<float>(kPosition, {.components = 3}).add_box(mine, points.positions.data());
  wall.add_field<float>("temperature", {.tolerance = 0.05})
      .add_box(mine, points.temperature.data());
}

void simulate(const std::string& path, int rank, int ranks) {
  const std::int64_t first = kAlong * rank / ranks;
  const std::int64_t last = kAlong * (rank + 1) / ranks;
  const Cells cells(first, last);
  wavepatch::Writer writer(MPI_COMM_WORLD, path);
  for (int number = 0; number < 6; ++number) {
    const double time = 0.5 * number;
    Points water;
    Points wall;
    for (std::int64_t section = first; section <= last; ++section) {
      water.add(section, 0, 0, time);
      for (std::int64_t i = 0; i < kRings * kAround; ++i)
        water.add(section, 1 + i / kAround, i % kAround, time);
      for (std::int64_t i = 0; i < (kLayers + 1) * (kAround + 1); ++i)
        wall.add(section, kRings + i % (kLayers + 1), i / (kLayers + 1), time);
    }
    wavepatch::OutputStep step{.step = number, .time = time};
    add_water(step, cells, water);
    add_wall(step, first, last, wall);
    const wavepatch::StepStatistics written = writer.write(step);
    if (rank != 0) continue;
    std::printf("step %d: %.3f MB in %.0f ms\n", number,
                static_cast<double>(written.stored_bytes) / 1e6, written.seconds.total * 1e3);
  }
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
  int status = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    if (argc != 2 || argv[1][0] == '-') throw std::invalid_argument("usage: pipe_bend OUT.wvp");
    simulate(argv[1], rank, ranks);
  } catch (const std::exception& error) {
    if (rank == 0) std::fprintf(stderr, "pipe_bend: %s\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
