#pragma once

#include <string>
#include <vector>

#include "wavepatch/box.hpp"

namespace wavepatch::cli::bench {

/// The compressed bytes of each rank of a regular decomposition, x fastest.
struct SizeGrid {
  Index3 counts{};
  std::vector<double> bytes;

  /// Trilinear, between the centres of the ranks' boxes. A rank has about as many bytes as before,
  /// so the total grows with the ranks.
  [[nodiscard]] SizeGrid interpolated(const Index3& to) const;
};

/// From the JSON of `wavepatch bench sizes`.
SizeGrid read_size_grid(const std::string& path);

}  // namespace wavepatch::cli::bench
