#pragma once

#include <array>
#include <span>

#include "core/codec/bands/parts.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail::bands {

/// How much each correction adds to a part's linear prediction, in sixteenths. The first makes it
/// cubic, and the second quintic. The last two add the mean detail of the neighbours along each of
/// the other axes.
using Weights = std::array<std::int8_t, 4>;
constexpr Weights kDefaultWeights{16, 0, 11, 11};
constexpr Weights kLeastWeights{-32, -16, -31, -31};
constexpr Weights kMostWeights{31, 47, 31, 31};

/// The weights of all parts of a level.
class LevelWeights {
 public:
  LevelWeights() { by_number_.fill(kDefaultWeights); }

  Weights& operator[](const Part& part) { return by_number_[part.number()]; }
  const Weights& operator[](const Part& part) const { return by_number_[part.number()]; }

  void put(Bytes& out, std::span<const Part> parts) const;
  void get(ByteReader& in, std::span<const Part> parts);

 private:
  std::array<Weights, kPartNumbers> by_number_{};
};

/// A new sample lies between b and c in z, a, b, c, d, e. These weigh the differences of z, a, c, d
/// and e from b, in units of 2^-15.
using Taps = std::array<std::int32_t, kTapsBefore + kTapsAfter>;
constexpr std::array<int, kTapsBefore + kTapsAfter> kTapPlaces{-2, -1, 1, 2, 3};

/// For a b that has these many samples before and after it. The weights are the first two.
constexpr Taps taps_for(std::int64_t before, std::int64_t after, int cubic, int quintic) {
  // Beyond the last sample, a full linear trend would pass on more noise than it removes error.
  if (after <= 0) return {0, before > 0 ? -768 * cubic : 0, 0, 0, 0};
  if (before == 0 && after == 1) return {0, 0, 16384, 0, 0};
  if (before == 0) return {0, 0, 16384 + 512 * cubic, -256 * cubic, 0};
  if (after == 1) return {0, -256 * cubic, 16384 - 256 * cubic, 0, 0};
  if (before < kTapsBefore || after < kTapsAfter) quintic = 0;
  const int near = -128 * cubic - 72 * quintic;
  return {24 * quintic, near, 16384 + 128 * cubic + 48 * quintic, near, 24 * quintic};
}

}  // namespace wavepatch::detail::bands
