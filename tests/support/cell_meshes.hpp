#pragma once

#include <deque>
#include <numeric>
#include <random>
#include <set>

#include "tests/support/samples.hpp"
#include "wavepatch/support/cell_types.hpp"

// Unstructured meshes that fill a bent box, whole and as the ranks of a simulation have them.
namespace wavepatch::testing {

struct TestMesh {
  /// By columns, the cubes of the lattice are hexahedra, pairs of wedges, or polyhedra. With a
  /// seed, points and cells are in a random order.
  explicit TestMesh(const Index3& cubes, std::optional<unsigned> seed = {}) : size(cubes) {
    const Box lattice{{}, {size[0] + 1, size[1] + 1, size[2] + 1}};
    for_each_index(lattice, [&](const Index3& at) { corners.push_back(at); });
    for_each_index({{}, size}, [&](const Index3& at) { cubes_of_cells.push_back(at); });
    if (seed) {
      std::mt19937 random(*seed);
      std::ranges::shuffle(corners, random);
      std::ranges::shuffle(cubes_of_cells, random);
    }
    std::vector<std::int64_t> numbers(corners.size());
    const auto place = [&](const Index3& at) {
      return at[0] + lattice.hi[0] * (at[1] + lattice.hi[1] * at[2]);
    };
    for (std::int64_t p = 0; p < points(); ++p) numbers[place(corners[p])] = p;
    for (const Index3& cube : std::exchange(cubes_of_cells, {})) {
      std::array<std::int64_t, 8> at{};
      for (int i = 0; i < 8; ++i)
        at[i] =
            numbers[place({cube[0] + ((i ^ i >> 1) & 1), cube[1] + (i >> 1 & 1), cube[2] + i / 4})];
      add_cube(cube, at);
    }
  }

  [[nodiscard]] std::int64_t points() const { return std::ssize(corners); }
  [[nodiscard]] std::array<double, 3> position(std::int64_t point) const {
    const auto [x, y, z] = corners[point];
    return {static_cast<double>(x) + 0.3 * std::sin(0.2 * static_cast<double>(y)) + drift,
            static_cast<double>(y), 0.5 * static_cast<double>(z)};
  }
  [[nodiscard]] double on_point(std::int64_t point) const {
    return turbulent(corners[point]) + drift;
  }
  [[nodiscard]] float on_cell(std::int64_t cell) const {
    return static_cast<float>(smooth(cubes_of_cells[cell]));
  }
  [[nodiscard]] std::span<const std::int64_t> points_of(std::int64_t cell) const {
    return std::span(cells.connectivity)
        .first(cells.offsets[cell + 1])
        .subspan(cells.offsets[cell]);
  }
  /// They need all 64 bits.
  static std::int64_t id_of(std::int64_t number) { return (std::int64_t{1} << 60) - 3 * number; }
  static std::int64_t number_of(std::int64_t id) { return (id_of(0) - id) / 3; }

  Index3 size;
  double drift = 0;
  std::vector<Index3> corners;
  std::vector<Index3> cubes_of_cells;
  Cells cells;
  /// By cell, its entries in `cells.faces`.
  std::vector<std::vector<std::int64_t>> faces;

 private:
  void add_cube(const Index3& cube, const std::array<std::int64_t, 8>& at) {
    const auto add = [&](CellType type, std::initializer_list<int> places) {
      cells.types.push_back(type);
      for (const int place : places) cells.connectivity.push_back(at[place]);
      cells.offsets.push_back(std::ssize(cells.connectivity));
      cubes_of_cells.push_back(cube);
      faces.emplace_back();
    };
    const std::int64_t sort = (cube[0] + 2 * cube[1]) % 7;
    if (sort == 1) {
      add(CellType::wedge, {0, 2, 1, 4, 6, 5});
      return add(CellType::wedge, {0, 3, 2, 4, 7, 6});
    }
    add(sort == 2 ? CellType::polyhedron : CellType::hexahedron, {0, 1, 2, 3, 4, 5, 6, 7});
    if (sort != 2) return;
    faces.back() = {6,     4,     at[0], at[3], at[2], at[1], 4,     at[4], at[5], at[6], at[7],
                    4,     at[0], at[1], at[5], at[4], 4,     at[1], at[2], at[6], at[5], 4,
                    at[2], at[3], at[7], at[6], 4,     at[3], at[0], at[4], at[7]};
    cells.faces.insert(cells.faces.end(), faces.back().begin(), faces.back().end());
  }
};

/// Holds the arrays of pieces that are slabs across x, with a layer of ghosts whose values are
/// wrong. The fields are "p" on the points and "c" on the cells.
class MeshPieces {
 public:
  OutputUnstructured& add_mesh(OutputStep& step, double tolerance, const std::string& name = {}) {
    mesh_ = &step.add_unstructured(name);
    mesh_->add_field<double>("p", {.tolerance = tolerance});
    mesh_->add_field<double>(kPosition, {.components = 3});
    mesh_->add_field<float>("c", {.centering = Centering::cell, .tolerance = tolerance});
    return *mesh_;
  }

  OutputPiece& add(const TestMesh& whole, std::int64_t slab, std::int64_t slabs) {
    const std::int64_t first = whole.size[0] * slab / slabs;
    const std::int64_t end = whole.size[0] * (slab + 1) / slabs;
    Arrays& own = arrays_.emplace_back();
    std::vector<std::int32_t> local(whole.points(), -1);
    for (std::int64_t p = 0; p < whole.points() && first < end; ++p) {
      const std::int64_t x = whole.corners[p][0];
      if (x < first - 1 || x > end + 1) continue;
      local[p] = static_cast<std::int32_t>(own.point_ids.size());
      own.point_ids.push_back(TestMesh::id_of(p));
      own.positions.push_back(whole.position(p));
      // The upper slab owns the points between two, so the first rank is not always the owner.
      own.ghost_points.push_back(x < first || (x >= end && x < whole.size[0]) || x > end ? 1 : 0);
      own.on_points.push_back(own.ghost_points.back() != 0 ? 1e30 : whole.on_point(p));
    }
    for (std::int64_t c = 0; c < whole.cells.count() && first < end; ++c) {
      const std::int64_t x = whole.cubes_of_cells[c][0];
      if (x >= first - 1 && x <= end) add_cell(whole, c, x < first || x == end, local, own);
    }
    const auto points = std::ssize(own.point_ids);
    mesh_->fields[0].add_array(points, own.on_points.data());
    mesh_->fields[1].add_array(points, points > 0 ? own.positions[0].data() : nullptr);
    mesh_->fields[2].add_array(std::ssize(own.types), own.on_cells.data());
    return mesh_->add_piece({.points = points,
                             .cell_types = own.types,
                             .offsets = own.offsets,
                             .connectivity = own.connectivity,
                             .faces = own.faces,
                             .point_ids = own.point_ids,
                             .cell_ids = own.cell_ids,
                             .ghost_points = own.ghost_points,
                             .ghost_cells = own.ghost_cells});
  }

  struct Arrays {
    std::vector<CellType> types;
    std::vector<std::int32_t> offsets{0}, connectivity, faces;
    std::vector<std::int64_t> point_ids, cell_ids;
    std::vector<std::uint8_t> ghost_points, ghost_cells;
    std::vector<std::array<double, 3>> positions;
    std::vector<double> on_points;
    std::vector<float> on_cells;
  };
  Arrays& last() { return arrays_.back(); }

 private:
  static void add_cell(const TestMesh& whole, std::int64_t cell, bool is_ghost,
                       const std::vector<std::int32_t>& local, Arrays& own) {
    own.types.push_back(whole.cells.types[cell]);
    for (const std::int64_t p : whole.points_of(cell)) own.connectivity.push_back(local[p]);
    own.offsets.push_back(static_cast<std::int32_t>(own.connectivity.size()));
    const std::vector<std::int64_t>& faces = whole.faces[cell];
    for (std::size_t i = 0; i < faces.size(); ++i)
      own.faces.push_back(i == 0 || i % 5 == 1 ? static_cast<std::int32_t>(faces[i])
                                               : local[faces[i]]);
    own.cell_ids.push_back(TestMesh::id_of(cell));
    own.ghost_cells.push_back(is_ghost ? 1 : 0);
    own.on_cells.push_back(is_ghost ? -1e30F : whole.on_cell(cell));
  }

  OutputUnstructured* mesh_ = nullptr;
  std::deque<Arrays> arrays_;
};

/// Each of its cells and points is the one of `whole` that its id names.
inline ::testing::AssertionResult is_part_of(const TestMesh& whole, const MeshPiece& piece,
                                             double tolerance) {
  const auto failure = [](const char* what, std::int64_t place) {
    return ::testing::AssertionFailure() << what << ' ' << place << " is wrong";
  };
  const std::span positions = piece.values<double>(kPosition);
  const std::span on_points = piece.values<double>("p");
  const std::span on_cells = piece.values<float>("c");
  for (std::int64_t p = 0; p < piece.points; ++p) {
    const std::int64_t number = TestMesh::number_of(piece.point_ids[p]);
    if (!std::ranges::equal(positions.subspan(3 * p, 3), whole.position(number)) ||
        !(std::abs(on_points[p] - whole.on_point(number)) <= tolerance) ||
        (p > 0 && piece.point_numbers[p] <= piece.point_numbers[p - 1]))
      return failure("point", p);
  }
  const auto in_whole = [&](std::int64_t p) { return TestMesh::number_of(piece.point_ids[p]); };
  std::size_t face = 0;
  for (std::int64_t c = 0; c < piece.cells.count(); ++c) {
    const std::int64_t number = TestMesh::number_of(piece.cell_ids[c]);
    const std::span points = std::span(piece.cells.connectivity)
                                 .first(piece.cells.offsets[c + 1])
                                 .subspan(piece.cells.offsets[c]);
    if (piece.cells.types[c] != whole.cells.types[number] ||
        !std::ranges::equal(points, whole.points_of(number), {}, in_whole) ||
        !(std::abs(on_cells[c] - whole.on_cell(number)) <= tolerance) ||
        (c > 0 && piece.cell_numbers[c] <= piece.cell_numbers[c - 1]))
      return failure("cell", c);
    for (std::size_t i = 0; i < whole.faces[number].size(); ++i) {
      const std::int64_t entry = piece.cells.faces.at(face++);
      if ((i == 0 || i % 5 == 1 ? entry : in_whole(entry)) != whole.faces[number][i])
        return failure("a face of cell", c);
    }
  }
  return face == piece.cells.faces.size() ? ::testing::AssertionSuccess() : failure("face", 0);
}

}  // namespace wavepatch::testing
