#include "convert/netcdf/cf.hpp"

#include <cmath>
#include <sstream>

#include "convert/libraries/array_field.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/dates.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

constexpr const char* kErrorBoundName = "wavepatch_error_bound";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

Role role_by_name(std::string name) {
  for (const std::string_view ending : {"_moving", "_cell"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  if (is_one_of(name, {"x", "lon", "rlon", "longitude", "position_x"})) return Role::x;
  if (is_one_of(name, {"y", "lat", "rlat", "latitude", "position_y"})) return Role::y;
  if (is_one_of(name, {"z", "lev", "ilev", "plev", "level", "depth", "height", "alt", "altitude",
                       "pressure", "pressure_level", "position_z"}))
    return Role::z;
  if (is_one_of(name, {"t", "time", "step"})) return Role::time;
  return name == "component" || name.starts_with("component_of_") ? Role::component : Role::none;
}

Role role_by_attributes(const Attributes& attributes) {
  const std::string standard = lower_case(text_or_empty(attributes, "standard_name"));
  std::string units = lower_case(text_or_empty(attributes, "units"));
  if (standard == "time" || counts_dates(units)) return Role::time;
  std::erase(units, '_');
  const auto is_degrees = [&](char towards) {
    return units.starts_with(concat("degree", towards)) ||
           units.starts_with(concat("degrees", towards));
  };
  if (is_one_of(standard, {"longitude", "grid_longitude", "projection_x_coordinate"}) ||
      is_degrees('e'))
    return Role::x;
  if (is_one_of(standard, {"latitude", "grid_latitude", "projection_y_coordinate"}) ||
      is_degrees('n'))
    return Role::y;
  const bool is_vertical = is_one_of(standard, {"depth", "height", "altitude", "air_pressure"}) ||
                           attributes.contains("positive");
  return is_vertical ? Role::z : Role::none;
}

/// `Type` lists each signed type before its unsigned one.
bool is_signed_integer(Type type) {
  return !is_float(type) && static_cast<int>(type) % 2 == 0;
}

bool is_marked_unsigned(const FieldInfo& field) {
  return field.meaning == Meaning::number && !is_float(field.type) &&
         lower_case(text_or_empty(field.attributes, "_Unsigned")) == "true";
}

/// The bits stay, also those of the attributes that are stored numbers.
void change_signedness(FieldInfo& field) {
  const Type from = field.type;
  field.type = static_cast<Type>(static_cast<int>(from) ^ 1);
  const auto change = [&](Number& number) {
    number = to_number(to_sample(number, from), field.type);
  };
  if (field.fill) change(*field.fill);
  for (const char* name : {"missing_value", "valid_range", "valid_min", "valid_max"}) {
    const auto found = field.attributes.find(name);
    auto* numbers =
        found == field.attributes.end() ? nullptr : std::get_if<Numbers>(&found->second);
    if (numbers == nullptr || numbers->type != from) continue;
    std::ranges::for_each(numbers->values, change);
    numbers->type = field.type;
  }
}

}  // namespace

std::string_view last_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

Role role_of(std::string_view path, const Attributes& attributes) {
  const std::string axis = lower_case(text_or_empty(attributes, "axis"));
  if (is_one_of(axis, {"x", "y", "z", "t"})) return role_by_name(axis);
  const Role named = role_by_name(lower_case(last_name(path)));
  return named != Role::none ? named : role_by_attributes(attributes);
}

UniformAxis implied_axis(std::string_view dimension, const Attributes& globals) {
  std::string_view name = last_name(dimension);
  const bool is_staggered = name.ends_with("_stag") && name != "soil_layers_stag";
  if (is_staggered) name.remove_suffix(5);
  UniformAxis axis;
  const auto given = globals.find(name == "west_east" ? "DX" : "DY");
  if (is_one_of(name, {"west_east", "south_north"}) && given != globals.end()) {
    const std::vector<double> numbers = numbers_of(given->second);
    if (numbers.size() == 1 && std::isnormal(numbers[0])) axis.spacing = numbers[0];
  }
  if (is_staggered) axis.origin = -axis.spacing / 2;
  return axis;
}

VariableInfo variable_from(const ArrayEntry& entry) {
  VariableInfo variable{field_of(entry, entry.path), entry.shape};
  variable.labels = {.dimensions = entry.dimensions, .step_dimension = ""};
  Attributes& attributes = variable.attributes;
  if (is_marked_unsigned(variable) && is_signed_integer(variable.type)) change_signedness(variable);

  variable.tolerance.assign(variable.components, 0);
  const auto bound = attributes.find(kErrorBoundName);
  const auto errors = bound == attributes.end() ? std::vector<double>() : numbers_of(bound->second);
  if (errors.size() == 1 && std::isfinite(errors[0]) && errors[0] > 0) {
    variable.tolerance.assign(variable.components, errors[0]);
    attributes.erase(bound);
  }
  variable.range.resize(variable.components);
  return variable;
}

ArrayEntry entry_from(FieldInfo field) {
  if (is_marked_unsigned(field) && !is_signed_integer(field.type)) change_signedness(field);
  // No library agrees on the fill value of a compound type, so there it is only a note.
  if (field.fill) {
    const SampleBits bits = to_sample(*field.fill, field.type);
    field.attributes[field.meaning == Meaning::complex ? "missing_value" : kFillAttribute] =
        attribute_from_samples(field.type, &bits, {});
  }
  const auto largest = std::ranges::max_element(field.tolerance);
  if (largest != field.tolerance.end() && *largest > 0)
    field.attributes[kErrorBoundName] = *largest;
  return {.path = field.name,
          .type = field.type,
          .meaning = field.meaning,
          .attributes = std::move(field.attributes)};
}

}  // namespace wavepatch::convert::netcdf
