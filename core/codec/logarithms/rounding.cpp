#include "core/codec/logarithms/rounding.hpp"

#include <cmath>
#include <cstring>

namespace wavepatch::detail {

std::optional<RoundedLogarithms> RoundedLogarithms::of(const LogTransform& transform,
                                                       double pointwise, std::byte* values,
                                                       std::size_t count) {
  constexpr double kRounder = 0x1.8p52;
  // Logarithms reach 2^11, and the multiples have to stay far below 2^52.
  constexpr double kLeastTolerance = 0x1p-40;
  const double tolerance = transform.tolerance_for(pointwise);
  if (tolerance < kLeastTolerance) return std::nullopt;
  const auto length = static_cast<std::int64_t>(count);
  RoundedLogarithms rounded{transform, 2 * tolerance, std::vector<std::int64_t>(count),
                            std::vector<std::uint64_t>(sign_words(length))};
  std::vector<double> logarithms(count);
  transform.forward(values, length, tolerance, logarithms.data(), rounded.signs.data());
  const double inverse = 1 / rounded.step;
  std::ranges::transform(logarithms, rounded.multiples.begin(), [&](double logarithm) {
    return std::isinf(logarithm)
               ? kZero
               : static_cast<std::int64_t>(logarithm * inverse + kRounder - kRounder);
  });

  const std::size_t width = size_of(transform.type);
  std::vector<std::byte> decoded(count * width);
  rounded.decode(decoded.data());
  std::vector<std::uint8_t> misses(count);
  transform.flag_misses(values, decoded.data(), length, pointwise, misses.data());
  for (std::uint32_t i = 0; i < count; ++i) {
    if (misses[i] == 0) continue;
    rounded.exceptions.push_back(i);
    rounded.multiples[i] = kZero;
    std::memcpy(&decoded[i * width], values + i * width, width);
  }
  std::ranges::copy(decoded, values);
  return rounded;
}

void RoundedLogarithms::decode(std::byte* values) const {
  std::vector<double> logarithms(multiples.size());
  std::ranges::transform(multiples, logarithms.begin(), [&](std::int64_t multiple) {
    return multiple == kZero ? -HUGE_VAL : static_cast<double>(multiple) * step;
  });
  transform.inverse(logarithms.data(), signs.data(), std::ssize(multiples), values);
}

}  // namespace wavepatch::detail
