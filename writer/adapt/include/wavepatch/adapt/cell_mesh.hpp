#pragma once

#include <set>

#include "wavepatch/adapt/piece_shape.hpp"

// Which unstructured meshes the ranks' pieces make.
namespace wavepatch::adapt {

/// Pieces that agree on all of this are one mesh.
struct CellMeshShape {
  /// Empty for a mesh that is in no named block.
  std::string name;
  bool is_poly_data = false;
  /// By centering. Empty where there are no ids.
  std::array<std::string, 2> id_names{};
  /// Without the ids and the ghost arrays.
  std::set<ArrayShape> arrays{};

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that the comparison is made with.
  friend auto operator<=>(const CellMeshShape&, const CellMeshShape&) = default;
};

/// Of all the pieces of a mesh.
struct CellMeshSummary {
  std::uint64_t pieces = 0;
  /// By centering, the flags that any sample has.
  std::array<std::uint8_t, 2> flags{};
  /// The first that has a piece.
  std::vector<unsigned> block{};
  bool has_cells = false;
  /// The lowest that has a piece. Ranks::fold() would count equal summaries only once.
  int rank = 0;

  void add(const CellMeshSummary& other);
};

using CellMeshes = std::map<CellMeshShape, CellMeshSummary>;

void put_cell_meshes(detail::Bytes& bytes, const CellMeshes& meshes);
/// Adds what another rank has put.
void add_cell_meshes(detail::ByteReader& in, CellMeshes& meshes);

/// Whether an array of integers with this name has global ids, although nothing marks it so.
bool names_global_ids(std::string_view name, Centering centering);

}  // namespace wavepatch::adapt
