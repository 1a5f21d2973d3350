#pragma once

#include <functional>

#include "benchmarks/experiments/results.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "wavepatch/write_options.hpp"

namespace wavepatch::cli::bench {

/// A step of float32 fields that is planned and not written.
struct DryRun {
  Index3 points{};
  int ranks = 1;
  int fields = 1;
  WriteOptions options{.patch = detail::kUsualPatch};
  std::function<Box(int rank)> box_of;
};

/// Plans the step for all ranks, and then does `runs` times what every step repeats of that, with
/// the writer's own code. Times are measured. Compressed sizes are those of a model.
Figures measure_plan(const DryRun& run, int runs);

}  // namespace wavepatch::cli::bench
