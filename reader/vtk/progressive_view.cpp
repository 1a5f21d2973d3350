#include "reader/vtk/progressive_view.hpp"

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkExtentTranslator.h>
#include <vtkFieldData.h>
#include <vtkIntArray.h>
#include <vtkNew.h>

#include "core/geometry/patch_grid.hpp"
#include "reader/vtk/field_arrays.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

/// A fixed brick of the patches, so that a rank's cache stays useful from pass to pass.
Box positions_of(const PatchGrid& patches, int piece, int pieces) {
  const Index3& counts = patches.counts();
  std::array corners = to_extent({{}, {counts[0] + 1, counts[1] + 1, counts[2] + 1}});
  std::array<int, 6> mine{};
  if (vtkNew<vtkExtentTranslator>()->PieceToExtentThreadSafe(
          piece, pieces, 0, corners.data(), mine.data(), vtkExtentTranslator::BLOCK_MODE, 0) == 0) {
    return {};
  }
  return {{mine[0], mine[2], mine[4]}, {mine[1], mine[3], mine[5]}};
}

void annotate(vtkDataSet* block, int level, const std::vector<Field>& fields) {
  const vtkNew<vtkIntArray> mark;
  mark->SetName("ViewDependentLevel");
  mark->InsertNextValue(level);
  block->GetFieldData()->AddArray(mark);
  for (const Field& field : fields) declare_ranges(array_of(block, field.info()), field.info());
}

}  // namespace

ProgressiveView::ProgressiveView(MeshLoader loader, const Focus& focus)
    : loader_(std::move(loader)),
      state_{Levels(PatchGrid(loader_.grid, Centering::point).count(),
                    static_cast<std::int8_t>(coarse_level(loader_.grid, focus)))},
      one_level_(focus.one_level) {}

bool ProgressiveView::refine(const Focus& focus) {
  Refinement next = next_pass(loader_.grid, focus, state_.levels);
  const bool changed = next.levels != state_.levels || focus.one_level != one_level_;
  state_ = std::move(next);
  one_level_ = focus.one_level;
  return changed;
}

void ProgressiveView::produce(vtkDataObject* output, int piece, int pieces) {
  const Box positions = positions_of({loader_.grid, Centering::point}, piece, pieces);
  std::vector<Block> kept;
  std::vector<LevelMesh> missing;
  for (const LevelMesh& mesh : meshes_for(loader_.grid, state_.levels, positions, one_level_)) {
    const auto found = std::find_if(blocks_.begin(), blocks_.end(),
                                    [&](const Block& block) { return block.mesh == mesh; });
    found != blocks_.end() ? kept.push_back(*found) : missing.push_back(mesh);
  }
  blocks_ = std::move(kept);  // Before loading, so that old and new blocks do not add up.
  const std::vector<vtkSmartPointer<vtkDataSet>> loaded = loader_.load(missing);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    annotate(loaded[i], missing[i].level, loader_.fields);
    blocks_.push_back({missing[i], loaded[i]});
  }
  if (auto* partitions = vtkPartitionedDataSet::SafeDownCast(output)) {
    partitions->SetNumberOfPartitions(blocks_.size());
    for (unsigned i = 0; i < blocks_.size(); ++i) partitions->SetPartition(i, blocks_[i].data);
    // ParaView cannot merge what its ranks draw if one of them has no partition at all.
    if (blocks_.empty() && pieces > 1) partitions->SetPartition(0, loader_.empty_mesh());
  } else if (!blocks_.empty()) {
    output->ShallowCopy(blocks_[0].data);
  }
}

Box ProgressiveView::points() const {
  const Box all{{}, PatchGrid(loader_.grid, Centering::point).counts()};
  const std::vector<LevelMesh> meshes = meshes_for(loader_.grid, state_.levels, all, true);
  return meshes.empty() ? Box{} : meshes[0].points;
}

double ProgressiveView::bytes() const {
  double samples = 0;
  for (const Block& block : blocks_) samples += static_cast<double>(block.mesh.points.volume());
  return samples * loader_.sample_bytes();
}

}  // namespace wavepatch::vtkio
