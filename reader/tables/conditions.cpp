#include "reader/tables/conditions.hpp"

#include <cmath>
#include <utility>

#include "core/geometry/query_ends.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

double as_double(const Number& number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

/// The integer of type T at or just inside an end of an interval. None if all lie outside it.
template <class T>
std::optional<T> inner_integer(const Number& end, bool is_lower) {
  constexpr T kMin = std::numeric_limits<T>::min();
  constexpr T kMax = std::numeric_limits<T>::max();
  return std::visit(
      [&]<class N>(N value) -> std::optional<T> {
        bool below = false;
        bool above = false;
        if constexpr (std::is_integral_v<N>) {
          below = std::cmp_less(value, kMin);
          above = std::cmp_greater(value, kMax);
        } else {
          value = is_lower ? std::ceil(value) : std::floor(value);
          below = value < kMin;
          above = value >= std::ldexp(1.0, std::numeric_limits<T>::digits);
        }
        if (is_lower ? above : below) return std::nullopt;
        return below ? kMin : above ? kMax : static_cast<T>(value);
      },
      end);
}

template <class T, class End>
void keep_between(End lowest, End highest, const std::byte* values, std::span<std::uint8_t> flags) {
  for (std::uint8_t& flag : flags) {
    const T value = load<T>(values);
    flag &= (value >= lowest ? 1 : 0) & (value <= highest ? 1 : 0);
    values += sizeof(T);
  }
}

/// Magnitudes are roots of sums of squares, so all that lie above this may come out as infinity.
constexpr double kLargestMagnitude = 1e154;

void check_magnitude_is_decidable(const FieldInfo& field, const ValueFilter& filter) {
  double largest = 0;
  for (const Interval& range : field.range) {
    if (!range.empty()) largest = std::hypot(largest, std::max(-range.min, range.max));
  }
  for (const double end : {as_double(filter.min), as_double(filter.max)}) {
    if (std::isfinite(end) && std::min(end, largest) > kLargestMagnitude) {
      fail(ErrorKind::unsupported, "magnitudes above ", kLargestMagnitude,
           " cannot be told apart, and ", describe_field({}, field.name),
           " has such values; leave that end of the filter open, or filter its components");
    }
  }
}

}  // namespace

Condition condition_of(const FieldInfo& field, int number, const ValueFilter& filter) {
  if (!filter.component && field.components > 1) {
    reject(describe_field({}, field.name), " has ", field.components,
           " components, so its filter must name one, or the magnitude");
  }
  const int component = filter.component.value_or(0);
  if (component != kMagnitude && (component < 0 || component >= field.components)) {
    reject(describe_field({}, field.name), " has ", field.components,
           " components, and none numbered ", component);
  }
  if (!(as_double(filter.min) <= as_double(filter.max))) {
    reject("the filter on ", quote(filter.field), " goes from ", to_text(filter.min), " to ",
           to_text(filter.max), ", which is no interval");
  }
  if (component == kMagnitude) {
    check_magnitude_is_decidable(field, filter);
    return {number, field.components, filter.min, filter.max};
  }
  if (!is_float(field.type)) return {number, component, filter.min, filter.max};
  return {number, component, as_stored(as_double(filter.min), field.type),
          as_stored(as_double(filter.max), field.type)};
}

Interval Condition::rounded() const {
  return {as_double(min), as_double(max)};
}

void Condition::apply(Type type, const std::optional<SampleBits>& fill, const std::byte* values,
                      std::span<std::uint8_t> flags) const {
  with_type(type, [&]<class T>(T /*zero*/) {
    const auto keep = [&](auto lowest, auto highest) {
      keep_between<T>(lowest, highest, values, flags);
    };
    if constexpr (std::is_floating_point_v<T>) {
      keep(as_double(min), as_double(max));
    } else {
      const std::optional<T> lowest = inner_integer<T>(min, true);
      const std::optional<T> highest = inner_integer<T>(max, false);
      lowest&& highest ? keep(*lowest, *highest) : keep(T{1}, T{0});
    }
    for (std::size_t i = 0; fill && i < flags.size(); ++i) {
      if (load<T>(values + i * sizeof(T)) == from_bits<T>(*fill)) flags[i] = 0;
    }
  });
}

std::vector<Condition> conditions_of(const StoredTable& table, const TableQuery& query) {
  if (query.range.first < 0 || query.range.end < query.range.first) {
    reject("the ", table.table().nouns.row, "s from ", query.range.first, " to ", query.range.end,
           " are no range");
  }
  if (query.part < 0 || query.part >= query.parts) {
    reject("there is no part ", query.part, " of ", query.parts, "; parts count from 0");
  }
  std::vector<Condition> conditions;
  const std::vector<FieldInfo>& fields = table.info().fields;
  for (int axis = 0; !fields.empty() && axis < fields[0].components; ++axis) {
    const double lo = query.bounds.lo[axis];
    const double hi = query.bounds.hi[axis];
    if (!(lo <= hi)) {
      reject("the bounds along ", "xyz"[axis], " go from ", lo, " to ", hi,
             ", which is no interval");
    }
    const Interval& all = fields[0].range[axis];
    if (lo <= all.min && all.max < hi) continue;
    conditions.push_back({0, axis, lo, std::nextafter(hi, -Bounds::kFar)});
  }
  for (const ValueFilter& filter : query.filters) {
    const int number = table.field_number(filter.field);
    conditions.push_back(condition_of(fields[number], number, filter));
  }
  return conditions;
}

}  // namespace wavepatch::detail
