#pragma once

#include <optional>
#include <span>

#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {

/// Of the lengths of `count` vectors, without those that have NaN, an infinity or the fill value.
/// Each component is packed, and has the range at its place in `ranges`.
Interval magnitude_range(Type type, std::span<const std::byte* const> components,
                         std::int64_t count, const std::optional<SampleBits>& fill,
                         std::span<const Interval> ranges, Buffer& scratch);

}  // namespace wavepatch::detail
