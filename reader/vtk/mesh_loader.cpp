#include "reader/vtk/mesh_loader.hpp"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkRectilinearGrid.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/util/sample.hpp"

namespace wavepatch::vtkio {
namespace {

/// In the order of Type.
constexpr std::array kVtkTypes{
    VTK_SIGNED_CHAR, VTK_UNSIGNED_CHAR, VTK_SHORT,     VTK_UNSIGNED_SHORT,
    VTK_INT,         VTK_UNSIGNED_INT,  VTK_LONG_LONG, VTK_UNSIGNED_LONG_LONG,
    VTK_FLOAT,       VTK_DOUBLE};

vtkSmartPointer<vtkDataSet> make_image(const Geometry& grid, const LevelMesh& mesh) {
  vtkNew<vtkImageData> image;
  image->SetExtent(to_extent(mesh.points).data());
  image->SetOrigin(grid.origin.data());
  image->SetSpacing(mesh.geometry(grid).spacing.data());
  return image.Get();
}

vtkSmartPointer<vtkDataSet> make_rectilinear(const Geometry& grid, const LevelMesh& mesh) {
  std::array<vtkNew<vtkDoubleArray>, 3> axes;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::int64_t i = mesh.points.lo[axis]; i < mesh.points.hi[axis]; ++i) {
      axes[axis]->InsertNextValue(grid.coordinate(axis, i << mesh.level));
    }
  }
  vtkNew<vtkRectilinearGrid> result;
  result->SetExtent(to_extent(mesh.points).data());
  result->SetXCoordinates(axes[0]);
  result->SetYCoordinates(axes[1]);
  result->SetZCoordinates(axes[2]);
  return result.Get();
}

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

/// Tells the user, and lets the writer carry both on.
void add_bound_and_fill(vtkDataSet* mesh, const FieldInfo& field, int level) {
  const std::vector<double> bounds = detail::error_bounds(field, level);
  if (*std::max_element(bounds.begin(), bounds.end()) > 0)
    add_numbers(mesh, "ErrorBound:" + field.name, bounds);
  const double* fill = field.fill ? std::get_if<double>(&*field.fill) : nullptr;
  if (fill != nullptr && std::isfinite(*fill))
    add_numbers(mesh, "FillValue:" + field.name, {*fill});
}

vtkDataArray* add_array(vtkDataSet* mesh, const FieldInfo& field, std::int64_t samples) {
  const auto array = vtkSmartPointer<vtkDataArray>::Take(
      vtkDataArray::CreateDataArray(kVtkTypes[static_cast<int>(field.type)]));
  array->SetName(field.name.c_str());
  array->SetNumberOfComponents(field.components);
  array->SetNumberOfTuples(samples);
  if (array->GetNumberOfTuples() != samples) throw std::bad_alloc();
  vtkDataSetAttributes* data = attributes_of(mesh, field);
  data->AddArray(array);
  if (field.components == 1 && data->GetScalars() == nullptr) data->SetScalars(array);
  if (field.components == 3 && data->GetVectors() == nullptr) data->SetVectors(array);
  return array;
}

void replace_fill(const FieldInfo& field, const Region& region) {
  detail::with_type(field.type, [&]<class T>(T /*zero*/) {
    if constexpr (std::is_floating_point_v<T>) {
      T* first = static_cast<T*>(region.out);
      std::replace(first, first + region.box.at_level(region.level).volume() * field.components,
                   detail::from_bits<T>(detail::to_sample(*field.fill, field.type)),
                   std::numeric_limits<T>::quiet_NaN());
    }
  });
}

}  // namespace

std::array<int, 6> to_extent(const Box& box) {
  std::array<int, 6> extent{0, -1, 0, -1, 0, -1};
  for (std::size_t axis = 0; axis < 3 && !box.empty(); ++axis) {
    extent[2 * axis] = static_cast<int>(box.lo[axis]);
    extent[2 * axis + 1] = static_cast<int>(box.hi[axis] - 1);
  }
  return extent;
}

Box from_extent(const int* extent) {
  return {{extent[0], extent[2], extent[4]},
          {std::int64_t{extent[1]} + 1, std::int64_t{extent[3]} + 1, std::int64_t{extent[5]} + 1}};
}

vtkDataArray* array_of(vtkDataSet* mesh, const FieldInfo& field) {
  return attributes_of(mesh, field)->GetArray(field.name.c_str());
}

double MeshLoader::sample_bytes() const {
  std::size_t sum = 0;
  for (const Field& field : fields) sum += field.info().components * size_of(field.info().type);
  return static_cast<double>(sum);
}

std::optional<int> MeshLoader::level_that_fits(const Box& box, int level, double bytes) const {
  for (; level <= grid.max_level(); ++level) {
    if (static_cast<double>(box.at_level(level).volume()) * sample_bytes() <= bytes) return level;
  }
  return std::nullopt;
}

std::vector<vtkSmartPointer<vtkDataSet>> MeshLoader::load(std::span<const LevelMesh> meshes) const {
  std::vector<vtkSmartPointer<vtkDataSet>> results;
  for (const LevelMesh& mesh : meshes) {
    results.push_back((rectilinear ? make_rectilinear : make_image)(grid.geometry, mesh));
  }
  for (const Field& field : fields) {
    std::vector<Region> regions;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
      const Box samples = meshes[i].samples(grid.geometry, field.info().centering);
      if (samples.empty()) continue;
      add_bound_and_fill(results[i], field.info(), meshes[i].level);
      regions.push_back({detail::at_level_zero(samples, meshes[i].level), meshes[i].level,
                         add_array(results[i], field.info(), samples.volume())->GetVoidPointer(0)});
    }
    field.read(regions);
    if (!fill_as_nan || !field.info().fill) continue;
    for (const Region& region : regions) replace_fill(field.info(), region);
  }
  return results;
}

}  // namespace wavepatch::vtkio
