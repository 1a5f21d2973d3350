#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace wavepatch {

/// The numbers are VTK's, and so is the order of each cell's points.
enum class CellType : std::uint8_t {
  empty = 0,
  vertex = 1,
  poly_vertex = 2,
  line = 3,
  poly_line = 4,
  triangle = 5,
  triangle_strip = 6,
  polygon = 7,
  pixel = 8,
  quad = 9,
  tetrahedron = 10,
  voxel = 11,
  hexahedron = 12,
  wedge = 13,
  pyramid = 14,
  pentagonal_prism = 15,
  hexagonal_prism = 16,
  quadratic_edge = 21,
  quadratic_triangle = 22,
  quadratic_quad = 23,
  quadratic_tetrahedron = 24,
  quadratic_hexahedron = 25,
  quadratic_wedge = 26,
  quadratic_pyramid = 27,
  biquadratic_quad = 28,
  triquadratic_hexahedron = 29,
  quadratic_linear_quad = 30,
  quadratic_linear_wedge = 31,
  biquadratic_quadratic_wedge = 32,
  biquadratic_quadratic_hexahedron = 33,
  biquadratic_triangle = 34,
  cubic_line = 35,
  quadratic_polygon = 36,
  triquadratic_pyramid = 37,
  convex_point_set = 41,
  polyhedron = 42,
  lagrange_curve = 68,
  lagrange_triangle = 69,
  lagrange_quad = 70,
  lagrange_tetrahedron = 71,
  lagrange_hexahedron = 72,
  lagrange_wedge = 73,
  lagrange_pyramid = 74,
  bezier_curve = 75,
  bezier_triangle = 76,
  bezier_quad = 77,
  bezier_tetrahedron = 78,
  bezier_hexahedron = 79,
  bezier_wedge = 80,
  bezier_pyramid = 81,
};

/// The enumerator's name, or nothing for a number that is none.
std::string_view to_string(CellType type);

/// The cells of an unstructured mesh. Points count from 0.
struct Cells {
  std::vector<CellType> types;
  /// Cell i has the points from `connectivity[offsets[i]]` up to `connectivity[offsets[i + 1]]`.
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> connectivity;
  /// For each polyhedron in turn, the number of its faces, and for each of those the number of its
  /// points and then the points.
  std::vector<std::int64_t> faces;

  [[nodiscard]] std::int64_t count() const { return static_cast<std::int64_t>(types.size()); }
};

}  // namespace wavepatch
