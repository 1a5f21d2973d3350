#pragma once

#include "wavepatch/support/ranks.hpp"
#include "wavepatch/write_options.hpp"

namespace wavepatch::detail {

/// What a rank has of the patch at one place of the curve.
struct PlacedSize {
  std::int64_t place;
  std::uint64_t bytes;
};

/// Collective. Cuts a curve of so many `patches` into files: file f has the places from cuts[f] to
/// cuts[f + 1]. A short curve is cut as evenly as can be. Of a long one, no rank hears all sizes,
/// and a file exceeds the mean by less than a patch.
std::vector<std::int64_t> cut_curve(const Ranks& ranks, std::vector<PlacedSize> own,
                                    std::int64_t patches, const WriteOptions& options);

}  // namespace wavepatch::detail
