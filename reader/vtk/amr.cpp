#include "reader/vtk/amr.hpp"

#include <vtkAMRBox.h>
#include <vtkOverlappingAMR.h>
#include <vtkUniformGrid.h>
#include <vtkVersionMacros.h>

#include "reader/vtk/data_sets.hpp"

namespace wavepatch::vtkio {
namespace {

/// VTK's numbers for a grid's shape.
constexpr int kPlaneXY = 5;
constexpr int kVolume = 8;

void start_refinements(const DataSets& blocks, vtkOverlappingAMR* mesh) {
  std::vector<int> counts(blocks.back().amr.value().refinement + 1);
  for (const DataSet& block : blocks) ++counts[block.amr.value().refinement];
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  mesh->Initialize(std::vector<unsigned>(counts.begin(), counts.end()));
#else
  mesh->Initialize(static_cast<int>(counts.size()), counts.data());
#endif
  mesh->SetOrigin(blocks[0].amr.value().origin.data());
  mesh->SetGridDescription(blocks[0].points.hi[2] == 1 ? kPlaneXY : kVolume);
}

}  // namespace

void set_amr_blocks(const DataSets& blocks, vtkOverlappingAMR* mesh) {
  if (blocks.empty()) return;
  start_refinements(blocks, mesh);
  std::vector<unsigned> done(mesh->GetNumberOfLevels());
  for (const DataSet& block : blocks) {
    const DataSet::AmrPlace& place = block.amr.value();
    const unsigned index = done[place.refinement]++;
    if (index == 0) {
      mesh->SetSpacing(place.refinement, block.spacing.data());
      mesh->SetRefinementRatio(place.refinement, place.ratio);
    }
    std::array<int, 3> first{};
    std::array<int, 3> last{};
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = static_cast<int>(place.corner[axis]);
      last[axis] = static_cast<int>(place.corner[axis] + block.points.hi[axis] - 2);
    }
    mesh->SetAMRBox(place.refinement, index, vtkAMRBox(first.data(), last.data()));
    if (place.is_here)
      mesh->SetDataSet(place.refinement, index, vtkUniformGrid::SafeDownCast(to_vtk(block)));
  }
}

}  // namespace wavepatch::vtkio
