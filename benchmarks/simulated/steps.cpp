// Whole steps of a small brick for each rank, so that what the ranks do together shows.
//
//   mpiexec -n RANKS step_benchmark NEW_DATASET
//
// The script beside this file runs it on a simulated cluster.
#include <cmath>
#include <cstdio>

#include "benchmarks/simulated/counting.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/text.hpp"
#include "wavepatch/writer.hpp"

namespace {

using namespace wavepatch;
using namespace wavepatch::detail;

/// Bricks do not line up with patches.
constexpr std::int64_t kBrickEdge = 26;
constexpr Index3 kPatch{16, 16, 16};
constexpr int kRanksPerFile = 64;
constexpr double kTolerance = 1e-3;

std::vector<float> samples_in(const Box& box) {
  std::vector<float> samples;
  for_each_index(box, [&](const Index3& at) {
    const auto along = [&](int axis) { return static_cast<float>(at[axis]); };
    samples.push_back(std::sin(along(0) / 5 + along(2) / 9) * std::cos(along(1) / 7));
  });
  return samples;
}

void write_and_report(Writer& writer, const OutputStep& step, const char* name,
                      benchmarks::Traffic& traffic, int rank, int ranks) {
  MPI_Barrier(MPI_COMM_WORLD);
  traffic = {};
  const double start = MPI_Wtime();
  const StepStatistics done = writer.write(step);
  std::array most{MPI_Wtime() - start, traffic.messages, traffic.bytes};
  std::array all = most;
  MPI_Allreduce(MPI_IN_PLACE, most.data(), most.size(), MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, all.data(), all.size(), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank > 0) return;
  std::printf(
      "%d ranks, %s plan: %.1f ms, %.0f collectives; a rank receives %.0f messages and %.1f kB on "
      "average, and at most %.0f and %.1f kB; ratio %.1f\n",
      ranks, name, 1e3 * most[0], traffic.collectives, all[1] / ranks, all[2] / ranks / 1e3,
      most[1], most[2] / 1e3, done.ratio());
}

void check_bound(const char* path) {
  const Field field = Dataset(path, {.threads = 1}).last_step().field();
  const auto is_near = [](float a, float b) { return std::abs(a - b) <= kTolerance; };
  if (!std::ranges::equal(field.read<float>(field.extent()), samples_in(field.extent()), is_near))
    reject("a sample is beyond the bound");
}

void run(const char* path) {
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::array<int, 3> counts{};
  MPI_Dims_create(ranks, 3, counts.data());
  Index3 points{};
  Box mine;
  for (int axis = 0, rest = rank; axis < 3; rest /= counts[axis++]) {
    points[axis] = counts[axis] * kBrickEdge;
    mine.lo[axis] = rest % counts[axis] * kBrickEdge;
    mine.hi[axis] = mine.lo[axis] + kBrickEdge;
  }
  const std::vector<float> samples = samples_in(mine);
  OutputStep step;
  step.add_grid({.points = points})
      .add_field<float>("f", {.tolerance = kTolerance})
      .add_box(mine, samples.data());
  benchmarks::Traffic traffic;
  Writer writer(benchmarks::counting(mpi_communicator(MPI_COMM_WORLD), traffic), path,
                {.patch = kPatch, .files = std::max(ranks / kRanksPerFile, 1), .sync = false});
  for (const char* name : {"new", "reused"}) {
    write_and_report(writer, step, name, traffic, rank, ranks);
    ++step.step;
  }
  if (rank == 0) check_bound(path);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    if (argc != 2) reject("give the path of a new dataset");
    run(argv[1]);
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
