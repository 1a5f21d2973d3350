#include "reader/particles/conditions.hpp"

#include <cmath>
#include <utility>

#include "core/format/limits.hpp"
#include "core/geometry/query_ends.hpp"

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

Condition condition_of(const StoredParticles& set, const ValueFilter& filter) {
  const int field = set.field_number(filter.field);
  const int components = set.info().fields[field].components;
  if (filter.component != kMagnitude && (filter.component < 0 || filter.component >= components)) {
    reject(describe_field({}, filter.field), " has ", components, " components, and none numbered ",
           filter.component);
  }
  if (!(as_double(filter.min) <= as_double(filter.max))) {
    reject("the filter on ", quote(filter.field), " goes from ", to_text(filter.min), " to ",
           to_text(filter.max), ", which is no interval");
  }
  if (filter.component == kMagnitude) return {field, components, filter.min, filter.max};
  const Type type = set.info().fields[field].type;
  if (!is_float(type)) return {field, filter.component, filter.min, filter.max};
  return {field, filter.component, as_stored(as_double(filter.min), type),
          as_stored(as_double(filter.max), type)};
}

}  // namespace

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

std::vector<Condition> conditions_of(const StoredParticles& set, const ParticleQuery& query) {
  if (query.range.first < 0 || query.range.end < query.range.first) {
    reject("the particles from ", query.range.first, " to ", query.range.end, " are no range");
  }
  if (query.part < 0 || query.part >= query.parts) {
    reject("there is no part ", query.part, " of ", query.parts, "; parts count from 0");
  }
  std::vector<Condition> conditions;
  const std::vector<FieldInfo>& fields = set.info().fields;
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
  for (const ValueFilter& filter : query.filters) conditions.push_back(condition_of(set, filter));
  return conditions;
}

}  // namespace wavepatch::detail
