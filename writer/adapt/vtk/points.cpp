#include "writer/adapt/vtk/parts.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

/// The cell of each point, if every point is in exactly one.
std::optional<std::vector<std::int64_t>> cells_of_points(const VtkData& mesh) {
  if (mesh.structure.size() < 3 || mesh.structure[2].tuples != mesh.points) return {};
  const auto whole_at = [&](std::size_t array, std::int64_t place) {
    return static_cast<std::int64_t>(real_at(mesh.structure[array], place));
  };
  std::vector<std::int64_t> owners(mesh.points, -1);
  for (std::int64_t cell = 0; cell < mesh.cells; ++cell) {
    for (std::int64_t at = whole_at(1, cell), end = whole_at(1, cell + 1); at < end; ++at) {
      const std::int64_t point = whole_at(2, at);
      if (point < 0 || point >= mesh.points || owners[point] >= 0) return {};
      owners[point] = cell;
    }
  }
  return owners;
}

VtkArray as_reals(const VtkArray& array) {
  if (is_float(array.type.value())) return array;
  const auto reals = std::make_shared<std::vector<double>>(array.tuples * array.components);
  for (std::int64_t i = 0; i < std::ssize(*reals); ++i) (*reals)[i] = real_at(array, i);
  return {{}, {}, Type::float64, array.components, array.tuples, reals->data(), reals};
}

/// Adds the cells' arrays, and their ghost flags to `flags`.
void add_cell_arrays(const VtkData& mesh, PointPiece& piece, std::vector<std::uint8_t>& flags,
                     Annotations& annotations) {
  const MeshArrays cells = arrays_of(mesh, Centering::cell, {mesh.cells, 1, 1}, annotations);
  const auto owners = cells_of_points(mesh);
  if (!owners) {
    for (const auto& entry : cells.arrays) {
      annotations.unstorable.insert(
          {entry.first.name,
           concat("the cell array ", quote(entry.first.name),
                  " cannot be stored: not every particle is in exactly one cell")});
    }
    return;
  }
  const bool in_order = mesh.cells == piece.count && std::is_sorted(owners->begin(), owners->end());
  for (const auto& [array, samples] : cells.arrays) {
    piece.add_array(array, in_order ? samples : gathered(samples, array.type, *owners),
                    annotations);
  }
  if (!cells.ghosts) return;
  flags.resize(piece.count);
  for (std::int64_t i = 0; i < piece.count; ++i) {
    flags[i] |= flags_of_point(cells.ghosts.get()[(*owners)[i]], Centering::cell);
  }
}

}  // namespace

std::pair<ArrayShape, Samples> positions_of(const VtkData& mesh, const Index3& size) {
  const VtkArray& given = mesh.structure.at(0);
  if (!given.type || given.components != 3 || given.tuples != Box{{}, size}.volume())
    reject("it has ", Box{{}, size}.volume(), " points, but not three coordinates for each");
  const VtkArray positions = as_reals(given);
  return {{kPosition, Centering::point, positions.type.value(), 3}, samples_of(positions, size)};
}

PointPiece points_of(const VtkData& mesh, Annotations& annotations) {
  PointPiece piece{{}, mesh.points};
  if (piece.count == 0) return piece;
  const Index3 size{piece.count, 1, 1};
  const auto positions = positions_of(mesh, size);
  piece.add_array(positions.first, positions.second, annotations);

  const MeshArrays points = arrays_of(mesh, Centering::point, size, annotations);
  for (const auto& [array, samples] : points.arrays) piece.add_array(array, samples, annotations);
  std::vector<std::uint8_t> flags;
  if (points.ghosts) flags.assign(points.ghosts.get(), points.ghosts.get() + piece.count);
  if (!mesh.arrays[1].empty() && mesh.cells > 0) {
    add_cell_arrays(mesh, piece, flags, annotations);
  }
  piece.apply_flags(flags);
  return piece;
}

}  // namespace wavepatch::adapt
