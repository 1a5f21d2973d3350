#include "core/codec/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
Interval float_range(const SampleRows& rows, T fill, T above, T below) {
  const hn::ScalableTag<T> d;
  constexpr auto kWidth = static_cast<std::int64_t>(hn::MaxLanes(d));
  const auto infinity = hn::Set(d, std::numeric_limits<T>::infinity());
  auto lowest = infinity;
  auto highest = hn::Neg(infinity);
  Interval range;
  for (std::int64_t row = 0; row < rows.count; ++row) {
    const auto* samples = reinterpret_cast<const T*>(rows.first + row * rows.stride);
    std::int64_t i = 0;
    for (; i + kWidth <= rows.length; i += kWidth) {
      // The processor's own prefetching stops at the end of each page.
      __builtin_prefetch(reinterpret_cast<const std::byte*>(samples + i) + 4096);
      const auto value = hn::LoadU(d, samples + i);
      const auto inside = hn::And(value > hn::Set(d, above), value < hn::Set(d, below));
      const auto regular = hn::AndNot(value == hn::Set(d, fill), inside);
      lowest = hn::Min(lowest, hn::IfThenElse(regular, value, infinity));
      highest = hn::Max(highest, hn::IfThenElse(regular, value, hn::Neg(infinity)));
    }
    for (; i < rows.length; ++i) {
      const T value = load<T>(samples + i);
      if (value > above && value < below && value != fill) range.include({value, value});
    }
  }
  range.include({hn::GetLane(hn::MinOfLanes(d, lowest)), hn::GetLane(hn::MaxOfLanes(d, highest))});
  // Which zero is found first depends on the vector width; adding 0 makes it +0.
  return {range.min + 0.0, range.max + 0.0};
}

template <class T>
Interval integer_range(const T* samples, std::int64_t count, bool has_fill, T fill) {
  constexpr T kMin = std::numeric_limits<T>::min();
  constexpr T kMax = std::numeric_limits<T>::max();
  T lowest = kMax;
  T highest = kMin;
  if (has_fill) {
    for (std::int64_t i = 0; i < count; ++i) {
      lowest = std::min(lowest, samples[i] == fill ? kMax : samples[i]);
      highest = std::max(highest, samples[i] == fill ? kMin : samples[i]);
    }
  } else {
    for (std::int64_t i = 0; i < count; ++i) {
      lowest = std::min(lowest, samples[i]);
      highest = std::max(highest, samples[i]);
    }
  }
  if (lowest > highest) return {};
  Interval range{static_cast<double>(lowest), static_cast<double>(highest)};
  if (std::abs(range.min) >= 0x1p53) range.min = std::nextafter(range.min, -HUGE_VAL);
  if (std::abs(range.max) >= 0x1p53) range.max = std::nextafter(range.max, HUGE_VAL);
  return range;
}

Interval any_range(Type type, const SampleRows& rows, const std::optional<SampleBits>& fill,
                   const Interval& limits) {
  return with_type(type, [&]<class T>(T /*zero*/) {
    if constexpr (std::is_floating_point_v<T>) {
      return float_range(rows, from_bits<T>(gap_value(type, fill)), static_cast<T>(limits.min),
                         static_cast<T>(limits.max));
    } else {
      Interval range;
      for (std::int64_t row = 0; row < rows.count; ++row) {
        range.include(integer_range(reinterpret_cast<const T*>(rows.first + row * rows.stride),
                                    rows.length, fill.has_value(), from_bits<T>(fill.value_or(0))));
      }
      return range;
    }
  });
}

template <class T>
void misses(const T* HWY_RESTRICT original, const T* HWY_RESTRICT decoded, std::int64_t count,
            const Bound<T> bound, std::uint8_t* HWY_RESTRICT flags) {
  for (std::int64_t i = 0; i < count; ++i) {
    const int at_end = static_cast<int>(original[i] <= bound.lowest) |
                       static_cast<int>(original[i] >= bound.highest);
    flags[i] = static_cast<int>(!(std::abs(decoded[i] - original[i]) < bound.tolerance)) |
               (at_end & static_cast<int>(decoded[i] != original[i])) |
               static_cast<int>(original[i] == bound.fill) |
               static_cast<int>(decoded[i] == bound.fill);
  }
}

void any_misses(Type type, const void* original, const void* decoded, std::int64_t count,
                const void* bound, std::uint8_t* flags) {
  with_float(type, [&]<class T>(T /*zero*/) {
    misses<T>(static_cast<const T*>(original), static_cast<const T*>(decoded), count,
              *static_cast<const Bound<T>*>(bound), flags);
  });
}

template <class T>
void irregular(const T* HWY_RESTRICT samples, std::int64_t count, const Bound<T> bound,
               std::uint8_t* HWY_RESTRICT flags) {
  for (std::int64_t i = 0; i < count; ++i) {
    flags[i] = static_cast<int>(!(samples[i] >= bound.lowest)) |
               static_cast<int>(samples[i] > bound.highest) |
               static_cast<int>(samples[i] == bound.fill);
  }
}

void any_irregular(Type type, const void* samples, std::int64_t count, const void* bound,
                   std::uint8_t* flags) {
  with_float(type, [&]<class T>(T /*zero*/) {
    irregular<T>(static_cast<const T*>(samples), count, *static_cast<const Bound<T>*>(bound),
                 flags);
  });
}

}  // namespace wavepatch::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail {

HWY_EXPORT(any_range);
HWY_EXPORT(any_misses);
HWY_EXPORT(any_irregular);

Interval scan_range(Type type, const std::byte* samples, std::int64_t count,
                    const std::optional<SampleBits>& fill) {
  return scan_range_inside(type, {samples, count}, fill, {-HUGE_VAL, HUGE_VAL});
}

Interval scan_range_inside(Type type, const SampleRows& rows, const std::optional<SampleBits>& fill,
                           const Interval& limits) {
  return HWY_DYNAMIC_DISPATCH(any_range)(type, rows, fill, limits);
}

template <class T>
void flag_misses(const T* original, const T* decoded, std::int64_t count, const Bound<T>& bound,
                 std::uint8_t* flags) {
  const auto sweep = HWY_DYNAMIC_DISPATCH(any_misses);
  sweep(type_of<T>(), original, decoded, count, &bound, flags);
}

template <class T>
void flag_irregular(const T* samples, std::int64_t count, const Bound<T>& bound,
                    std::uint8_t* flags) {
  HWY_DYNAMIC_DISPATCH(any_irregular)(type_of<T>(), samples, count, &bound, flags);
}

template void flag_irregular(const float*, std::int64_t, const Bound<float>&, std::uint8_t*);
template void flag_irregular(const double*, std::int64_t, const Bound<double>&, std::uint8_t*);
template void flag_misses(const float*, const float*, std::int64_t, const Bound<float>&,
                          std::uint8_t*);
template void flag_misses(const double*, const double*, std::int64_t, const Bound<double>&,
                          std::uint8_t*);

}  // namespace wavepatch::detail
#endif
