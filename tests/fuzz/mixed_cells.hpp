#pragma once

#include <numeric>
#include <random>

#include "meshes/unstructured/chunk_cells.hpp"

namespace wavepatch::fuzz {

/// Cells of fixed and of variable size, curved ones and polyhedra, in turn. Each lies on a run of
/// points, whose numbers may be shuffled. The last two points belong to no cell.
inline detail::ChunkCells mixed_cells(std::uint32_t count, bool is_shuffled) {
  using enum CellType;
  constexpr std::array<std::pair<CellType, std::uint32_t>, 9> kShapes{{{hexahedron, 8},
                                                                       {tetrahedron, 4},
                                                                       {polyhedron, 4},
                                                                       {polygon, 5},
                                                                       {wedge, 6},
                                                                       {quadratic_triangle, 6},
                                                                       {lagrange_quad, 9},
                                                                       {poly_line, 3},
                                                                       {empty, 0}}};
  std::vector<std::uint32_t> numbers(2 * count + 8);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (is_shuffled) std::ranges::shuffle(numbers, std::mt19937(count));
  detail::ChunkCells cells{2 * count + 10};
  for (std::size_t cell = 0; cell < count; ++cell) {
    const auto [type, size] = kShapes[cell % kShapes.size()];
    cells.add(type, std::span(numbers).subspan(2 * cell, size));
    if (type == polyhedron)
      cells.faces.insert(cells.faces.end(), {4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3});
  }
  return cells;
}

}  // namespace wavepatch::fuzz
