#include "writer/vtk/step/field_data.hpp"

#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkVariant.h>

#include "wavepatch/adapt/field_data.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

constexpr std::string_view kErrorBoundPrefix = "ErrorBound:";

Attribute attribute_of(const vtkVariant& value) {
  if (!value.IsNumeric()) return value.ToString();
  if (value.IsFloat() || value.IsDouble()) return adapt::attribute_of(value.ToDouble());
  if (value.ToDouble() < 0) return static_cast<std::int64_t>(value.ToTypeInt64());
  return adapt::attribute_of(static_cast<std::uint64_t>(value.ToTypeUInt64()));
}

}  // namespace

void add_field_data(vtkFieldData* data, const std::string& block, adapt::Input& input) {
  for (int i = 0; data != nullptr && i < data->GetNumberOfArrays(); ++i) {
    vtkAbstractArray* array = data->GetAbstractArray(i);
    const char* given = array->GetName();
    const std::string name = given != nullptr && *given != 0 ? given : concat("Array", i);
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
      input.annotations.add_error_bound(name.substr(kErrorBoundPrefix.size()), bound);
    } else {
      adapt::add_field_data(
          block, name, array->GetNumberOfValues(),
          [&](std::int64_t at) { return attribute_of(array->GetVariantValue(at)); },
          numbers != nullptr ? ' ' : '\n', input);
    }
  }
}

}  // namespace wavepatch::vtkio
