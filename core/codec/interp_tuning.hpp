#pragma once

#include "core/codec/bound.hpp"

namespace wavepatch::detail {

/// The bit of MethodHeader::predictors that asks for cubic instead of linear prediction.
inline std::uint8_t cubic_flag(int axis, int level) {
  return 1 << (axis + (level > 0 ? 3 : 0));
}
constexpr std::uint8_t kSplitResiduals = 1 << 6;

/// A prediction can be off by twice the range, and coarse levels halve the step.
inline double largest_residual(const MethodHeader& header) {
  return (header.highest - header.lowest) / header.step * 4;
}

/// Coarse samples this near to an end of the range are decoded to it. A flat area at that end then
/// predicts its own samples exactly, even if rounding has left noise in it.
template <class T>
T end_reach(const Bound<T>& bound) {
  return bound.highest - bound.lowest > 2 * bound.tolerance ? bound.tolerance / 8 : 0;
}

/// The value that the first sample decodes to, and from which all others are predicted.
template <class T>
T choose_root(T first, const Bound<T>& bound) {
  // An undeclared fill value such as 1e30 would put every other sample out of reach.
  const bool usable =
      bound.is_regular(first) && std::abs(first) * Bound<T>::kEpsilon < bound.tolerance;
  const T root = usable ? first : clamped(T{0}, bound.lowest, bound.highest);
  if (root <= bound.lowest + end_reach(bound)) return bound.lowest;
  if (root >= bound.highest - end_reach(bound)) return bound.highest;
  // Flat areas decode to the root. If that were the fill value, each sample would be an exception.
  const T clearance = bound.tolerance / 64;
  return std::abs(root - bound.fill) < clearance
             ? clamped(bound.fill + clearance, bound.lowest, bound.highest)
             : root;
}

/// For each axis, about twice the bits that a sample of level 0 takes if it is predicted along that
/// axis, from a few hundred samples. It is infinite for an axis that is too short to judge.
template <class T>
std::array<double, 3> axis_costs(const T* samples, const Index3& size, const Bound<T>& bound);

/// Chooses the order of the axes and their predictors from a few hundred samples.
template <class T>
MethodHeader tune_interp(const T* samples, const Index3& size, const Bound<T>& bound);

}  // namespace wavepatch::detail
