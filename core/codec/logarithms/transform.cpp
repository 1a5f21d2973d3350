#include "core/codec/logarithms/transform.hpp"

#include <numbers>

#include "core/codec/bound.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/logarithms/transform.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Words = hn::RebindToUnsigned<Doubles>;
using Vector = hn::Vec<Doubles>;
constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(Doubles()));
/// The samples of one word of signs.
constexpr std::int64_t kGroup = 64;
/// Adding it leaves a whole number, in the lowest bits of the sum.
constexpr double kRounder = 0x1.8p52;

HWY_INLINE Vector all(double value) {
  return hn::Set(Doubles(), value);
}

/// With the lowest coefficient first, and without fused multiply-add.
template <std::size_t kTerms>
HWY_INLINE Vector polynomial(const std::array<double, kTerms>& coefficients, Vector x) {
  Vector sum = all(coefficients.back());
  HWY_UNROLL(16)
  for (std::size_t k = 2; k <= kTerms; ++k) sum = sum * x + all(coefficients[kTerms - k]);
  return sum;
}

/// Of a finite number above 0, by the series of the inverse hyperbolic tangent.
template <class T>
HWY_INLINE Vector log2_of(Vector x) {
  static constexpr auto kSeries = [] {
    std::array<double, sizeof(T) == 4 ? 5 : 10> series{};
    for (int k = 0; k < std::ssize(series); ++k) series[k] = 2 * std::numbers::log2e / (2 * k + 1);
    return series;
  }();
  constexpr auto kOne = std::bit_cast<std::uint64_t>(1.0);
  constexpr auto kRootOfHalf = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  const Words words;
  const auto is_subnormal = x < all(std::numeric_limits<double>::min());
  const auto bits = hn::BitCast(words, x * hn::IfThenElse(is_subnormal, all(0x1p54), all(1))) +
                    hn::Set(words, kOne - kRootOfHalf);
  const Vector exponent = hn::Or(hn::BitCast(Doubles(), hn::ShiftRight<52>(bits)), all(0x1p52)) -
                          hn::IfThenElse(is_subnormal, all(0x1p52 + 1023 + 54), all(0x1p52 + 1023));
  const Vector near_one = hn::BitCast(
      Doubles(), hn::ShiftRight<12>(hn::ShiftLeft<12>(bits)) + hn::Set(words, kRootOfHalf));
  const Vector ratio = (near_one - all(1)) / (near_one + all(1));
  return exponent + ratio * polynomial(kSeries, ratio * ratio);
}

HWY_INLINE Vector rounded(Vector x) {
  return x + all(kRounder) - all(kRounder);
}

HWY_INLINE Vector two_to_the_whole(Vector n) {
  return hn::BitCast(Doubles(), hn::ShiftLeft<52>(hn::BitCast(Words(), n + all(kRounder + 1023))));
}

/// As the format defines it.
template <class T>
HWY_INLINE Vector two_to_the(Vector y) {
  static constexpr auto kSeries = [] {
    std::array<double, sizeof(T) == 4 ? 8 : 14> series{};
    double factorial = 1;
    for (int k = 0; k < std::ssize(series); factorial *= ++k) series[k] = 1 / factorial;
    return series;
  }();
  y = hn::IfThenElse(y > all(-1100), y, all(-1100));
  y = hn::IfThenElse(y < all(1100), y, all(1100));
  const Vector whole = rounded(y);
  // In two factors, since one could not be subnormal.
  const Vector half = rounded(whole * all(0.5));
  return polynomial(kSeries, (y - whole) * all(std::numbers::ln2)) * two_to_the_whole(half) *
         two_to_the_whole(whole - half);
}

template <class T>
HWY_INLINE Vector load_widened(const T* samples) {
  const auto loaded = hn::LoadU(hn::Rebind<T, Doubles>(), samples);
  if constexpr (sizeof(T) == 4) {
    return hn::PromoteTo(Doubles(), loaded);
  } else {
    return loaded;
  }
}

/// `missing` goes where the logarithm is plus infinity, with all its bits.
template <class T>
HWY_INLINE void store_narrowed(Vector values, Vector logarithms, T missing, T* samples) {
  const hn::Rebind<T, Doubles> narrow;
  if constexpr (sizeof(T) == 4) {
    const Vector marks = hn::IfThenElseZero(logarithms == all(HUGE_VAL), all(1));
    hn::StoreU(hn::IfThenElse(hn::DemoteTo(narrow, marks) == hn::Zero(narrow),
                              hn::DemoteTo(narrow, values), hn::Set(narrow, missing)),
               narrow, samples);
  } else {
    hn::StoreU(hn::IfThenElse(logarithms == all(HUGE_VAL), all(missing), values), narrow, samples);
  }
}

HWY_INLINE auto bit_of_each_lane() {
  return hn::Set(Words(), 1) << hn::Iota(Words(), 0);
}

template <class T>
std::uint64_t forward_group(const Interval& range, T fill, double tolerance, const T* samples,
                            double* logarithms) {
  const Words words;
  auto signs = hn::Zero(words);
  auto bit = bit_of_each_lane();
  for (std::int64_t i = 0; i < kGroup; i += kLanes, bit = hn::ShiftLeft<kLanes>(bit)) {
    const Vector x = load_widened(samples + i);
    const auto is_regular =
        hn::AndNot(x == all(fill), hn::And(x >= all(range.min), x <= all(range.max)));
    const Vector shift = hn::CopySign(all(tolerance), x);
    Vector y = log2_of<T>(hn::Abs(x));
    y = hn::IfThenElse(x == all(range.max), y + shift,
                       hn::IfThenElse(x == all(range.min), y - shift, y));
    y = hn::IfThenElse(x == all(0), all(-HUGE_VAL), y);
    hn::StoreU(hn::IfThenElse(is_regular, y, all(HUGE_VAL)), Doubles(), logarithms + i);
    const auto is_negative = hn::And(is_regular, hn::CopySign(all(1), x) < all(0));
    signs = hn::Or(signs, hn::IfThenElseZero(hn::RebindMask(words, is_negative), bit));
  }
  return hn::GetLane(hn::SumOfLanes(words, signs));
}

template <class T>
void inverse_group(const Interval& range, T missing, const double* logarithms, std::uint64_t signs,
                   T* samples) {
  const Words words;
  auto bit = bit_of_each_lane();
  for (std::int64_t i = 0; i < kGroup; i += kLanes, bit = hn::ShiftLeft<kLanes>(bit)) {
    const Vector y = hn::LoadU(Doubles(), logarithms + i);
    const auto is_negative = hn::RebindMask(Doubles(), hn::TestBit(hn::Set(words, signs), bit));
    // Zeros are many, and a product that underflows is slow on some processors.
    const auto is_zero = y == all(-HUGE_VAL);
    const Vector magnitude =
        hn::IfThenZeroElse(is_zero, two_to_the<T>(hn::IfThenZeroElse(is_zero, y)));
    Vector x = hn::IfThenElse(is_negative, hn::Neg(magnitude), magnitude);
    x = hn::IfThenElse(x < all(range.min), all(range.min), x);
    x = hn::IfThenElse(x > all(range.max), all(range.max), x);
    store_narrowed(x, y, missing, samples + i);
  }
}

// Each group goes through arrays of its own, so the caller's need neither slack nor alignment.

void take_logarithms(const LogTransform& transform, const std::byte* samples, std::int64_t count,
                     double tolerance, double* logarithms, std::uint64_t* signs) {
  with_float(transform.type, [&]<class T>(T /*zero*/) {
    const T fill = from_bits<T>(gap_value(transform.type, transform.fill));
    std::array<T, kGroup> in{};
    std::array<double, kGroup> out{};
    for (std::int64_t first = 0; first < count; first += kGroup) {
      const std::int64_t size = std::min(kGroup, count - first);
      std::fill(in.begin() + size, in.end(), T{0});
      std::memcpy(in.data(), samples + first * sizeof(T), size * sizeof(T));
      *signs++ = forward_group(transform.range, fill, tolerance, in.data(), out.data());
      std::memcpy(logarithms + first, out.data(), size * sizeof(double));
    }
  });
}

void take_powers(const LogTransform& transform, const double* logarithms,
                 const std::uint64_t* signs, std::int64_t count, std::byte* samples) {
  with_float(transform.type, [&]<class T>(T /*zero*/) {
    const T missing = from_bits<T>(gap_value(transform.type, transform.fill));
    std::array<double, kGroup> in{};
    std::array<T, kGroup> out{};
    for (std::int64_t first = 0; first < count; first += kGroup) {
      const std::int64_t size = std::min(kGroup, count - first);
      std::memcpy(in.data(), logarithms + first, size * sizeof(double));
      inverse_group(transform.range, missing, in.data(), *signs++, out.data());
      std::memcpy(samples + first * sizeof(T), out.data(), size * sizeof(T));
    }
  });
}

template <class T>
void misses(const T* HWY_RESTRICT original, const T* HWY_RESTRICT decoded, std::int64_t count,
            const std::array<T, 3> limits, double fraction, std::uint8_t* HWY_RESTRICT flags) {
  using Word = hwy::MakeUnsigned<T>;
  const auto [lowest, highest, fill] = limits;
  for (std::int64_t i = 0; i < count; ++i) {
    const double value = original[i];
    // Strictly below: rounding is monotonic, so the exact error then is too.
    const int is_near = static_cast<int>(std::abs(decoded[i] - value) < fraction * std::abs(value));
    const int may_differ =
        static_cast<int>(original[i] > lowest) & static_cast<int>(original[i] < highest) &
        static_cast<int>(original[i] != fill) & static_cast<int>(decoded[i] != fill);
    flags[i] =
        static_cast<int>(std::bit_cast<Word>(original[i]) != std::bit_cast<Word>(decoded[i])) &
        (1 - (is_near & may_differ));
  }
}

void flag_log_misses(const LogTransform& transform, const std::byte* original,
                     const std::byte* decoded, std::int64_t count, double fraction,
                     std::uint8_t* flags) {
  with_float(transform.type, [&]<class T>(T /*zero*/) {
    misses<T>(reinterpret_cast<const T*>(original), reinterpret_cast<const T*>(decoded), count,
              {static_cast<T>(transform.range.min), static_cast<T>(transform.range.max),
               from_bits<T>(gap_value(transform.type, transform.fill))},
              fraction, flags);
  });
}

double scalar_log2(double x) {
  return hn::GetLane(log2_of<double>(all(x)));
}

}  // namespace wavepatch::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail {

HWY_EXPORT(take_logarithms);
HWY_EXPORT(take_powers);
HWY_EXPORT(flag_log_misses);
HWY_EXPORT(scalar_log2);

namespace {

/// The bound also holds for a user who rounds it to float32.
double with_margin(double pointwise) {
  return pointwise * (1 - 0x1p-22);
}

}  // namespace

double LogTransform::tolerance_for(double pointwise) const {
  // Of the result to its type, or of a logarithm near 1,000.
  const double rounding = type == Type::float32 ? 0x1p-23 : 0x1p-41;
  return HWY_DYNAMIC_DISPATCH(scalar_log2)(1 + with_margin(pointwise)) - rounding;
}

void LogTransform::forward(const std::byte* samples, std::int64_t count, double tolerance,
                           double* logarithms, std::uint64_t* signs) const {
  // A little more, for the error of the logarithm itself.
  const double shift = tolerance * (1 + 0x1p-10);
  HWY_DYNAMIC_DISPATCH(take_logarithms)(*this, samples, count, shift, logarithms, signs);
}

void LogTransform::inverse(const double* logarithms, const std::uint64_t* signs, std::int64_t count,
                           std::byte* samples) const {
  HWY_DYNAMIC_DISPATCH(take_powers)(*this, logarithms, signs, count, samples);
}

void LogTransform::flag_misses(const std::byte* original, const std::byte* decoded,
                               std::int64_t count, double pointwise, std::uint8_t* flags) const {
  HWY_DYNAMIC_DISPATCH(flag_log_misses)
  (*this, original, decoded, count, with_margin(pointwise), flags);
}

}  // namespace wavepatch::detail
#endif
