#include "convert/libraries/array_field.hpp"

#include "wavepatch/support/sample.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Nothing unless it is one number that the type can hold.
std::optional<Number> as_fill(const Attribute& attribute, Type type) {
  std::optional<Number> number;
  if (const auto* real = std::get_if<double>(&attribute)) number = *real;
  if (const auto* whole = std::get_if<std::int64_t>(&attribute)) number = *whole;
  const auto* numbers = std::get_if<Numbers>(&attribute);
  if (numbers != nullptr && numbers->values.size() == 1) number = numbers->values[0];
  try {
    return number ? std::optional(to_number(to_sample(*number, type), type)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

FieldInfo field_of(const ArrayEntry& array, std::string name) {
  FieldInfo field;
  field.name = std::move(name);
  field.type = array.type;
  field.meaning = array.meaning;
  field.components = array.parts();
  field.attributes = array.attributes;
  const auto marker = field.attributes.find(kFillAttribute);
  if (marker == field.attributes.end() || field.meaning == Meaning::text) return field;
  field.fill = as_fill(marker->second, field.type);
  if (field.fill) field.attributes.erase(marker);
  return field;
}

}  // namespace wavepatch::convert
