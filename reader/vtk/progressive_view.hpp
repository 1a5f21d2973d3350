#pragma once

#include <vtkPartitionedDataSet.h>

#include "reader/refine/level_plan.hpp"
#include "reader/vtk/mesh_loader.hpp"

namespace wavepatch::vtkio {

/// The levels at which one step's patches are shown, and the blocks made of them so far.
class ProgressiveView {
 public:
  /// Starts with the coarse level everywhere.
  ProgressiveView(MeshLoader loader, const detail::Focus& focus);

  /// Plans one more pass. True if the output will change.
  bool refine(const detail::Focus& focus);
  /// Fills `output` with one piece's blocks, and loads only those that are new.
  void produce(vtkDataObject* output, int piece, int pieces);

  [[nodiscard]] const MeshLoader& loader() const { return loader_; }
  [[nodiscard]] const detail::Refinement& state() const { return state_; }
  /// ParaView's volume mapper takes a rectilinear grid only alone, and not as a partition.
  [[nodiscard]] bool is_bare_grid() const { return one_level_ && loader_.rectilinear; }
  /// Of a view at one level, the points of all pieces.
  [[nodiscard]] Box points() const;
  /// What this piece's blocks take.
  [[nodiscard]] double bytes() const;

 private:
  struct Block {
    LevelMesh mesh;
    vtkSmartPointer<vtkDataSet> data;
  };

  MeshLoader loader_;
  detail::Refinement state_;
  bool one_level_;
  std::vector<Block> blocks_;
};

}  // namespace wavepatch::vtkio
