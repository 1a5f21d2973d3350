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

/// Does what one rank does to plan the step, and then what every step repeats of that, with the
/// writer's own code. Times and memory are measured. Compressed sizes are those of a model.
Figures measure_plan(const DryRun& run);
/// The loads and the messages of all ranks.
Figures count_loads(const DryRun& run);

}  // namespace wavepatch::cli::bench
