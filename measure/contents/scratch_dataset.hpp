#pragma once

#include "wavepatch/reader.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::measure {

/// A dataset in the system's temporary folder, which goes with this object.
class ScratchDataset {
 public:
  explicit ScratchDataset(int threads);
  ~ScratchDataset();
  ScratchDataset(const ScratchDataset&) = delete;
  ScratchDataset& operator=(const ScratchDataset&) = delete;

  /// Gives the step the next number, and opens it once it is written.
  Step store(OutputStep step);

 private:
  std::filesystem::path folder_;
  int threads_;
  std::optional<Writer> writer_;
};

}  // namespace wavepatch::measure
