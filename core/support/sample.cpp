#include "wavepatch/support/sample.hpp"

#include <cmath>
#include <utility>

namespace wavepatch {

std::size_t size_of(Type type) {
  return detail::with_type(type, [](auto zero) { return sizeof zero; });
}

namespace detail {
namespace {

template <class T, class From>
bool can_hold(From value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(static_cast<T>(value)) || !std::isfinite(static_cast<double>(value));
  } else if constexpr (std::is_integral_v<From>) {
    return std::in_range<T>(value);
  } else {
    return value == std::floor(value) &&
           value >= static_cast<double>(std::numeric_limits<T>::min()) &&
           value < std::ldexp(1.0, std::numeric_limits<T>::digits);
  }
}

}  // namespace

SampleBits to_sample(const Number& number, Type type) {
  return with_type(type, [&]<class T>(T /*zero*/) {
    return std::visit(
        [&](auto value) {
          if (!can_hold<T>(value)) reject(value, " is not a value of type ", type);
          return bits_of(static_cast<T>(value));
        },
        number);
  });
}

Number to_number(SampleBits bits, Type type) {
  return with_type(type, [&]<class T>(T /*zero*/) { return as_number(from_bits<T>(bits)); });
}

std::string to_text(const Number& number) {
  return std::visit([](auto value) { return concat(value); }, number);
}

SampleBits gap_value(Type type, const std::optional<SampleBits>& fill) {
  if (fill) return *fill;
  if (type == Type::float32) return 0x7fc00000;
  return type == Type::float64 ? 0x7ff8000000000000 : 0;
}

}  // namespace detail
}  // namespace wavepatch
