#include "measure/compare/cell_pairs.hpp"

#include <numeric>

#include "measure/compare/row_pairs.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

std::span<const std::int64_t> corners_of(const Cells& cells, std::int64_t cell) {
  return std::span(cells.connectivity)
      .subspan(cells.offsets[cell], cells.offsets[cell + 1] - cells.offsets[cell]);
}

bool are_same_cells(const Cells& a, const Cells& b) {
  return a.types == b.types && a.offsets == b.offsets && a.connectivity == b.connectivity &&
         a.faces == b.faces;
}

/// Of a polyhedron's faces, whose points count within the cell.
std::uint64_t hash_faces(std::span<const std::int64_t> faces,
                         std::span<const std::int64_t> corners) {
  std::uint64_t hash = 0;
  for (std::size_t next = 1; next < faces.size(); next += faces[next] + 1) {
    hash = mixed(hash, faces[next]);
    for (const std::int64_t point : faces.subspan(next + 1, faces[next]))
      hash = mixed(hash, std::ranges::find(corners, point) - corners.begin());
  }
  return hash;
}

/// A cell has the type, the faces and the exact coordinates of its partner, and about its centre.
RowKeys keys_of_cells(const Both<const Mesh*>& meshes, const RowKeys& of_points) {
  const std::size_t axes = of_points.reach.size();
  RowKeys keys{{}, {}, of_points.reach};
  for (double& reach : keys.reach) reach *= 1.001;  // For the rounding of the sums.
  for (int side = 0; side < 2; ++side) {
    const Cells& cells = *meshes[side]->cells;
    const std::vector<std::size_t> starts = face_starts(cells);
    keys.places[side].resize(cells.count() * axes);
    for (std::int64_t cell = 0; cell < cells.count(); ++cell) {
      const std::span<const std::int64_t> corners = corners_of(cells, cell);
      const auto faces =
          std::span(cells.faces).subspan(starts[cell], starts[cell + 1] - starts[cell]);
      std::uint64_t hash = mixed(static_cast<int>(cells.types[cell]), hash_faces(faces, corners));
      for (const std::int64_t point : corners) {
        hash = mixed(hash, of_points.hashes[side][point]);
        for (std::size_t axis = 0; axis < axes; ++axis) {
          keys.places[side][cell * axes + axis] +=
              of_points.places[side][point * axes + axis] / static_cast<double>(corners.size());
        }
      }
      keys.hashes[side].push_back(hash);
    }
  }
  return keys;
}

/// The points that no cell has, and their keys.
std::pair<Both<std::vector<std::int64_t>>, RowKeys> loose_points(const Both<const Mesh*>& meshes,
                                                                 const RowKeys& of_points) {
  const std::size_t axes = of_points.reach.size();
  Both<std::vector<std::int64_t>> points;
  RowKeys keys{{}, {}, of_points.reach};
  for (int side = 0; side < 2; ++side) {
    std::vector<bool> is_used(of_points.hashes[side].size());
    for (const std::int64_t point : meshes[side]->cells->connectivity) is_used[point] = true;
    for (std::int64_t point = 0; point < std::ssize(is_used); ++point) {
      if (is_used[point]) continue;
      points[side].push_back(point);
      keys.hashes[side].push_back(of_points.hashes[side][point]);
      std::copy_n(of_points.places[side].begin() + point * std::ssize(of_points.reach), axes,
                  std::back_inserter(keys.places[side]));
    }
  }
  return {points, keys};
}

/// The corners of cells that belong together do so too.
void pair_corners(const Both<const Mesh*>& meshes, CellPairs& pairs) {
  std::vector<Both<std::int64_t>> corners;
  for (std::size_t cell = 0; cell < pairs.cells[0].size(); ++cell) {
    const auto first = corners_of(*meshes[0]->cells, pairs.cells[0][cell]);
    const auto second = corners_of(*meshes[1]->cells, pairs.cells[1][cell]);
    for (std::size_t i = 0; i < first.size() && i < second.size(); ++i)
      corners.push_back({first[i], second[i]});
  }
  std::vector<Both<std::int64_t>> distinct = corners;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  for (const Both<std::int64_t>& point : distinct) {
    for (int side = 0; side < 2; ++side) pairs.points[side].push_back(point[side]);
  }
  pairs.joined.types = meshes[0]->cells->types;
  pairs.joined.offsets = meshes[0]->cells->offsets;
  for (const Both<std::int64_t>& corner : corners)
    pairs.joined.connectivity.push_back(std::ranges::lower_bound(distinct, corner) -
                                        distinct.begin());
}

}  // namespace

std::optional<CellPairs> pair_cells(const Both<const Mesh*>& meshes, Findings& findings) {
  const Both<const Samples*> position{meshes[0]->find(kPosition), meshes[1]->find(kPosition)};
  const Both<std::int64_t> points{position[0]->rows(), position[1]->rows()};
  const Both<std::int64_t> cells{meshes[0]->cells->count(), meshes[1]->cells->count()};
  const auto differ = [&](const auto&... parts) {
    findings.differ(concat(meshes[0]->describe(), " has ", parts...));
    return std::nullopt;
  };
  if (cells[0] != cells[1])
    return differ(findings.contrast(counted(cells[0], "cell"), concat(cells[1])));
  if (points[0] == points[1] && are_same_cells(*meshes[0]->cells, *meshes[1]->cells))
    return CellPairs{true};

  const RowKeys of_points = RowKeys::of({position}, points);
  CellPairs pairs;
  pairs.cells[0].resize(cells[0]);
  std::iota(pairs.cells[0].begin(), pairs.cells[0].end(), 0);
  pairs.cells[1].assign(cells[0], kUnpaired);
  if (const std::int64_t left = pair_rows(keys_of_cells(meshes, of_points), pairs.cells[1]))
    return differ(counted(left, "cell"), " in ", findings.name(0), " that ", findings.name(1),
                  " lacks");
  pair_corners(meshes, pairs);

  const auto [loose, keys] = loose_points(meshes, of_points);
  std::vector<std::int64_t> partners(loose[0].size(), kUnpaired);
  if (loose[0].size() != loose[1].size() || pair_rows(keys, partners) > 0)
    return differ("other points outside its cells");
  for (std::size_t i = 0; i < partners.size(); ++i) {
    pairs.points[0].push_back(loose[0][i]);
    pairs.points[1].push_back(loose[1][partners[i]]);
  }
  findings.note(concat(
      meshes[0]->describe(), " has the same cells in another order",
      points[0] == points[1]
          ? ""
          : concat(", on ", findings.contrast(counted(points[0], "point"), concat(points[1])))));
  return pairs;
}

}  // namespace wavepatch::measure
