#pragma once

#include <bit>
#include <cstdint>

namespace wavepatch::detail {

/// Within 0.09 of log2(value). The C library's logarithm differs between machines, and so would
/// the values that are written.
inline double rough_log2(double value) {
  return static_cast<double>(std::bit_cast<std::int64_t>(value)) * 0x1p-52 - 1023;
}

}  // namespace wavepatch::detail
