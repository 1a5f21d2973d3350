#include "meshes/unstructured/write/local_mesh.hpp"

#include <cmath>

#include "meshes/unstructured/chunk_cells.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::detail {
namespace {

/// Half of what 32 bits number, since a rank's imports are numbered after its points.
constexpr std::int64_t kMostPerRank = INT32_MAX;
/// So that a chunk has room for the faces that such a cell shows.
constexpr std::int64_t kLargestCell = kMostChunkEntries / 8;

struct NamedArray {
  const char* name;
  IntegerArray OutputPiece::*member;
  std::optional<Centering> one_for_each;
};

constexpr std::array kPieceArrays{
    NamedArray{"cell_types", &OutputPiece::cell_types, Centering::cell},
    NamedArray{"offsets", &OutputPiece::offsets, {}},
    NamedArray{"connectivity", &OutputPiece::connectivity, {}},
    NamedArray{"faces", &OutputPiece::faces, {}},
    NamedArray{"point_ids", &OutputPiece::point_ids, Centering::point},
    NamedArray{"cell_ids", &OutputPiece::cell_ids, Centering::cell},
    NamedArray{"ghost_points", &OutputPiece::ghost_points, Centering::point},
    NamedArray{"ghost_cells", &OutputPiece::ghost_cells, Centering::cell},
    NamedArray{"point_numbers", &OutputPiece::point_numbers, Centering::point},
    NamedArray{"cell_numbers", &OutputPiece::cell_numbers, Centering::cell}};

/// Calls `visit(value)` for `count` entries from `first` on.
template <class Visit>
void for_each_entry(const IntegerArray& array, std::int64_t first, std::int64_t count,
                    const Visit& visit) {
  with_type(array.type, [&]<class T>(T /*zero*/) {
    if constexpr (std::is_integral_v<T>) {
      const auto* bytes = static_cast<const std::byte*>(array.values);
      for (std::int64_t i = first; i < first + count; ++i)
        visit(static_cast<std::int64_t>(load<T>(bytes + i * sizeof(T))));
    }
  });
}

std::int64_t entry_at(const IntegerArray& array, std::int64_t place) {
  std::int64_t entry = 0;
  for_each_entry(array, place, 1, [&](std::int64_t value) { entry = value; });
  return entry;
}

std::int64_t count_cells(const OutputPiece& piece) {
  if (piece.offsets.count > 0) return piece.offsets.count - 1;
  if (piece.cell_types.count > 0 || piece.connectivity.count == 0) return piece.cell_types.count;
  const CellShape& shape = shape_of(piece.cell_type);
  if (shape.points == 0) reject("it has a connectivity, but no cell type");
  if (shape.is_variable) reject("cells of the type ", shape.name, " need offsets");
  if (piece.connectivity.count % shape.points != 0) {
    reject("cell ", piece.connectivity.count / shape.points, " is cut short: the connectivity has ",
           piece.connectivity.count, " entries, and a ", shape.name, " takes ", shape.points);
  }
  return piece.connectivity.count / shape.points;
}

template <class Work>
void for_each_piece(const OutputUnstructured& mesh, const Work& work) {
  for (std::size_t p = 0; p < mesh.pieces.size(); ++p) {
    if (mesh.pieces.size() == 1) return work(mesh.pieces[0]);
    in_context([&] { return concat("piece ", p); }, [&] { work(mesh.pieces[p]); });
  }
}

/// Adds one piece to a mesh that has the positions of all.
class PieceJoiner {
 public:
  PieceJoiner(const OutputPiece& piece, bool is_poly_data, LocalMesh& mesh)
      : piece_(piece),
        is_poly_data_(is_poly_data),
        mesh_(mesh),
        first_point_(mesh.piece_ends.empty() ? 0 : mesh.piece_ends.back()) {}

  /// Moves `source` past the piece's cells.
  void run(std::uint32_t& source) {
    // Offsets count as the points do, or from 0.
    first_offset_ = piece_.offsets.count > 0 && entry_at(piece_.offsets, 0) == piece_.first_point
                        ? piece_.first_point
                        : 0;
    for (std::int64_t cell = 0, cells = count_cells(piece_); cell < cells; ++cell, ++source) {
      if (cell % (1 << 20) == 0) check_interruption();
      in_context([&] { return concat("cell ", cell + piece_.first_point); },
                 [&] { add_cell(cell, source); });
    }
    if (next_entry_ != piece_.connectivity.count) {
      reject("the connectivity has ", piece_.connectivity.count, " entries, and the cells take ",
             next_entry_);
    }
    if (next_face_ != piece_.faces.count)
      reject("the faces have ", piece_.faces.count, " entries, and the polyhedra take ",
             next_face_);
    add_points();
  }

 private:
  [[nodiscard]] CellType type_of_cell(std::int64_t cell) const {
    const std::int64_t number = piece_.cell_types.count > 0
                                    ? entry_at(piece_.cell_types, cell)
                                    : static_cast<std::int64_t>(piece_.cell_type);
    const std::optional<CellType> type = cell_type_numbered(number);
    if (!type) reject("its type is ", number, ", which is none of VTK's that can be stored");
    if (is_poly_data_ && !poly_data_list(*type)) reject("poly data cannot have a ", *type);
    return *type;
  }

  [[nodiscard]] std::int64_t size_of_cell(std::int64_t cell, CellType type) const {
    const CellShape& shape = shape_of(type);
    if (piece_.offsets.count == 0) {
      if (shape.is_variable) reject("a ", type, " needs offsets");
      if (shape.points > piece_.connectivity.count - next_entry_)
        reject("the connectivity ends before its points do");
      return shape.points;
    }
    const std::int64_t start = entry_at(piece_.offsets, cell);
    const std::int64_t end = entry_at(piece_.offsets, cell + 1);
    if (start != next_entry_ + first_offset_ || end < start ||
        end - first_offset_ > piece_.connectivity.count) {
      reject("its offsets are ", start, " and ", end, "; they must rise from 0 to the ",
             piece_.connectivity.count, " entries of the connectivity");
    }
    const std::int64_t size = end - start;
    if (size > kLargestCell) reject("it has ", size, " points; the limit is ", kLargestCell);
    if (!can_have_points(type, size)) {
      reject("it has ", counted(size, "point"), ", which a ", type, " cannot have",
             shape.is_variable ? "" : concat("; it takes ", shape.points));
    }
    return size;
  }

  [[nodiscard]] std::uint32_t source_of_point(std::int64_t point) const {
    if (point < piece_.first_point || point - piece_.first_point >= piece_.points) {
      reject("it has the point ", point, ", but the ", piece_.points, " points are numbered from ",
             piece_.first_point);
    }
    return first_point_ + static_cast<std::uint32_t>(point - piece_.first_point);
  }

  void check_finite(std::uint32_t source) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::isfinite(mesh_.positions[source][axis])) continue;
      reject("point ", source - first_point_ + piece_.first_point, " has ", "xyz"[axis], " = ",
             mesh_.positions[source][axis], "; coordinates must be finite");
    }
  }

  void add_cell(std::int64_t cell, std::uint32_t source) {
    const CellType type = type_of_cell(cell);
    const std::int64_t size = size_of_cell(cell, type);
    const bool is_ghost = piece_.ghost_cells.count > 0 && entry_at(piece_.ghost_cells, cell) != 0;
    const std::uint8_t use = is_ghost ? LocalMesh::kUsedByGhost : LocalMesh::kUsed;
    for_each_entry(piece_.connectivity, next_entry_, size, [&](std::int64_t given) {
      const std::uint32_t point = mesh_.connectivity.emplace_back(source_of_point(given));
      if ((mesh_.flags[point] & use) != 0) return;
      if (!is_ghost) check_finite(point);
      mesh_.flags[point] |= use;
    });
    next_entry_ += size;
    const std::size_t first_face = mesh_.faces.size();
    if (type == CellType::polyhedron) add_faces(std::span(mesh_.connectivity).last(size));
    if (is_ghost) {
      mesh_.connectivity.resize(mesh_.offsets.back());
      mesh_.faces.resize(first_face);
      return;
    }
    if (type == CellType::polyhedron) mesh_.polyhedra.emplace_back(mesh_.types.size(), first_face);
    mesh_.types.push_back(type);
    mesh_.offsets.push_back(std::ssize(mesh_.connectivity));
    mesh_.cell_sources.push_back(source);
    if (piece_.cell_ids.count > 0) mesh_.cell_ids.push_back(entry_at(piece_.cell_ids, cell));
    if (piece_.cell_numbers.count > 0)
      mesh_.cell_numbers.push_back(checked_number(entry_at(piece_.cell_numbers, cell)));
  }

  static std::int64_t checked_number(std::int64_t number) {
    if (number < 0 || number > kMostRows)
      reject("a place in the order is from 0 to ", kMostRows, ", not ", number);
    return number;
  }

  void add_faces(std::span<const std::uint32_t> points) {
    const std::int64_t start = next_face_;
    const auto next = [&] {
      if (next_face_ == piece_.faces.count) reject("it is a polyhedron, and its faces are missing");
      if (next_face_ - start == kLargestCell) reject("its faces pass the limit of ", kLargestCell);
      return entry_at(piece_.faces, next_face_++);
    };
    const auto add_count = [&](std::int64_t least, const char* of_what) {
      const std::int64_t count = next();
      if (count < least) reject("it is a polyhedron with ", count, of_what);
      mesh_.faces.push_back(static_cast<std::uint32_t>(count));
      return count;
    };
    for (std::int64_t faces = add_count(1, " faces"); faces > 0; --faces) {
      for (std::int64_t left = add_count(3, " points in a face"); left > 0; --left) {
        const std::int64_t given = next();
        const auto found = std::ranges::find(points, source_of_point(given));
        if (found == points.end()) reject("a face has the point ", given, ", which the cell lacks");
        mesh_.faces.push_back(static_cast<std::uint32_t>(found - points.begin()));
      }
    }
  }

  void add_points() {
    std::uint32_t point = first_point_;
    for_each_entry(piece_.ghost_points, 0, piece_.ghost_points.count, [&](std::int64_t flag) {
      mesh_.flags[point++] |= flag != 0 ? LocalMesh::kGhost : 0;
    });
    for_each_entry(piece_.point_ids, 0, piece_.point_ids.count,
                   [&](std::int64_t id) { mesh_.point_ids.push_back(id); });
    for_each_entry(piece_.point_numbers, 0, piece_.point_numbers.count, [&](std::int64_t number) {
      mesh_.point_numbers.push_back(checked_number(number));
    });
    mesh_.piece_ends.push_back(first_point_ + static_cast<std::uint32_t>(piece_.points));
    for (point = first_point_; point < mesh_.piece_ends.back(); ++point) {
      if (mesh_.flags[point] == 0) check_finite(point);
    }
  }

  const OutputPiece& piece_;
  bool is_poly_data_;
  LocalMesh& mesh_;
  std::uint32_t first_point_;
  std::int64_t first_offset_ = 0;
  std::int64_t next_entry_ = 0;
  std::int64_t next_face_ = 0;
};

}  // namespace

std::array<std::int64_t, 2> count_samples(const OutputUnstructured& mesh) {
  std::array<std::int64_t, 2> totals{};
  for_each_piece(mesh, [&](const OutputPiece& piece) {
    if (piece.first_point != 0 && piece.first_point != 1)
      reject("points count from 0 or 1, not from ", piece.first_point);
    const std::array counts{piece.points, count_cells(piece)};
    for (const NamedArray& named : kPieceArrays) {
      const IntegerArray& array = piece.*named.member;
      if (array.count == 0) continue;
      if (array.count < 0 || array.values == nullptr || !is_valid(array.type) ||
          is_float(array.type))
        reject(quote(named.name), " is not an array of integers");
      if (!named.one_for_each) continue;
      const std::int64_t wanted = counts[static_cast<int>(*named.one_for_each)];
      if (array.count == wanted) continue;
      reject(quote(named.name), " has ", array.count, " entries for ",
             counted(wanted, to_string(*named.one_for_each)));
    }
    for (int i = 0; i < 2; ++i) {
      if (counts[i] < 0 || counts[i] > kMostPerRank - totals[i])
        reject("a rank has 0 to ", kMostPerRank, " points, and as many cells, not ", counts[i]);
      totals[i] += counts[i];
    }
  });
  return totals;
}

std::uint64_t hash_pieces(const OutputUnstructured& mesh) {
  std::uint64_t hash = 0;
  const auto include = [&](const std::array<std::int64_t, 3>& numbers) {
    hash = checksum(std::as_bytes(std::span(numbers)), hash);
  };
  for (const OutputPiece& piece : mesh.pieces) {
    include({piece.points, static_cast<int>(piece.cell_type), piece.first_point});
    for (const NamedArray& named : kPieceArrays) {
      const IntegerArray& array = piece.*named.member;
      include({array.count, static_cast<int>(array.type), 0});
      if (array.count == 0) continue;
      hash = checksum(
          {static_cast<const std::byte*>(array.values), array.count * size_of(array.type)}, hash);
    }
  }
  return hash;
}

LocalMesh join_pieces(const OutputUnstructured& mesh, const GivenField& positions) {
  const auto [points, cells] = count_samples(mesh);
  LocalMesh local;
  local.positions = positions.as_points();
  local.position_type = positions.info().type;
  local.flags.resize(points);
  std::size_t entries = 0;
  for (const OutputPiece& piece : mesh.pieces) entries += piece.connectivity.count;
  local.connectivity.reserve(entries);
  local.types.reserve(cells);
  local.offsets.reserve(cells + 1);
  local.cell_sources.reserve(cells);
  std::uint32_t source = 0;
  for_each_piece(mesh, [&](const OutputPiece& piece) {
    PieceJoiner(piece, mesh.is_poly_data, local).run(source);
  });
  return local;
}

}  // namespace wavepatch::detail
