#include "reader/vtk/mesh_loader.hpp"

#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkRectilinearGrid.h>

#include "reader/vtk/field_arrays.hpp"

namespace wavepatch::vtkio {
namespace {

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

vtkSmartPointer<vtkDataSet> MeshLoader::empty_mesh() const {
  return (rectilinear ? make_rectilinear : make_image)(grid.geometry, LevelMesh());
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
    for (const vtkSmartPointer<vtkDataSet>& result : results) {
      vtkDataArray* array = array_of(result, field.info());
      if (fill_as_nan && array != nullptr) replace_fill(array, field.info());
    }
  }
  return results;
}

}  // namespace wavepatch::vtkio
