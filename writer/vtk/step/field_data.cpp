#include "writer/vtk/step/field_data.hpp"

#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkVariant.h>

#include <cmath>

#include "core/util/text.hpp"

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

void add_field_data(vtkFieldData* data, adapt::Annotations& annotations) {
  for (int i = 0; data != nullptr && i < data->GetNumberOfArrays(); ++i) {
    vtkAbstractArray* array = data->GetAbstractArray(i);
    const std::string name = array->GetName() != nullptr ? array->GetName() : "";
    if (name == "ViewDependentLevel") {
      reject(
          "the data depends on the view and is not the whole; turn the reader's Progressive off, "
          "and save again");
    }
    if (name == "__CatalystChannel__") continue;
    auto* numbers = vtkDataArray::SafeDownCast(array);
    if (name.starts_with(kErrorBoundPrefix) && numbers != nullptr) {
      std::vector<double> bound(numbers->GetNumberOfValues());
      for (int c = 0; c < std::ssize(bound); ++c) bound[c] = array->GetVariantValue(c).ToDouble();
      annotations.add_error_bound(name.substr(kErrorBoundPrefix.size()), bound);
    } else if (const auto value = attribute_of(array); value && is_utf8(name)) {
      annotations.add_attribute(name, *value);
    } else {
      annotations.warnings.insert(concat("the field data ", quote(name),
                                         " is left out: an attribute holds UTF-8 text or up to ",
                                         kMostValuesInText, " numbers"));
    }
  }
}

}  // namespace wavepatch::vtkio
