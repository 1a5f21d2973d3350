#pragma once

#include <cmath>

#include "wavepatch/types.hpp"

namespace wavepatch::detail {

/// A typed 0.1 means the 0.1 that the field holds, as it does in NumPy.
inline double as_stored(double value, Type type) {
  const bool rounds = type == Type::float32 && std::abs(value) <= std::numeric_limits<float>::max();
  return rounds ? static_cast<float>(value) : value;
}

}  // namespace wavepatch::detail
