#include "meshes/unstructured/write/coarsening.hpp"

#include <set>

#include "meshes/unstructured/write/faces.hpp"
#include "meshes/unstructured/write/halving.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::detail {
namespace {

// Over all ranks. Software rendering draws so much in the time that opening a dataset takes.
constexpr double kSurfaceClusters = 12000;
constexpr double kInnerClusters = 12000;

constexpr std::uint32_t kNoLeader = UINT32_MAX;

/// The unit normals of the faces around each point of the surface.
class SurfaceNormals {
 public:
  SurfaceNormals(const LocalMesh& mesh, std::span<const CutChunk> surfaces)
      : places_(mesh.flags.size(), kNoLeader) {
    for (const CutChunk& surface : surfaces) {
      for (std::size_t face = 0; face < surface.cells.count(); ++face)
        add(mesh, surface.cells.points_of(face));
    }
  }

  [[nodiscard]] std::size_t points() const { return sums_.size(); }
  [[nodiscard]] bool has(std::uint32_t point) const { return places_[point] != kNoLeader; }

  /// 0 where the surface is flat, and more at edges and corners.
  [[nodiscard]] float sharpness(std::uint32_t point) const {
    if (!has(point)) return 0;
    const auto [x, y, z, count] = sums_[places_[point]];
    return count > 0 ? 1 - std::sqrt(x * x + y * y + z * z) / count : 0;
  }

 private:
  void add(const LocalMesh& mesh, std::span<const std::uint32_t> face) {
    const auto edge = [&](std::size_t to) {
      const auto [x, y, z] =
          place_from(mesh.positions[face[0]], mesh.positions[face[to % face.size()]]);
      return std::array<double, 3>{x, y, z};
    };
    const std::array a = edge(1);
    const std::array b = edge(2);
    const std::array normal{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                            a[0] * b[1] - a[1] * b[0]};
    const double length =
        std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (const std::uint32_t point : face) {
      if (!has(point)) {
        places_[point] = static_cast<std::uint32_t>(sums_.size());
        sums_.emplace_back();
      }
      for (int i = 0; i < 4 && length > 0; ++i)
        sums_[places_[point]][i] += i < 3 ? static_cast<float>(normal[i] / length) : 1;
    }
  }

  std::vector<std::uint32_t> places_;
  /// And last their number.
  std::vector<std::array<float, 4>> sums_;
};

/// The sharpest point, so that the mesh keeps its edges; among equals, the one in the middle.
std::uint32_t leader_of(std::span<const PlacedItem> cluster, const SurfaceNormals& normals) {
  std::array<double, 3> middle{};
  for (const PlacedItem& point : cluster) {
    for (int axis = 0; axis < 3; ++axis) middle[axis] += point.place[axis];
  }
  for (double& along : middle) along /= static_cast<double>(cluster.size());
  std::pair<int, double> best{-1, 0};
  std::uint32_t leader = cluster[0].number;
  for (const PlacedItem& point : cluster) {
    std::pair<int, double> merit{static_cast<int>(8 * normals.sharpness(point.number)), 0};
    for (int axis = 0; axis < 3; ++axis) merit.second -= std::abs(point.place[axis] - middle[axis]);
    if (merit > best) std::tie(best, leader) = std::pair(merit, point.number);
  }
  return leader;
}

/// Collects points, segments, triangles and tetrahedra, each once.
class Simplices {
 public:
  /// A polygon as a fan from its lowest point, as its neighbour's face has it too. With an `apex`,
  /// the tetrahedra from there to those triangles.
  void add_face(std::span<const std::uint32_t> face, std::uint32_t cell,
                std::uint32_t apex = kNoLeader) {
    if (face.size() < 3)
      return add({face[0], face.size() > 1 ? face[1] : kNoLeader}, face.size(), cell);
    const std::size_t first = std::ranges::min_element(face) - face.begin();
    for (std::size_t i = 1; i + 1 < face.size(); ++i) {
      add({face[(first + i) % face.size()], face[first], face[(first + i + 1) % face.size()], apex},
          apex == kNoLeader ? 3 : 4, cell);
    }
  }

  CutChunk made;

 private:
  void add(const std::array<std::uint32_t, 4>& corners, std::size_t count, std::uint32_t cell) {
    for (std::size_t b = 1; b < count; ++b) {
      if (std::count(corners.begin(), corners.begin() + b, corners[b]) > 0) return;
    }
    std::array<std::uint32_t, 4> sorted{kNoLeader, kNoLeader, kNoLeader, kNoLeader};
    std::copy_n(corners.begin(), count, sorted.begin());
    std::ranges::sort(sorted);
    if (!known_.insert(sorted).second) return;
    // A tetrahedron's first face looks at its apex, and a triangle keeps the turn of its face.
    std::array points = corners;
    if (count == 3) std::swap(points[0], points[1]);
    made.cells.add(count == 4 ? CellType::tetrahedron : type_of_face(count),
                   {points.data(), count});
    made.cell_places.push_back(cell);
  }

  std::set<std::array<std::uint32_t, 4>> known_;
};

bool has_four_different(std::span<const std::uint32_t> points) {
  std::array<std::uint32_t, 3> seen{points[0], points[0], points[0]};
  std::size_t count = 1;
  for (const std::uint32_t point : points) {
    if (point == seen[0] || point == seen[1] || point == seen[2]) continue;
    if (count == seen.size()) return true;
    seen[count++] = point;
  }
  return false;
}

}  // namespace

Coarsening::Coarsening(const Ranks& ranks, const LocalMesh& mesh, std::span<const CutChunk> chunks,
                       std::span<const CutChunk> surfaces)
    : leaders_(mesh.flags.size(), kNoLeader) {
  const SurfaceNormals normals(mesh, surfaces);
  std::array<std::uint64_t, 2> counts{mesh.flags.size(), normals.points()};
  ranks.sum(counts);
  const double inner = std::max(static_cast<double>(counts[0]) / kInnerClusters, 1.0);
  const double outer = std::max(static_cast<double>(counts[1]) / kSurfaceClusters, 1.0);
  // Points on the surface, and those that ranks share, make clusters of their own. Otherwise the
  // mesh would shrink, and come apart between the ranks.
  const std::array sizes{inner, inner / 4, outer, std::sqrt(outer)};
  for (const CutChunk& chunk : chunks) {
    check_interruption();
    std::array<std::vector<PlacedItem>, 4> sorts;
    for (const std::uint32_t point : chunk.point_places) {
      if (leaders_[point] != kNoLeader) continue;
      sorts[(normals.has(point) ? 2 : 0) + ((mesh.flags[point] & LocalMesh::kShared) != 0 ? 1 : 0)]
          .push_back(
              {place_from(mesh.positions[chunk.point_places[0]], mesh.positions[point]), point});
    }
    for (std::size_t sort = 0; sort < sorts.size(); ++sort) {
      const double clusters = static_cast<double>(sorts[sort].size()) / std::max(sizes[sort], 1.0);
      for_each_group(sorts[sort], static_cast<std::size_t>(clusters), [&](auto cluster) {
        const std::uint32_t leader = leader_of(cluster, normals);
        for (const PlacedItem& point : cluster) leaders_[point.number] = leader;
      });
    }
  }
}

CutChunk Coarsening::of_surface(const CutChunk& surface) const {
  Simplices simplices;
  std::vector<std::uint32_t> face;
  for (std::size_t cell = 0; cell < surface.cells.count(); ++cell) {
    face.clear();
    for (const std::uint32_t point : surface.cells.points_of(cell)) face.push_back(leaders_[point]);
    simplices.add_face(face, surface.cell_places[cell]);
  }
  return std::move(simplices.made);
}

CutChunk Coarsening::of_cells(const CutChunk& chunk) const {
  Simplices simplices;
  FaceLister lister;
  std::vector<std::uint32_t> leaders;
  leaders.reserve(chunk.point_places.size());
  for (const std::uint32_t point : chunk.point_places) leaders.push_back(leaders_[point]);
  std::vector<std::uint32_t> points;
  chunk.cells.for_each_cell([&](std::size_t cell, std::span<const std::uint32_t> faces) {
    const std::span<const std::uint32_t> own = chunk.cells.points_of(cell);
    points.resize(own.size());
    std::ranges::transform(own, points.begin(),
                           [&](std::uint32_t point) { return leaders[point]; });
    const CellShape& shape = shape_of(chunk.cells.types[cell]);
    const bool is_solid = shape.dimensions == 3;
    if (is_solid && !has_four_different(points)) return;
    const std::size_t corners = shape.linear == CellType::polyhedron
                                    ? points.size()
                                    : static_cast<std::size_t>(shape_of(shape.linear).points);
    const std::uint32_t apex =
        is_solid ? *std::min_element(points.begin(), points.begin() + corners) : kNoLeader;
    lister.run(chunk.cells.types[cell], points, faces,
               [&](auto face) { simplices.add_face(face, chunk.cell_places[cell], apex); });
  });
  return std::move(simplices.made);
}

}  // namespace wavepatch::detail
