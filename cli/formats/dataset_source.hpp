#pragma once

#include "cli/arguments.hpp"
#include "cli/source.hpp"
#include "core/geometry/level_mesh.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::cli {

/// The samples of `field` that --box or --bounds select, in level-0 indices. Throws if the box is
/// outside the field or has no samples at --level.
Box selected_box(const Field& field, const Arguments& arguments);

/// The mesh that a level has in that box, for fields of one grid.
detail::LevelMesh selected_mesh(const std::vector<Field>& fields, const Arguments& arguments,
                                int level);

struct GridSelection {
  detail::LevelMesh mesh;
  /// Not empty.
  std::vector<Field> fields;

  [[nodiscard]] const GridInfo& info() const { return fields[0].grid(); }
};

/// The grids, fields, box and level that the arguments select.
std::vector<GridSelection> select_grids(const Step& step, const Arguments& arguments);

/// The same, each grid as a mesh of its own, and the particles that go with them.
Source select_from_step(const Step& step, const Arguments& arguments);

}  // namespace wavepatch::cli
