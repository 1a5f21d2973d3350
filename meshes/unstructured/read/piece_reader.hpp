#pragma once

#include "meshes/unstructured/read/cell_selection.hpp"

namespace wavepatch::detail {

/// One part's share of some chunks. Their cells are counted through, chunk after chunk.
class PieceReader {
 public:
  /// Of `query`, only the part and the ghost layers count here. The chunks rise.
  PieceReader(const StoredMesh& mesh, std::vector<std::int64_t> chunks, const CellQuery& query);

  /// Those of which the part has cells, or unused points.
  [[nodiscard]] std::vector<std::int64_t> own_chunks() const;

  [[nodiscard]] MeshPiece read(const CellSelection& selection) const;

 private:
  /// By place in `chunks_`.
  using Taken = std::map<std::size_t, TakenChunk>;

  [[nodiscard]] std::vector<std::size_t> own_places() const;
  /// Loads those that `loaded` lacks. Each cell that is selected gets the role that it could have.
  void load(std::vector<std::size_t> places, const CellSelection& selection, Taken& loaded) const;
  /// Adds the cells that touch those of `last`, and returns them.
  [[nodiscard]] Taken add_layer(const Taken& last, const CellSelection& selection, Taken& loaded,
                                Taken& taken) const;

  const StoredMesh& mesh_;
  std::vector<std::int64_t> chunks_;
  /// Where each chunk starts in the count, and last where they end.
  std::vector<std::int64_t> starts_{0};
  std::int64_t first_ = 0;
  std::int64_t end_ = 0;
  bool is_last_;
  int ghost_layers_;
};

}  // namespace wavepatch::detail
