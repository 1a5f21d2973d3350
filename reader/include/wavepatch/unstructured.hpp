#pragma once

#include <memory>

#include "wavepatch/cells.hpp"
#include "wavepatch/table.hpp"

namespace wavepatch {

namespace detail {
class StoredMesh;
}

/// Selects the cells that meet all its conditions.
struct CellQuery {
  /// The box around the cell's points meets these, both ends included. In 2D, z does not count.
  Bounds bounds{};
  /// A cell field has its value in the interval. A point field's values on the cell's points reach
  /// into it or across it, so these are the cells that a contour or a threshold needs. Values
  /// are compared as float64, and infinities count as missing.
  std::vector<ValueFilter> filters{};
  /// Those to return; none means all. The position always comes, and so do the flags that hide
  /// samples.
  std::vector<std::string> fields{};
  /// Readers that differ only in `part` get each cell once between them.
  int part = 0;
  int parts = 1;
  /// Layers of the other parts' cells around this one's.
  int ghost_layers = 0;
};

/// Cells with their points, each once and in the order of the whole mesh.
struct MeshPiece {
  std::int64_t points = 0;
  Cells cells;
  /// The position is first. A column has a row for each point or for each cell.
  std::vector<TableColumn> columns;

  /// Their places in the order of the whole mesh, which rise.
  std::vector<std::int64_t> point_numbers;
  std::vector<std::int64_t> cell_numbers;
  /// Empty if the mesh has none.
  std::vector<std::int64_t> point_ids;
  std::vector<std::int64_t> cell_ids;
  /// 1 for what belongs to another part. Empty without ghost layers.
  std::vector<std::uint8_t> ghost_points;
  std::vector<std::uint8_t> ghost_cells;

  /// Throws unless there is such a column, of that type.
  [[nodiscard]] const TableColumn& column(std::string_view name, Type type) const&;

  template <class T>
  [[nodiscard]] std::span<const T> values(std::string_view name) const& {
    const std::vector<std::byte>& bytes = column(name, type_of<T>()).bytes;
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  void values(std::string_view name) const&& = delete;
};

/// One unstructured mesh of one step. It is cheap to copy, keeps what it needs of its dataset
/// alive, and may be used from several threads at once.
class UnstructuredMesh {
 public:
  [[nodiscard]] const UnstructuredInfo& info() const&;
  [[nodiscard]] UnstructuredInfo info() const&& { return info(); }

  /// Points that no cell uses come too, if they are within the bounds and there are no filters.
  [[nodiscard]] MeshPiece read(const CellQuery& query = {}) const;

 private:
  friend class Step;
  friend class detail::StoredMesh;
  explicit UnstructuredMesh(std::shared_ptr<const detail::StoredMesh> stored)
      : stored_(std::move(stored)) {}

  std::shared_ptr<const detail::StoredMesh> stored_;
};

}  // namespace wavepatch
