// A ball of dye is stretched by a vortex (LeVeque, SIAM J. Numer. Anal. 33, 1996). At each step the
// mesh is made anew, with finer boxes along the dye's edge, and they are dealt to the ranks again.
// A cell finds its value by following the flow back to the start, so no ghost cells are exchanged.
#include <cmath>
#include <cstdio>
#include <deque>
#include <numbers>
#include <wavepatch/writer.hpp>

namespace {

using wavepatch::Box;
using wavepatch::Index3;
using Point = std::array<double, 3>;

constexpr std::int64_t kCoarseCells = 32;
constexpr std::int64_t kBoxCells = 16;
constexpr double kTimePerStep = 0.1;
/// Cells are refined where the dye changes by more than this from one to the next.
constexpr double kLargestJump = 0.1;

Point velocity(const Point& at) {
  Point sine{};
  Point doubled{};
  for (int axis = 0; axis < 3; ++axis) {
    sine[axis] = std::sin(std::numbers::pi * at[axis]);
    doubled[axis] = 2 * sine[axis] * std::cos(std::numbers::pi * at[axis]);
  }
  return {2 * sine[0] * sine[0] * doubled[1] * doubled[2],
          -sine[1] * sine[1] * doubled[0] * doubled[2],
          -sine[2] * sine[2] * doubled[0] * doubled[1]};
}

/// Where the flow takes a point in that time, by the midpoint rule.
Point carried(Point at, double time) {
  const int steps = static_cast<int>(std::ceil(std::abs(time) / 0.05));
  const auto moved = [&](const Point& speed, double fraction) {
    const double dt = fraction * time / steps;
    return Point{at[0] + dt * speed[0], at[1] + dt * speed[1], at[2] + dt * speed[2]};
  };
  for (int i = 0; i < steps; ++i) at = moved(velocity(moved(velocity(at), 0.5)), 1);
  return at;
}

float dye_at(const Point& at, double time) {
  const auto [x, y, z] = carried(at, -time);
  return static_cast<float>(
      0.5 - 0.5 * std::tanh(50 * (std::hypot(x - 0.35, y - 0.35, z - 0.35) - 0.15)));
}

/// The dye in a box and in one layer of ghost cells around it.
struct Block {
  Block(const wavepatch::AmrGeometry& mesh, int refinement, const Box& box, double time)
      : array(box.grown({1, 1, 1})) {
    const double half = mesh.spacing_at(refinement)[0] / 2;
    for (std::int64_t k = array.lo[2]; k < array.hi[2]; ++k) {
      for (std::int64_t j = array.lo[1]; j < array.hi[1]; ++j) {
        for (std::int64_t i = array.lo[0]; i < array.hi[0]; ++i) {
          const auto [x, y, z] = mesh.corner_of(refinement, {i, j, k});
          dye.push_back(dye_at({x + half, y + half, z + half}, time));
        }
      }
    }
  }

  [[nodiscard]] bool has_jump_in(const Box& cells) const {
    constexpr std::int64_t kRow = kBoxCells + 2;
    for (std::int64_t k = cells.lo[2]; k < cells.hi[2]; ++k) {
      for (std::int64_t j = cells.lo[1]; j < cells.hi[1]; ++j) {
        for (std::int64_t i = cells.lo[0]; i < cells.hi[0]; ++i) {
          const std::int64_t at =
              i - array.lo[0] + kRow * (j - array.lo[1] + kRow * (k - array.lo[2]));
          for (const std::int64_t next : {std::int64_t{1}, kRow, kRow * kRow}) {
            if (std::abs(dye[at + next] - dye[at - next]) > 2 * kLargestJump) return true;
          }
        }
      }
    }
    return false;
  }

  Box array;
  std::vector<float> dye;
};

Box octant(const Box& box, std::size_t which, std::int64_t scale = 1) {
  Box part;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t half = box.size()[axis] / 2;
    part.lo[axis] = scale * (box.lo[axis] + ((which >> axis & 1) != 0 ? half : 0));
    part.hi[axis] = part.lo[axis] + scale * half;
  }
  return part;
}

void write_step(wavepatch::Writer& writer, int number, int refinements) {
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const double time = kTimePerStep * number;
  wavepatch::OutputStep step{.step = number, .time = time};
  auto& mesh =
      step.add_amr({.domain = {{}, {kCoarseCells, kCoarseCells, kCoarseCells}},
                    .spacing = {1.0 / kCoarseCells, 1.0 / kCoarseCells, 1.0 / kCoarseCells},
                    .ratios = std::vector<Index3>(refinements - 1, {2, 2, 2})});
  auto& dye = mesh.add_field<float>("dye", {.tolerance = 1e-3});

  std::deque<Block> blocks;
  std::vector<Box> boxes(8);
  for (std::size_t i = 0; i < 8; ++i) boxes[i] = octant(mesh.geometry.domain, i);
  std::string counts;
  for (int refinement = 0; refinement < refinements; ++refinement) {
    counts += ' ' + std::to_string(boxes.size());
    std::vector<int> tagged(8 * boxes.size());
    for (std::size_t b = rank; b < boxes.size(); b += ranks) {
      const Block& block = blocks.emplace_back(mesh.geometry, refinement, boxes[b], time);
      dye.add_box(refinement, boxes[b], block.dye.data(), {.array = block.array});
      for (std::size_t i = 0; i < 8; ++i)
        tagged[8 * b + i] = block.has_jump_in(octant(boxes[b], i)) ? 1 : 0;
    }
    MPI_Allreduce(MPI_IN_PLACE, tagged.data(), static_cast<int>(tagged.size()), MPI_INT, MPI_MAX,
                  MPI_COMM_WORLD);
    std::vector<Box> finer;
    for (std::size_t i = 0; i < tagged.size(); ++i) {
      if (tagged[i] != 0) finer.push_back(octant(boxes[i / 8], i % 8, 2));
    }
    boxes = std::move(finer);
  }

  const wavepatch::StepStatistics written = writer.write(step);
  if (rank != 0) return;
  std::printf("step %2d: boxes by refinement%s; %.1f MB to %.3f MB (%.0fx) in %.0f ms\n", number,
              counts.c_str(), static_cast<double>(written.raw_bytes) / 1e6,
              static_cast<double>(written.stored_bytes) / 1e6, written.ratio(),
              written.seconds.total * 1e3);
  std::fflush(stdout);
}

void simulate(const std::vector<std::string>& words) {
  const auto number = [&](std::size_t i, int otherwise) {
    return i < words.size() ? static_cast<int>(std::strtol(words[i].c_str(), nullptr, 10))
                            : otherwise;
  };
  const int steps = number(1, 6);
  const int refinements = number(2, 3);
  if (words.empty() || words.size() > 3 || words[0].starts_with('-') || steps < 1 ||
      refinements < 1 || refinements > 8) {
    throw std::invalid_argument(
        "usage: vortex_amr OUT.wvp [STEPS [REFINEMENTS]], with 1 to 8 refinements");
  }
  wavepatch::Writer writer(MPI_COMM_WORLD, words[0]);
  for (int step = 0; step < steps; ++step) write_step(writer, step, refinements);
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  int status = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    simulate({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    if (rank == 0) std::fprintf(stderr, "vortex_amr: %s\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
