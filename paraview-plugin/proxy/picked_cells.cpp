#include "paraview-plugin/proxy/picked_cells.hpp"

#include <vtkBoundingBox.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkIdList.h>
#include <vtkMultiProcessController.h>
#include <vtkNew.h>

#include <cmath>

namespace wavepatch::pv {
namespace {

vtkDataSet* block_of(vtkDataObject* data, std::int64_t flat_index) {
  auto* blocks = vtkCompositeDataSet::SafeDownCast(data);
  return vtkDataSet::SafeDownCast(blocks != nullptr ? blocks->GetDataSet(flat_index) : data);
}

Found find(vtkDataSet* mesh, vtkIdType id, bool is_cell) {
  if (mesh == nullptr || id >= (is_cell ? mesh->GetNumberOfCells() : mesh->GetNumberOfPoints()))
    return {};
  const vtkNew<vtkIdList> points;
  const vtkNew<vtkIdList> cells;
  if (is_cell) {
    mesh->GetCellPoints(id, points);
  } else {
    points->InsertNextId(id);
    mesh->GetPointCells(id, cells);
  }
  Found found{0, 0, 0, 0, 1};
  for (const vtkIdType point : *points) {
    for (int axis = 0; axis < 3; ++axis) {
      found[axis] += mesh->GetPoint(point)[axis] / static_cast<double>(points->GetNumberOfIds());
    }
  }
  // A coarse slice or contour has points that the exact one lacks.
  found[3] = 1e-6 * std::hypot(found[0], found[1], found[2]);
  for (const vtkIdType cell : *cells) {
    std::array<double, 6> bounds{};
    mesh->GetCellBounds(cell, bounds.data());
    found[3] = std::max(found[3], vtkBoundingBox(bounds.data()).GetDiagonalLength() / 2);
  }
  return found;
}

}  // namespace

Found locate_picked(vtkDataObject* data, const Picked& picked, bool is_cell) {
  vtkMultiProcessController* ranks = vtkMultiProcessController::GetGlobalController();
  const bool is_here = picked.process == ranks->GetLocalProcessId();
  const Found mine = is_here ? find(block_of(data, picked.block), picked.id, is_cell) : Found{};
  Found found = mine;
  if (ranks->GetNumberOfProcesses() > 1) {
    ranks->AllReduce(mine.data(), found.data(), found.size(), vtkCommunicator::SUM_OP);
  }
  return found;
}

}  // namespace wavepatch::pv
