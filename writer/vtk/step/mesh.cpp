#include "writer/vtk/step/mesh.hpp"

#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>

#include <cmath>

#include "wavepatch/support/text.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

constexpr const char* kAdvice = "; apply ParaView's Resample To Image filter first";

Geometry image_geometry(vtkImageData* image) {
  Geometry geometry;
  const int* extent = image->GetExtent();
  for (int axis = 0; axis < 3; ++axis) {
    for (int other = 0; other < 3; ++other) {
      if (other == axis || std::abs(image->GetDirectionMatrix()->GetElement(other, axis)) < 1e-9) {
        continue;
      }
      fail(ErrorKind::unsupported, "it is a rotated image, and a grid lies along x, y and z",
           kAdvice);
    }
    // A mirrored axis is one with a negative spacing.
    geometry.spacing[axis] =
        image->GetSpacing()[axis] * image->GetDirectionMatrix()->GetElement(axis, axis);
    geometry.origin[axis] = image->GetOrigin()[axis] + extent[2 * axis] * geometry.spacing[axis];
    geometry.points[axis] = std::int64_t{extent[2 * axis + 1]} - extent[2 * axis] + 1;
  }
  return geometry;
}

Geometry rectilinear_geometry(vtkRectilinearGrid* grid) {
  Geometry geometry;
  const std::array axes{grid->GetXCoordinates(), grid->GetYCoordinates(), grid->GetZCoordinates()};
  for (int axis = 0; axis < 3; ++axis) {
    const int count = grid->GetDimensions()[axis];
    if (axes[axis] == nullptr || axes[axis]->GetNumberOfTuples() != count) {
      reject("it has ", count, " points along ", "xyz"[axis], ", but not as many coordinates");
    }
    geometry.points[axis] = count;
    for (int i = 0; i < count; ++i) {
      const double value = axes[axis]->GetComponent(i, 0);
      if (!std::isfinite(value)) reject("xyz"[axis], " coordinate ", i, " is ", value);
      geometry.coordinates[axis].push_back(value);
    }
  }
  return geometry;
}

}  // namespace

void note_precision(vtkDataObject* data, adapt::PieceShape& shape) {
  for (int axis = 0; axis < 3; ++axis) {
    if (auto* image = vtkImageData::SafeDownCast(data)) {
      shape.has_single_positions[axis] = adapt::looks_single(image->GetOrigin()[axis]);
      shape.has_single_spacing[axis] = adapt::looks_single(image->GetSpacing()[axis]);
    } else if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) {
      const std::array axes{grid->GetXCoordinates(), grid->GetYCoordinates(),
                            grid->GetZCoordinates()};
      shape.has_single_positions[axis] = axes[axis]->GetDataType() == VTK_FLOAT;
    }
  }
}

Geometry geometry_of(vtkDataObject* data) {
  if (auto* image = vtkImageData::SafeDownCast(data)) return image_geometry(image);
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) return rectilinear_geometry(grid);
  const char* kind = data->IsA("vtkStructuredGrid") != 0 ? "curvilinear"
                     : data->IsA("vtkPointSet") != 0     ? "unstructured"
                                                         : "no grid";
  fail(ErrorKind::unsupported, "it is ", kind, " (", data->GetClassName(),
       "), and a dataset holds uniform and rectilinear grids and particles", kAdvice,
       data->IsA("vtkPointSet") != 0 ? ", or Convert To Point Cloud" : "");
}

}  // namespace wavepatch::vtkio
