#pragma once

#include <span>
#include <vector>

#include "wavepatch/support/cell_types.hpp"

namespace wavepatch::detail {

/// Of a chunk's points, cells, and entries in its connectivity or its faces.
constexpr std::uint32_t kMostChunkEntries = 1 << 24;

/// Cells whose points count from 0 within their chunk.
struct ChunkCells {
  std::uint32_t points = 0;
  std::vector<CellType> types{};
  std::vector<std::uint32_t> offsets{0};
  std::vector<std::uint32_t> connectivity{};
  /// As in Cells, but a face names a point by its place among those of its polyhedron.
  std::vector<std::uint32_t> faces{};

  [[nodiscard]] std::size_t count() const { return types.size(); }
  [[nodiscard]] std::size_t count(Centering centering) const {
    return centering == Centering::point ? points : types.size();
  }
  [[nodiscard]] std::span<const std::uint32_t> points_of(std::size_t cell) const {
    return {connectivity.data() + offsets[cell], connectivity.data() + offsets[cell + 1]};
  }

  void add(CellType type, std::span<const std::uint32_t> its_points) {
    types.push_back(type);
    connectivity.insert(connectivity.end(), its_points.begin(), its_points.end());
    offsets.push_back(static_cast<std::uint32_t>(connectivity.size()));
  }

  /// Calls `visit(cell, faces)` for each cell. Only a polyhedron has faces.
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    const std::span<const std::uint32_t> all = faces;
    for (std::size_t cell = 0, first = 0; cell < count(); ++cell) {
      const std::size_t end =
          types[cell] == CellType::polyhedron ? end_of_polyhedron(all, first) : first;
      visit(cell, all.subspan(first, end - first));
      first = end;
    }
  }
};

}  // namespace wavepatch::detail
