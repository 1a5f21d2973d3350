#include "wavepatch/support/packing.hpp"

#include <algorithm>
#include <cmath>

#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::array kFactors{"scale_factor", "add_offset"};

/// Nothing for an attribute that is absent, or not one finite number.
std::optional<double> single_number(const Attributes& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return std::nullopt;
  const std::vector<double> numbers = numbers_of(found->second);
  if (numbers.size() != 1 || !std::isfinite(numbers[0])) return std::nullopt;
  return numbers[0];
}

bool has_type(const Attribute& attribute, Type type) {
  const auto* numbers = std::get_if<Numbers>(&attribute);
  return numbers != nullptr && numbers->type == type;
}

/// As CF says, it is that of the factors, unless it could not tell all stored numbers apart.
Type unpacked_type(const FieldInfo& field) {
  const bool are_narrow = std::ranges::all_of(kFactors, [&](const char* name) {
    return !field.attributes.contains(name) || has_type(field.attributes.at(name), Type::float32);
  });
  const bool fits = size_of(field.type) <= 2 || field.type == Type::float32;
  return are_narrow && fits ? Type::float32 : Type::float64;
}

Interval between(double first, double second) {
  return {std::min(first, second), std::max(first, second)};
}

}  // namespace

std::optional<Packing> Packing::of(const FieldInfo& field) {
  // Elsewhere than in NetCDF, a float's scale_factor may well be that of an expanding universe.
  if (is_float(field.type) && field.labels == Labels()) return std::nullopt;
  Packing packing;
  packing.scale_ = single_number(field.attributes, kFactors[0]).value_or(1);
  packing.offset_ = single_number(field.attributes, kFactors[1]).value_or(0);
  if (field.meaning != Meaning::number || (packing.scale_ == 1 && packing.offset_ == 0))
    return std::nullopt;
  packing.stored_ = field.type;
  if (field.attributes.contains("missing_value"))
    packing.missing_ = numbers_of(field.attributes.at("missing_value"));
  if (field.fill)
    packing.missing_.push_back(std::visit([](auto held) { return double(held); }, *field.fill));

  FieldInfo& unpacked = packing.unpacked_ = field;
  unpacked.type = unpacked_type(field);
  if (field.fill) unpacked.fill = NAN;
  for (double& tolerance : unpacked.tolerance) tolerance *= std::abs(packing.scale_);
  unpacked.pointwise_tolerance = 0;
  for (Interval& range : unpacked.range) {
    if (!range.empty()) range = between(packing.value_of(range.min), packing.value_of(range.max));
  }
  for (const char* name : {"scale_factor", "add_offset", "missing_value", "_Unsigned"})
    unpacked.attributes.erase(name);
  // Limits in the stored type count stored numbers. Others count values already.
  for (const char* name : {"valid_range", "valid_min", "valid_max"}) {
    const auto limit = unpacked.attributes.find(name);
    if (limit == unpacked.attributes.end() || !has_type(limit->second, field.type)) continue;
    auto& numbers = std::get<Numbers>(limit->second);
    std::ranges::transform(numbers_of(limit->second), numbers.values.begin(),
                           [&](double stored) { return packing.value_of(stored); });
    numbers.type = unpacked.type;
    if (packing.scale_ < 0) std::ranges::reverse(numbers.values);
  }
  if (packing.scale_ < 0) {
    auto lowest = unpacked.attributes.extract("valid_min");
    auto highest = unpacked.attributes.extract("valid_max");
    if (lowest) unpacked.attributes["valid_max"] = lowest.mapped();
    if (highest) unpacked.attributes["valid_min"] = highest.mapped();
  }
  return packing;
}

double Packing::value_of(double stored) const {
  if (unpacked_.type == Type::float64) return stored * scale_ + offset_;
  return static_cast<float>(stored) * static_cast<float>(scale_) + static_cast<float>(offset_);
}

Interval Packing::stored_within(const Interval& values) const {
  if (values.empty()) return values;
  if (scale_ == 0) return {-HUGE_VAL, HUGE_VAL};
  const double rounding = 1e-6 * (std::abs(offset_) + std::abs(scale_));
  return between((values.min - 1e-6 * std::abs(values.min) - rounding - offset_) / scale_,
                 (values.max + 1e-6 * std::abs(values.max) + rounding - offset_) / scale_);
}

void Packing::unpack(const void* stored, std::int64_t count, void* values) const {
  const auto unpack_to = [&]<class Value>(Value* out) {
    with_type(stored_, [&]<class T>(T /*zero*/) {
      for (std::int64_t i = 0; i < count; ++i) {
        const auto number = static_cast<double>(load<T>(static_cast<const T*>(stored) + i));
        const bool is_missing = std::ranges::find(missing_, number) != missing_.end();
        out[i] = static_cast<Value>(is_missing ? NAN : value_of(number));
      }
    });
  };
  unpacked_.type == Type::float32 ? unpack_to(static_cast<float*>(values))
                                  : unpack_to(static_cast<double*>(values));
}

}  // namespace wavepatch::detail
