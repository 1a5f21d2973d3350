#include "reader/pipeline/amr_data.hpp"

#include "reader/pipeline/block_data.hpp"
#include "reader/pipeline/field_arrays.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/rotation.hpp"

namespace wavepatch::vtkio {

DataSet amr_image(const ViewSession& session, const view::Block& block) {
  DataSet mesh{.points = block.extent, .spacing = block.geometry.spacing};
  for (int axis = 0; axis < 3; ++axis)
    mesh.origin[axis] = block.geometry.coordinate(axis, -block.extent.lo[axis]);
  if (block.owned != block.extent) mesh.owned = block.owned;
  add_grid_arrays(session, block, mesh);
  return mesh;
}

DataSets amr_blocks(const ViewSession& session, std::span<const view::Block> blocks) {
  const AmrGeometry& geometry = session.amr()->geometry;
  // VTK takes the origin for the lowest corner of the blocks.
  Box coarsest;
  for (const view::Block& block : blocks) {
    if (block.refinement == 0) coarsest = detail::hull(coarsest, block.extent);
  }
  const view::Vector origin =
      geometry.corner_of(0, detail::shifted(coarsest, geometry.domain.lo).lo);

  DataSets meshes;
  for (const view::Block& block : blocks) {
    const int r = block.refinement;
    const Index3 first = detail::refined(coarsest, geometry.ratio_between(0, r)).lo;
    DataSet& mesh = meshes.emplace_back(DataSet{.points = {{}, block.geometry.points},
                                                .origin = block.geometry.origin,
                                                .spacing = block.geometry.spacing});
    mesh.amr = {r, detail::shifted(block.extent, detail::negated(first)).lo, origin,
                geometry.ratios.empty()
                    ? 2
                    : static_cast<int>(geometry.ratios[std::min(r, geometry.refinements() - 2)][0]),
                !block.arrays.empty()};
    add_grid_arrays(session, block, mesh);
  }
  return meshes;
}

DataSets box_outlines(const AmrInfo& mesh) {
  DataSets outlines;
  for (int r = 0; r < mesh.geometry.refinements(); ++r) {
    for (const Box& box : mesh.boxes[r])
      outlines.push_back(outline_mesh(detail::bounds_of(detail::grid_of(mesh.geometry, r, box))));
  }
  return outlines;
}

Index3 finest_points(const AmrInfo& mesh) {
  const int finest = mesh.geometry.refinements() - 1;
  return detail::grid_of(mesh.geometry, finest, detail::cells_around(mesh, finest)).points;
}

}  // namespace wavepatch::vtkio
