#include "wavepatch/support/cell_types.hpp"

#include <array>

#include "wavepatch/support/text.hpp"

namespace wavepatch {
namespace detail {
namespace {

constexpr std::array<CellShape, 256> make_shapes() {
  using enum CellType;
  std::array<CellShape, 256> shapes{};
  const auto set = [&](CellType type, const CellShape& shape) {
    shapes[static_cast<std::size_t>(type)] = shape;
  };
  set(empty, {"empty", empty, 0, 0});
  set(vertex, {"vertex", vertex, 0, 1});
  set(poly_vertex, {"poly_vertex", poly_vertex, 0, 1, true});
  set(line, {"line", line, 1, 2});
  set(poly_line, {"poly_line", poly_line, 1, 1, true});
  set(triangle, {"triangle", triangle, 2, 3});
  set(triangle_strip, {"triangle_strip", triangle_strip, 2, 3, true});
  set(polygon, {"polygon", polygon, 2, 3, true});
  set(pixel, {"pixel", pixel, 2, 4});
  set(quad, {"quad", quad, 2, 4});
  set(tetrahedron, {"tetrahedron", tetrahedron, 3, 4});
  set(voxel, {"voxel", voxel, 3, 8});
  set(hexahedron, {"hexahedron", hexahedron, 3, 8});
  set(wedge, {"wedge", wedge, 3, 6});
  set(pyramid, {"pyramid", pyramid, 3, 5});
  set(pentagonal_prism, {"pentagonal_prism", pentagonal_prism, 3, 10});
  set(hexagonal_prism, {"hexagonal_prism", hexagonal_prism, 3, 12});
  set(quadratic_edge, {"quadratic_edge", line, 1, 3});
  set(quadratic_triangle, {"quadratic_triangle", triangle, 2, 6});
  set(quadratic_quad, {"quadratic_quad", quad, 2, 8});
  set(quadratic_tetrahedron, {"quadratic_tetrahedron", tetrahedron, 3, 10});
  set(quadratic_hexahedron, {"quadratic_hexahedron", hexahedron, 3, 20});
  set(quadratic_wedge, {"quadratic_wedge", wedge, 3, 15});
  set(quadratic_pyramid, {"quadratic_pyramid", pyramid, 3, 13});
  set(biquadratic_quad, {"biquadratic_quad", quad, 2, 9});
  set(triquadratic_hexahedron, {"triquadratic_hexahedron", hexahedron, 3, 27});
  set(quadratic_linear_quad, {"quadratic_linear_quad", quad, 2, 6});
  set(quadratic_linear_wedge, {"quadratic_linear_wedge", wedge, 3, 12});
  set(biquadratic_quadratic_wedge, {"biquadratic_quadratic_wedge", wedge, 3, 18});
  set(biquadratic_quadratic_hexahedron, {"biquadratic_quadratic_hexahedron", hexahedron, 3, 24});
  set(biquadratic_triangle, {"biquadratic_triangle", triangle, 2, 7});
  set(cubic_line, {"cubic_line", line, 1, 4});
  set(quadratic_polygon, {"quadratic_polygon", polygon, 2, 6, true});
  set(triquadratic_pyramid, {"triquadratic_pyramid", pyramid, 3, 19});
  set(convex_point_set, {"convex_point_set", convex_point_set, 3, 4, true});
  set(polyhedron, {"polyhedron", polyhedron, 3, 4, true});
  set(lagrange_curve, {"lagrange_curve", line, 1, 2, true});
  set(lagrange_triangle, {"lagrange_triangle", triangle, 2, 3, true});
  set(lagrange_quad, {"lagrange_quad", quad, 2, 4, true});
  set(lagrange_tetrahedron, {"lagrange_tetrahedron", tetrahedron, 3, 4, true});
  set(lagrange_hexahedron, {"lagrange_hexahedron", hexahedron, 3, 8, true});
  set(lagrange_wedge, {"lagrange_wedge", wedge, 3, 6, true});
  set(lagrange_pyramid, {"lagrange_pyramid", pyramid, 3, 5, true});
  set(bezier_curve, {"bezier_curve", line, 1, 2, true});
  set(bezier_triangle, {"bezier_triangle", triangle, 2, 3, true});
  set(bezier_quad, {"bezier_quad", quad, 2, 4, true});
  set(bezier_tetrahedron, {"bezier_tetrahedron", tetrahedron, 3, 4, true});
  set(bezier_hexahedron, {"bezier_hexahedron", hexahedron, 3, 8, true});
  set(bezier_wedge, {"bezier_wedge", wedge, 3, 6, true});
  set(bezier_pyramid, {"bezier_pyramid", pyramid, 3, 5, true});
  return shapes;
}

constexpr std::array<CellShape, 256> kShapes = make_shapes();

/// Whether `holds(n)` for some n of at least 2 points along an edge, with `size(n)` up to `points`.
template <class Size, class Holds>
bool for_some_edge(std::int64_t points, const Size& size, const Holds& holds) {
  for (std::int64_t n = 2; size(n) <= points; ++n) {
    if (holds(size(n))) return true;
  }
  return false;
}

/// The degree may differ from axis to axis.
bool is_lattice(std::int64_t points, int axes) {
  if (axes == 1) return points >= 2;
  for (std::int64_t n = 2; n * n <= points; ++n) {
    if (points % n == 0 && is_lattice(points / n, axes - 1)) return true;
  }
  return false;
}

bool fits_some_degree(CellType linear, std::int64_t points) {
  const auto triangle = [](std::int64_t n) { return n * (n + 1) / 2; };
  const auto tetrahedron = [](std::int64_t n) { return n * (n + 1) * (n + 2) / 6; };
  const auto is_all = [&](std::int64_t size) { return size == points; };
  const auto is_layer = [&](std::int64_t size) { return points % size == 0 && size < points; };
  // VTK also has quadratic cells with a point in each face.
  switch (linear) {
    case CellType::triangle:
      return points == 7 || for_some_edge(points, triangle, is_all);
    case CellType::tetrahedron:
      return points == 15 || for_some_edge(points, tetrahedron, is_all);
    case CellType::wedge:
      return for_some_edge(points, triangle, is_layer);
    case CellType::quad:
      return is_lattice(points, 2);
    case CellType::hexahedron:
      return is_lattice(points, 3);
    case CellType::polygon:
      return points % 2 == 0;
    default:
      return true;
  }
}

}  // namespace

const CellShape& shape_of(CellType type) {
  return kShapes[static_cast<std::size_t>(type)];
}

std::optional<CellType> cell_type_numbered(std::int64_t number) {
  if (number < 0 || number >= std::ssize(kShapes) || kShapes[number].name.empty()) return {};
  return static_cast<CellType>(number);
}

std::optional<CellType> cell_type_named(std::string_view name) {
  return cell_type_numbered(std::ranges::find(kShapes, name, &CellShape::name) - kShapes.begin());
}

bool can_have_points(CellType type, std::int64_t points) {
  const CellShape& shape = shape_of(type);
  if (shape.name.empty() || points < shape.points) return false;
  if (!shape.is_variable) return points == shape.points;
  return shape.linear == type || fits_some_degree(shape.linear, points);
}

std::optional<int> poly_data_list(CellType type) {
  if (type == CellType::triangle_strip) return 3;
  if (type > CellType::quad || type == CellType::pixel) return std::nullopt;
  return shape_of(type).dimensions;
}

CellType type_in_poly_data(int list, std::int64_t points) {
  using enum CellType;
  if (points == 0) return empty;
  if (list == 0) return points == 1 ? vertex : poly_vertex;
  if (list == 1) return points == 2 ? line : poly_line;
  if (list == 3) return triangle_strip;
  return points == 3 ? triangle : points == 4 ? quad : polygon;
}

std::string describe_mesh(std::string_view kind, std::string_view name) {
  return concat("the ", kind, " mesh", name.empty() ? "" : ' ' + quote(name));
}

}  // namespace detail

std::string_view to_string(CellType type) {
  return detail::shape_of(type).name;
}

}  // namespace wavepatch
