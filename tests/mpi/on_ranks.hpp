#pragma once

#include "tests/support/samples.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::testing {

/// A fixture whose directory all ranks share. Tests make the same collective calls on every rank,
/// so they use EXPECT and never ASSERT.
class OnRanks : public InScratch {
 protected:
  OnRanks() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    Ranks::with(mpi_communicator(MPI_COMM_WORLD), [&](const Ranks& all) { all.broadcast(path); });
  }
  ~OnRanks() override { MPI_Barrier(MPI_COMM_WORLD); }

  [[nodiscard]] Writer writer(WriteOptions options = {}) const {
    options.mode = Mode::overwrite;
    options.sync = false;
    return {MPI_COMM_WORLD, path, options};
  }

  /// This rank's part of `all` in a 3D decomposition; it can be empty.
  [[nodiscard]] Box brick(const Box& all) const {
    std::array<int, 3> dims{};
    MPI_Dims_create(ranks, 3, dims.data());
    Box box;
    for (int axis = 0, rest = rank; axis < 3; rest /= dims[axis++]) {
      box.lo[axis] = all.hi[axis] * (rest % dims[axis]) / dims[axis];
      box.hi[axis] = all.hi[axis] * (rest % dims[axis] + 1) / dims[axis];
    }
    return box;
  }

  /// Writes `value(index)` from bricks, and expects the bits that one process gets alone.
  template <class T, class Value>
  std::vector<T> write_bricks(const Index3& size, const Value& value, const FieldOptions& options,
                              const WriteOptions& storage = {}) {
    const Box mine = brick({{}, size});
    const std::vector<T> samples = sample<T>(mine, value);
    OutputStep step;
    step.add_grid({.points = size}).add_field<T>("f", options).add_box(mine, samples.data());
    writer(storage).write(step);
    std::vector<T> all = sample<T>({{}, size}, value);
    expect_as_if_alone(size, all, options, storage.patch);
    return all;
  }

  template <class T>
  void expect_as_if_alone(const Index3& size, const std::vector<T>& all,
                          const FieldOptions& options, const Index3& patch) {
    if (rank != ranks - 1) return;
    const fs::path alone = scratch_ / "alone.wvp";
    Writer(alone, {.mode = Mode::overwrite, .patch = patch, .sync = false})
        .write(whole_step(0, size, all, options));
    const Field expected = Dataset(alone).last_step().field();
    for (int level = 0; level <= expected.grid().max_level(); ++level) {
      EXPECT_TRUE(within(read_all<T>(level), expected.read<T>(expected.extent(), level), 0))
          << level;
    }
    EXPECT_EQ(open().info().range, expected.info().range);
    EXPECT_EQ(open().patch_ranges(kMagnitude), expected.patch_ranges(kMagnitude));
  }

  int rank = 0;
  int ranks = 1;
};

}  // namespace wavepatch::testing
