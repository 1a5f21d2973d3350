#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "wavepatch/support/sample.hpp"

// Sweeps over one component of consecutive rows.
namespace wavepatch::detail {

/// Adds the square of each value to `sums`; for the fill value, NaN. The writer's ranges and the
/// reader's filters both get magnitudes this way, so that they agree to the bit.
inline void add_squares(Type type, const std::byte* values, const std::optional<SampleBits>& fill,
                        std::span<double> sums) {
  with_type(type, [=]<class T>(T /*zero*/) {
    const std::byte* from = values;
    for (double& sum : sums) {
      const auto value = static_cast<double>(load<T>(from));
      sum += value * value;
      from += sizeof(T);
    }
    for (std::size_t i = 0; fill && i < sums.size(); ++i) {
      if (load<T>(values + i * sizeof(T)) == from_bits<T>(*fill)) sums[i] = NAN;
    }
  });
}

}  // namespace wavepatch::detail
