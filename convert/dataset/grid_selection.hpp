#pragma once

#include "convert/dataset/grid_field.hpp"
#include "core/geometry/level_mesh.hpp"
#include "wavepatch/convert/request.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::convert {

/// The axes along which a region cuts it. The planes of a NetCDF file lie beside its volumes, so z
/// does not concern them.
inline int axes_to_cut(const GridInfo& grid) {
  const bool is_labelled = !grid.fields.empty() && !grid.fields.back().labels.dimensions.empty();
  return is_labelled ? grid.geometry.dimensions : 3;
}

/// The samples of `field` that --box or --bounds select, in level-0 indices. Throws if the box is
/// outside the field or has no samples at --level.
Box selected_box(const GridField& field, const Request& request);

/// The mesh that a level has in that box, for fields of one grid.
detail::LevelMesh selected_mesh(const std::vector<GridField>& fields, const Request& request,
                                int level);

/// For a step that is taken whole: throws if it has a mesh that a conversion would leave out.
void require_convertible(const StepInfo& step);

struct GridSelection {
  detail::LevelMesh mesh;
  /// Not empty.
  std::vector<GridField> fields;
  /// It is a block of such a mesh, and its first field says where its points are.
  bool is_curvilinear = false;
  /// A block is handed on whole. This says which part of the stored one it is.
  struct BlockPart {
    Geometry geometry;
    detail::LevelMesh mesh;
  };
  std::optional<BlockPart> of_block{};

  [[nodiscard]] const GridInfo& info() const { return fields[0].grid(); }
};

/// The grids, fields, box and level that the request selects. With `resamples_amr`, the AMR meshes
/// are among them as uniform grids.
std::vector<GridSelection> select_grids(const Step& step, const Request& request,
                                        bool resamples_amr);

/// With the values that its numbers stand for, if they are packed and the request does not keep
/// them so.
GridField as_requested(const GridField& field, const Request& request);

/// The one field that the request names or the step has, with all its samples as they are stored.
GridField select_field(const Step& step, const Request& request);

}  // namespace wavepatch::convert
