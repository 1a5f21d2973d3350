#pragma once

#include "convert/dataset/grid_selection.hpp"

// What a request takes of a step's curvilinear and unstructured meshes.
namespace wavepatch::convert {

struct BlockSelection {
  CurvilinearMesh mesh;
  /// Each is the selected box of a block at the selected level, as a grid of its own whose first
  /// field is the position.
  std::vector<GridSelection> blocks;
};

struct CellSelection {
  UnstructuredMesh mesh;
  CellQuery query;
  /// Those that the query returns.
  std::vector<FieldInfo> fields;

  [[nodiscard]] MeshPiece read(int part, int parts) const;
};

struct MeshSelection {
  std::vector<BlockSelection> curvilinear{};
  std::vector<CellSelection> unstructured{};
  /// What is left of the request for grids and AMR meshes, if anything.
  std::optional<Request> rest;

  [[nodiscard]] bool empty() const { return curvilinear.empty() && unstructured.empty(); }
};

/// The meshes, or the blocks, that have what --grid and --field name.
MeshSelection select_meshes(const Step& step, const Request& with_variables);

/// The one field that the request names on a block, as it is stored. Nothing if the request is for
/// a grid.
std::optional<Field> select_block_field(const Step& step, const Request& request);

}  // namespace wavepatch::convert
