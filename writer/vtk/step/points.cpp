#include "writer/vtk/step/points.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include "writer/vtk/step/arrays.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;
using namespace adapt;

/// The cell of each point, if every point is in exactly one.
std::optional<std::vector<std::int64_t>> cells_of_points(vtkPointSet* mesh) {
  auto* poly = vtkPolyData::SafeDownCast(mesh);
  auto* grid = vtkUnstructuredGrid::SafeDownCast(mesh);
  vtkCellArray* cells = poly != nullptr   ? poly->GetVerts()
                        : grid != nullptr ? grid->GetCells()
                                          : nullptr;
  std::vector<std::int64_t> owners(mesh->GetNumberOfPoints(), -1);
  if (cells == nullptr || cells->GetNumberOfConnectivityIds() != std::ssize(owners)) return {};
  vtkNew<vtkIdList> points;
  for (vtkIdType cell = 0; cell < cells->GetNumberOfCells(); ++cell) {
    cells->GetCellAtId(cell, points);
    for (const vtkIdType point : *points) {
      if (point < 0 || point >= std::ssize(owners) || owners[point] >= 0) return {};
      owners[point] = cell;
    }
  }
  return owners;
}

/// Adds the cells' arrays, and their ghost flags to `flags`.
void add_cell_arrays(vtkPointSet* mesh, PointPiece& piece, std::vector<std::uint8_t>& flags,
                     Annotations& annotations) {
  const MeshArrays cells =
      arrays_of(mesh, Centering::cell, {mesh->GetNumberOfCells(), 1, 1}, annotations);
  const auto owners = cells_of_points(mesh);
  if (!owners) {
    for (const auto& entry : cells.arrays) {
      annotations.unstorable.insert(
          {entry.first.name,
           concat("the cell array ", quote(entry.first.name),
                  " cannot be stored: not every particle is in exactly one cell")});
    }
    return;
  }
  const bool in_order =
      mesh->GetNumberOfCells() == piece.count && std::is_sorted(owners->begin(), owners->end());
  for (const auto& [array, samples] : cells.arrays) {
    piece.add_array(array, in_order ? samples : gathered(samples, array.type, *owners),
                    annotations);
  }
  if (!cells.ghosts) return;
  flags.resize(piece.count);
  for (std::int64_t i = 0; i < piece.count; ++i) {
    flags[i] |= flags_of_point(cells.ghosts.get()[(*owners)[i]], Centering::cell);
  }
}

}  // namespace

vtkPointSet* as_point_cloud(vtkDataObject* data) {
  auto* mesh = vtkPointSet::SafeDownCast(data);
  if (auto* poly = vtkPolyData::SafeDownCast(data)) {
    return poly->GetNumberOfVerts() == poly->GetNumberOfCells() ? mesh : nullptr;
  }
  if (mesh == nullptr || data->IsA("vtkStructuredGrid") != 0) return nullptr;
  for (vtkIdType cell = 0, count = mesh->GetNumberOfCells(); cell < count; ++cell) {
    const int type = mesh->GetCellType(cell);
    if (type != VTK_VERTEX && type != VTK_POLY_VERTEX) return nullptr;
  }
  return mesh;
}

PointPiece points_of(vtkPointSet* mesh, Annotations& annotations) {
  PointPiece piece{{}, mesh->GetNumberOfPoints()};
  if (piece.count == 0) return piece;
  const Index3 size{piece.count, 1, 1};
  vtkSmartPointer<vtkDataArray> positions = mesh->GetPoints()->GetData();
  if (!is_float(type_of_array(positions))) {
    positions.TakeReference(vtkDataArray::CreateDataArray(VTK_DOUBLE));
    positions->DeepCopy(mesh->GetPoints()->GetData());
  }
  piece.add_array({kPosition, Centering::point, type_of_array(positions), 3},
                  samples_of(positions, size), annotations);

  const MeshArrays points = arrays_of(mesh, Centering::point, size, annotations);
  for (const auto& [array, samples] : points.arrays) piece.add_array(array, samples, annotations);
  std::vector<std::uint8_t> flags;
  if (points.ghosts) flags.assign(points.ghosts.get(), points.ghosts.get() + piece.count);
  if (mesh->GetCellData()->GetNumberOfArrays() > 0 && mesh->GetNumberOfCells() > 0) {
    add_cell_arrays(mesh, piece, flags, annotations);
  }
  piece.apply_flags(flags);
  return piece;
}

}  // namespace wavepatch::vtkio
