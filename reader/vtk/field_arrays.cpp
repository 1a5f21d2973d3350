#include "reader/vtk/field_arrays.hpp"

#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>

#include <algorithm>
#include <cmath>

#include "core/geometry/level_mesh.hpp"
#include "core/util/sample.hpp"

namespace wavepatch::vtkio {
namespace {

/// In the order of Type.
constexpr std::array kVtkTypes{
    VTK_SIGNED_CHAR, VTK_UNSIGNED_CHAR, VTK_SHORT,     VTK_UNSIGNED_SHORT,
    VTK_INT,         VTK_UNSIGNED_INT,  VTK_LONG_LONG, VTK_UNSIGNED_LONG_LONG,
    VTK_FLOAT,       VTK_DOUBLE};

vtkDataSetAttributes* attributes_of(vtkDataSet* mesh, const FieldInfo& field) {
  return mesh->GetAttributes(field.centering == Centering::point ? vtkDataObject::POINT
                                                                 : vtkDataObject::CELL);
}

void add_numbers(vtkDataSet* mesh, const std::string& name, const std::vector<double>& numbers) {
  const vtkNew<vtkDoubleArray> array;
  array->SetName(name.c_str());
  for (const double number : numbers) array->InsertNextValue(number);
  mesh->GetFieldData()->AddArray(array);
}

void set_range(vtkInformation* information, vtkInformationDoubleVectorKey* key,
               const Interval& range) {
  if (!range.empty()) information->Set(key, std::array{range.min, range.max}.data(), 2);
}

}  // namespace

vtkSmartPointer<vtkDataArray> make_array(const FieldInfo& field, std::int64_t samples) {
  auto array = vtkSmartPointer<vtkDataArray>::Take(
      vtkDataArray::CreateDataArray(kVtkTypes[static_cast<int>(field.type)]));
  array->SetName(detail::name_in_vtk(field));
  array->SetNumberOfComponents(field.components);
  array->SetNumberOfTuples(samples);
  if (array->GetNumberOfTuples() != samples) throw std::bad_alloc();
  return array;
}

vtkDataArray* add_array(vtkDataSet* mesh, const FieldInfo& field, std::int64_t samples) {
  const vtkSmartPointer<vtkDataArray> array = make_array(field, samples);
  vtkDataSetAttributes* data = attributes_of(mesh, field);
  data->AddArray(array);
  if (detail::is_mask(field)) return array;
  if (field.components == 1 && data->GetScalars() == nullptr) data->SetScalars(array);
  if (field.components == 3 && data->GetVectors() == nullptr) data->SetVectors(array);
  return array;
}

vtkDataArray* array_of(vtkDataSet* mesh, const FieldInfo& field) {
  return attributes_of(mesh, field)->GetArray(detail::name_in_vtk(field));
}

void add_bound_and_fill(vtkDataSet* mesh, const FieldInfo& field, int level) {
  const std::vector<double> bounds = detail::error_bounds(field, level);
  if (*std::max_element(bounds.begin(), bounds.end()) > 0)
    add_numbers(mesh, "ErrorBound:" + field.name, bounds);
  const double* fill = field.fill ? std::get_if<double>(&*field.fill) : nullptr;
  if (fill != nullptr && std::isfinite(*fill))
    add_numbers(mesh, "FillValue:" + field.name, {*fill});
}

void replace_fill(vtkDataArray* array, const FieldInfo& field) {
  if (!field.fill) return;
  detail::with_type(field.type, [&]<class T>(T /*zero*/) {
    if constexpr (std::is_floating_point_v<T>) {
      T* first = static_cast<T*>(array->GetVoidPointer(0));
      std::replace(first, first + array->GetNumberOfValues(),
                   detail::from_bits<T>(detail::to_sample(*field.fill, field.type)),
                   std::numeric_limits<T>::quiet_NaN());
    }
  });
}

void declare_ranges(vtkDataArray* array, const FieldInfo& field) {
  vtkInformation* information = array->GetInformation();
  set_range(information, vtkDataArray::L2_NORM_RANGE(), field.magnitude_range);
  set_range(information, vtkDataArray::L2_NORM_FINITE_RANGE(), field.magnitude_range);
  for (auto* key : {vtkAbstractArray::PER_COMPONENT(), vtkAbstractArray::PER_FINITE_COMPONENT()}) {
    const vtkNew<vtkInformationVector> components;
    components->SetNumberOfInformationObjects(field.components);
    for (int c = 0; c < field.components; ++c) {
      set_range(components->GetInformationObject(c), vtkDataArray::COMPONENT_RANGE(),
                field.range[c]);
    }
    information->Set(key, components);
  }
}

}  // namespace wavepatch::vtkio
