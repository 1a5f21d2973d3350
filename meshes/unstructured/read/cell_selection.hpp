#pragma once

#include "meshes/unstructured/read/assembly.hpp"
#include "reader/tables/conditions.hpp"

namespace wavepatch::detail {

/// Around all that the chunk's cells cover.
std::array<Interval, 3> reach_of(const ChunkSummary& summary);

/// Whether the chunk may have a value that meets the condition.
bool may_meet(const StoredMesh& mesh, const Condition& condition, std::int64_t chunk);

/// The conditions of a query, for chunks and for their cells.
class CellSelection {
 public:
  /// Checks the query.
  CellSelection(const StoredMesh& mesh, const CellQuery& query);

  /// Those to return, with the position first.
  [[nodiscard]] const std::vector<FieldInfo>& fields() const { return returned_; }
  /// The numbers of those, and then of the ones that only filters need.
  [[nodiscard]] const std::vector<int>& fields_to_load() const { return loaded_; }

  [[nodiscard]] bool may_take_from(std::int64_t chunk) const;
  /// Takes the role away from the cells that fail.
  void apply(TakenChunk& taken) const;

 private:
  void apply(const Condition& condition, TakenChunk& taken) const;

  const StoredMesh& mesh_;
  std::vector<FieldInfo> returned_;
  std::vector<int> loaded_;
  std::vector<Condition> bounds_;
  std::vector<Condition> filters_;
};

}  // namespace wavepatch::detail
