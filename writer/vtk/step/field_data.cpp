#include "writer/vtk/step/field_data.hpp"

#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkVariant.h>

#include <cmath>

#include "core/util/text.hpp"
#include "writer/vtk/step/piece_shape.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

constexpr std::string_view kErrorBoundPrefix = "ErrorBound:";
constexpr vtkIdType kMostValuesInText = 16;

Attribute attribute_of(const vtkVariant& value) {
  if (value.IsFloat() || value.IsDouble()) {
    if (std::isfinite(value.ToDouble())) return value.ToDouble();
    return concat(value.ToDouble());
  }
  const bool fits = value.IsNumeric() && value.ToDouble() < 0x1p63;
  if (fits) return static_cast<std::int64_t>(value.ToTypeInt64());
  return value.ToString();
}

/// A few values become text with spaces between them.
std::optional<Attribute> attribute_of(vtkAbstractArray* array) {
  const vtkIdType count = array->GetNumberOfValues();
  if (count > kMostValuesInText) return std::nullopt;
  std::string text;
  for (vtkIdType i = 0; i < count; ++i) {
    std::visit([&](const auto& value) { text += concat(i > 0 ? " " : "", value); },
               attribute_of(array->GetVariantValue(i)));
  }
  if (!is_utf8(text)) return std::nullopt;
  return count == 1 ? attribute_of(array->GetVariantValue(0)) : text;
}

}  // namespace

void Annotations::add_attribute(const std::string& name, const Attribute& value) {
  if (attributes.emplace(name, value).first->second == value) return;
  warnings.insert(concat("the field data ", quote(name),
                         " differs between pieces; only the first value is stored"));
}

void Annotations::add_error_bound(const std::string& field, const std::vector<double>& bound) {
  std::vector<double>& largest = error_bounds[field];
  largest.resize(std::max(largest.size(), bound.size()));
  for (std::size_t i = 0; i < bound.size(); ++i) largest[i] = std::max(largest[i], bound[i]);
}

void Annotations::add(vtkFieldData* data) {
  for (int i = 0; data != nullptr && i < data->GetNumberOfArrays(); ++i) {
    vtkAbstractArray* array = data->GetAbstractArray(i);
    const std::string name = array->GetName() != nullptr ? array->GetName() : "";
    if (name == "ViewDependentLevel") {
      reject(
          "the data depends on the view and is not the whole; turn the reader's Progressive off, "
          "and save again");
    }
    auto* numbers = vtkDataArray::SafeDownCast(array);
    if (name.starts_with(kErrorBoundPrefix) && numbers != nullptr) {
      std::vector<double> bound(numbers->GetNumberOfValues());
      for (int c = 0; c < std::ssize(bound); ++c) bound[c] = array->GetVariantValue(c).ToDouble();
      add_error_bound(name.substr(kErrorBoundPrefix.size()), bound);
    } else if (const auto value = attribute_of(array); value && is_utf8(name)) {
      add_attribute(name, *value);
    } else {
      warnings.insert(concat("the field data ", quote(name),
                             " is left out: an attribute holds UTF-8 text or up to ",
                             kMostValuesInText, " numbers"));
    }
  }
}

Bytes Annotations::packed() const {
  Bytes bytes;
  put(bytes, attributes.size());
  for (const auto& [name, value] : attributes) {
    put_text(bytes, name);
    put(bytes, value.index());
    std::visit([&](const auto& held) { put_text(bytes, concat(held)); }, value);
  }
  put(bytes, error_bounds.size());
  for (const auto& [field, bound] : error_bounds) {
    put_text(bytes, field);
    put(bytes, bound.size());
    for (const double error : bound) put(bytes, error);
  }
  for (const std::string& warning : warnings) put_text(bytes, warning);
  return bytes;
}

void Annotations::add(ByteSpan bytes) {
  ByteReader in(bytes);
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    const std::string name = get_text(in);
    const auto kind = in.get<std::size_t>();
    const std::string text = get_text(in);
    const std::array<Attribute, 3> readings{text, parse_number<double>(text).value_or(0),
                                            parse_number<std::int64_t>(text).value_or(0)};
    add_attribute(name, readings.at(kind));
  }
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    const std::string field = get_text(in);
    std::vector<double> bound(in.get<std::size_t>());
    for (double& error : bound) error = in.get<double>();
    add_error_bound(field, bound);
  }
  while (!in.done()) warnings.insert(get_text(in));
}

}  // namespace wavepatch::vtkio
