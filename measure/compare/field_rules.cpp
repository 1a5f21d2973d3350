#include "measure/compare/field_rules.hpp"

namespace wavepatch::measure {
namespace {

std::vector<double> numbers_named(const FieldInfo& field, const char* attribute) {
  const auto found = field.attributes.find(attribute);
  return found == field.attributes.end() ? std::vector<double>() : numbers_of(found->second);
}

Interval valid_range_of(const FieldInfo& field) {
  Interval valid = kAllNumbers;
  if (const auto range = numbers_named(field, "valid_range"); range.size() == 2)
    valid = {range[0], range[1]};
  if (const auto lowest = numbers_named(field, "valid_min"); lowest.size() == 1)
    valid.min = lowest[0];
  if (const auto highest = numbers_named(field, "valid_max"); highest.size() == 1)
    valid.max = highest[0];
  for (double* limit : {&valid.min, &valid.max}) {
    if (field.type == Type::float32 && std::abs(*limit) <= std::numeric_limits<float>::max())
      *limit = static_cast<float>(*limit);
  }
  return valid.empty() ? kAllNumbers : valid;
}

/// Programs unpack in different types. Nothing is allowed where the numbers themselves are there
/// to compare, or where both sides may have come from one program.
Rounding rounding_of_unpacking(const Both<const Samples*>& fields,
                               const Both<const Input*>& inputs) {
  const Both<Type> types{fields[0]->info().type, fields[1]->info().type};
  const double places = 2 * (std::ranges::count(types, Type::float32) > 0
                                 ? double{std::numeric_limits<float>::epsilon()}
                                 : std::numeric_limits<double>::epsilon());
  if (fields[0]->is_packed() != fields[1]->is_packed()) {
    const std::vector<double> offset =
        numbers_named(fields[fields[0]->is_packed() ? 0 : 1]->stored(), "add_offset");
    return {places, places, offset.size() == 1 && std::isfinite(offset[0]) ? offset[0] : 0};
  }
  for (int side = 0; side < 2 && !fields[0]->is_packed() && types[0] != types[1]; ++side) {
    const auto found = inputs[side]->unpacked.find(fields[side]->name());
    if (found != inputs[side]->unpacked.end()) return {places, places, found->second};
  }
  return {};
}

}  // namespace

Rules rules_for(const Both<const Samples*>& fields, const Both<const Input*>& inputs) {
  Rules rules{rounding_of_unpacking(fields, inputs)};
  Both<bool> knows_limits{};
  for (int side = 0; side < 2; ++side) {
    const FieldInfo& info = fields[side]->info();
    const Interval valid = valid_range_of(info);
    rules.declares_markers[side] = inputs[side]->holds_markers || !info.labels.dimensions.empty() ||
                                   info.fill || info.attributes.contains("missing_value") ||
                                   valid != kAllNumbers;
    // xarray unpacks the values, and leaves the limits as they were.
    knows_limits[side] = rules.declares_markers[side] &&
                         (fields[side]->is_packed() || !inputs[side]->unpacked.contains(info.name));
    if (knows_limits[side]) rules.valid[side] = valid;
  }
  for (int side = 0; side < 2; ++side) {
    if (!knows_limits[side]) rules.valid[side] = rules.valid[1 - side];
  }
  return rules;
}

}  // namespace wavepatch::measure
