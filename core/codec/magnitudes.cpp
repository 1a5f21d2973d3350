#include "core/codec/magnitudes.hpp"

#include "core/codec/scan.hpp"

namespace wavepatch::detail {

Interval magnitude_range(Type type, std::span<const std::byte* const> components,
                         std::int64_t count, const std::optional<SampleBits>& fill,
                         std::span<const Interval> ranges, Buffer& scratch) {
  double largest = 0;
  for (const Interval& range : ranges) largest = std::max({largest, -range.min, range.max});
  // Scaling by a power of two keeps the squares from overflowing and changes no digit.
  const double scale = std::ldexp(1.0, largest > 0 ? -std::max(std::ilogb(largest), -1000) : 0);
  auto* squares = scratch.reserve<double>(count);
  std::fill_n(squares, count, 0.0);
  with_type(type, [&]<class T>(T /*zero*/) {
    const bool has_fill = fill.has_value();
    const T missing = from_bits<T>(fill.value_or(0));
    for (const std::byte* component : components) {
      const T* samples = reinterpret_cast<const T*>(component);
      for (std::int64_t i = 0; i < count; ++i) {
        const double value = static_cast<double>(samples[i]) * scale;
        squares[i] += has_fill && samples[i] == missing ? HUGE_VAL : value * value;
      }
    }
  });
  const Interval range = scan_range(Type::float64, scratch.data(), count, std::nullopt);
  if (range.empty()) return range;
  const auto root = [&](double square) {
    return std::min(std::sqrt(square) / scale, std::numeric_limits<double>::max());
  };
  return {root(range.min), root(range.max)};
}

}  // namespace wavepatch::detail
