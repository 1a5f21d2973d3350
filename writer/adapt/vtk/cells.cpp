#include "wavepatch/support/cell_types.hpp"
#include "writer/adapt/vtk/parts.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

IntegerArray integers_of(const VtkArray& array, CellPiece& piece) {
  if (!array.type || is_float(*array.type)) reject("its cells are not arrays of integers");
  piece.owners.push_back(array.owner);
  return {*array.type, array.numbers, array.tuples * array.components};
}

std::int64_t whole_at(const VtkArray& array, std::int64_t place) {
  if (place < 0 || place >= array.tuples * array.components)
    reject("the lists of its cells do not match each other");
  return static_cast<std::int64_t>(real_at(array, place));
}

/// Poly data numbers its vertices, lines, polygons and strips in turn.
void take_poly_data(const VtkData& mesh, CellPiece& piece) {
  std::vector<CellType> types;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> connectivity;
  for (int list = 0; list < 4; ++list) {
    const VtkArray& ends = mesh.structure.at(1 + 2 * list);
    const VtkArray& points = mesh.structure.at(2 + 2 * list);
    const std::int64_t first = offsets.back();
    for (std::int64_t cell = 1; cell < ends.tuples; ++cell) {
      const std::int64_t end = first + whole_at(ends, cell);
      types.push_back(type_in_poly_data(list, end - offsets.back()));
      offsets.push_back(end);
    }
    // The usual surface has only one list, which need not be copied.
    if (std::ssize(types) == mesh.cells && first == 0) {
      piece.cells.connectivity = integers_of(points, piece);
      break;
    }
    for (std::int64_t i = 0; i < points.tuples; ++i) connectivity.push_back(whole_at(points, i));
  }
  if (!connectivity.empty()) piece.cells.connectivity = piece.keep(std::move(connectivity));
  piece.cells.cell_types = piece.keep(std::move(types));
  piece.cells.offsets = piece.keep(std::move(offsets));
}

/// `lists` are those after the types in VtkData::structure.
std::vector<std::int64_t> faces_of_polyhedra(const VtkArray& types,
                                             std::span<const VtkArray> lists) {
  std::vector<std::int64_t> faces;
  const auto copy = [&](const VtkArray& from, std::int64_t first, std::int64_t end) {
    faces.push_back(end - first);
    for (; first < end; ++first) faces.push_back(whole_at(from, first));
  };
  for (std::int64_t cell = 0; cell < types.tuples; ++cell) {
    if (whole_at(types, cell) != static_cast<int>(CellType::polyhedron)) continue;
    std::int64_t at = whole_at(lists[1], cell);
    if (lists.size() == 2) {
      for (std::int64_t left = faces.emplace_back(at < 0 ? 0 : whole_at(lists[0], at++)); left > 0;
           --left) {
        const std::int64_t end = at + 1 + std::max<std::int64_t>(whole_at(lists[0], at), 0);
        copy(lists[0], at + 1, end);
        at = end;
      }
      continue;
    }
    for (std::int64_t left = faces.emplace_back(whole_at(lists[1], cell + 1) - at); left > 0;
         --left) {
      const std::int64_t face = whole_at(lists[0], at++);
      copy(lists[3], whole_at(lists[2], face), whole_at(lists[2], face + 1));
    }
  }
  return faces;
}

}  // namespace

CellPiece cells_of(const VtkData& mesh, Annotations& annotations) {
  CellPiece piece{.shape = {{}, mesh.kind == VtkData::Kind::poly_data},
                  .cell_count = mesh.cells,
                  .cells = {.points = mesh.points}};
  if (piece.shape.is_poly_data) {
    take_poly_data(mesh, piece);
  } else {
    piece.cells.offsets = integers_of(mesh.structure.at(1), piece);
    piece.cells.connectivity = integers_of(mesh.structure.at(2), piece);
    piece.cells.cell_types = integers_of(mesh.structure.at(3), piece);
    if (mesh.structure.size() > 4)
      piece.cells.faces =
          piece.keep(faces_of_polyhedra(mesh.structure[3], std::span(mesh.structure).subspan(4)));
  }
  for (const Centering centering : {Centering::point, Centering::cell}) {
    MeshArrays found = arrays_of(mesh, centering, {piece.count(centering), 1, 1}, annotations);
    piece.arrays.merge(found.arrays);
    piece.ghosts[static_cast<int>(centering)] = found.ghosts;
    const std::vector<VtkArray>& all = mesh.arrays[static_cast<int>(centering)];
    const auto ids = std::ranges::find(all, true, &VtkArray::is_global_ids);
    piece.take_ids(centering, ids != all.end() ? name_of(*ids, ids - all.begin()) : "");
  }
  add_positions(positions_of(mesh, {mesh.points, 1, 1}), piece.arrays, annotations);
  return piece;
}

}  // namespace wavepatch::adapt
