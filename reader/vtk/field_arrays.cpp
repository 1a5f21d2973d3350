#include "reader/vtk/field_arrays.hpp"

#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "core/geometry/level_mesh.hpp"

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

vtkSmartPointer<vtkDataArray> empty_array(const FieldInfo& field) {
  auto array = vtkSmartPointer<vtkDataArray>::Take(
      vtkDataArray::CreateDataArray(kVtkTypes[static_cast<int>(field.type)]));
  array->SetName(detail::name_in_vtk(field));
  array->SetNumberOfComponents(field.components);
  return array;
}

/// VTK frees an array's memory through a plain function, which gets only the address.
struct SharedSamples {
  std::mutex mutex;
  std::multimap<void*, std::shared_ptr<std::byte>> by_address;

  static SharedSamples& all() {
    static auto* const instance = new SharedSamples;  // Arrays may outlive any static.
    return *instance;
  }
  static void release(void* address) {
    const std::lock_guard lock(all().mutex);
    const auto found = all().by_address.find(address);
    if (found != all().by_address.end()) all().by_address.erase(found);
  }
};

}  // namespace

vtkSmartPointer<vtkDataArray> make_array(const FieldInfo& field, std::int64_t count) {
  auto array = empty_array(field);
  array->SetNumberOfTuples(count);
  if (array->GetNumberOfTuples() != count) throw std::bad_alloc();
  return array;
}

vtkSmartPointer<vtkDataArray> share_array(const FieldInfo& field,
                                          const std::shared_ptr<std::byte>& samples,
                                          std::int64_t count) {
  auto array = empty_array(field);
  {
    const std::lock_guard lock(SharedSamples::all().mutex);
    SharedSamples::all().by_address.emplace(samples.get(), samples);
  }
  array->SetVoidArray(samples.get(), count * field.components, 0,
                      vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
  array->SetArrayFreeFunction(&SharedSamples::release);
  return array;
}

void add_array(vtkDataSet* mesh, const FieldInfo& field, vtkDataArray* array) {
  vtkDataSetAttributes* data = attributes_of(mesh, field);
  data->AddArray(array);
  if (detail::is_mask(field)) return;
  if (field.components == 1 && data->GetScalars() == nullptr) data->SetScalars(array);
  if (field.components == 3 && data->GetVectors() == nullptr) data->SetVectors(array);
}

void add_bound_and_fill(vtkDataSet* mesh, const FieldInfo& field, int level) {
  const std::vector<double> bounds = field.error_at(level);
  if (*std::max_element(bounds.begin(), bounds.end()) > 0)
    add_numbers(mesh, "ErrorBound:" + field.name, bounds);
  const double* fill = field.fill ? std::get_if<double>(&*field.fill) : nullptr;
  if (fill != nullptr && std::isfinite(*fill))
    add_numbers(mesh, "FillValue:" + field.name, {*fill});
}

void declare_ranges(vtkDataSet* mesh, const FieldInfo& field) {
  vtkDataArray* array = attributes_of(mesh, field)->GetArray(detail::name_in_vtk(field));
  if (array == nullptr) return;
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
