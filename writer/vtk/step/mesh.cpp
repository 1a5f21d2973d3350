#include "writer/vtk/step/mesh.hpp"

#include <vtkDataArray.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>

#include <cmath>

#include "core/util/text.hpp"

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

/// The box around the samples that lack the flag.
Box unflagged(const Box& all, const std::uint8_t* flags, std::uint8_t flag) {
  if (flags == nullptr) return all;
  Box box{all.hi, all.lo};
  const auto is_own = [=](std::uint8_t value) { return (value & flag) == 0; };
  for (std::int64_t z = 0; z < all.hi[2]; ++z) {
    for (std::int64_t y = 0; y < all.hi[1]; ++y, flags += all.hi[0]) {
      const std::span row(flags, all.hi[0]);
      const auto first = std::find_if(row.begin(), row.end(), is_own);
      if (first == row.end()) continue;
      const auto end = std::find_if(row.rbegin(), row.rend(), is_own).base();
      box = {{std::min(box.lo[0], first - row.begin()), std::min(box.lo[1], y),
              std::min(box.lo[2], z)},
             {std::max(box.hi[0], end - row.begin()), std::max(box.hi[1], y + 1), z + 1}};
    }
  }
  return box;
}

}  // namespace

Geometry geometry_of(vtkDataObject* data) {
  if (auto* image = vtkImageData::SafeDownCast(data)) return image_geometry(image);
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) return rectilinear_geometry(grid);
  const char* kind = data->IsA("vtkStructuredGrid") != 0 ? "curvilinear"
                     : data->IsA("vtkPointSet") != 0     ? "unstructured"
                                                         : "no grid";
  fail(ErrorKind::unsupported, "it is ", kind, " (", data->GetClassName(),
       "), and a dataset holds uniform and rectilinear grids", kAdvice);
}

void leave_out_ghosts(const std::array<const std::uint8_t*, 2>& ghosts, PieceShape& shape) {
  shape.cells = unflagged(shape.geometry.extent(Centering::cell), ghosts[1],
                          vtkDataSetAttributes::DUPLICATECELL);
  Box corners = shape.cells;
  for (std::int64_t& end : corners.hi) end += shape.cells.empty() ? 0 : 1;
  shape.points = corners.intersection(unflagged(shape.geometry.extent(Centering::point), ghosts[0],
                                                vtkDataSetAttributes::DUPLICATEPOINT));
  // A piece one cell thick may have given all its points to its neighbours.
  if (shape.points.empty() && ghosts[1] != nullptr) {
    shape.points = corners.intersection(shape.geometry.extent(Centering::point));
  }
}

}  // namespace wavepatch::vtkio
