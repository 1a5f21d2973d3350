#pragma once

#include <cstdint>

#include "core/codec/passes.hpp"

namespace wavepatch::detail {

/// Residuals that can pass the entropy coder's limit are split: high * kSplit + low.
constexpr double kResidualSplit = 0x1p23;
constexpr double kQuickResidualLimit = 0x1p22;

/// One pass of the interpolating wavelet. Every array lies in a Buffer.
template <class T>
struct InterpPass {
  Pass pass;
  bool cubic;
  T step;
  T lowest;
  T highest;
  const T* coarse;
  T* fine;  ///< An encoder that has no use for it leaves it null.
  std::int32_t* residuals = nullptr;
  std::int32_t* high_residuals = nullptr;  ///< Null unless they are split.

  // For encoding only.
  const T* original = nullptr;
  T tolerance = 0;
  T fill = 0;
  /// Samples this near to `lowest` or `highest` are decoded to it.
  T end_reach = 0;
  /// Leaves out the care for irregular samples and for residuals past kQuickResidualLimit. The
  /// results count only if nothing is missed.
  bool quick = false;
};

/// Quantises `original` into `residuals` and decodes them into `fine`. True if a sample of `fine`
/// cannot stand for its original.
bool encode_pass(const InterpPass<float>& job);
bool encode_pass(const InterpPass<double>& job);

void decode_pass(const InterpPass<float>& job);
void decode_pass(const InterpPass<double>& job);

}  // namespace wavepatch::detail
