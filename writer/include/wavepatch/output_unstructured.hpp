#pragma once

#include <deque>
#include <optional>
#include <ranges>
#include <string>

#include "wavepatch/cells.hpp"
#include "wavepatch/output_table.hpp"

namespace wavepatch {

/// Packed integers of any type, in the caller's memory.
struct IntegerArray {
  Type type = Type::int64;
  const void* values = nullptr;
  std::int64_t count = 0;

  IntegerArray() = default;
  IntegerArray(Type of_type, const void* first, std::int64_t length)
      : type(of_type), values(first), count(length) {}
  template <std::integral T>
  IntegerArray(const T* first, std::int64_t length) : IntegerArray(type_of<T>(), first, length) {}
  IntegerArray(const CellType* first, std::int64_t length)
      : IntegerArray(Type::uint8, first, length) {}
  /// Of a vector, an array or a span, but not of a temporary that owns its values.
  template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range>
  // NOLINTNEXTLINE(google-explicit-constructor,bugprone-forwarding-reference-overload)
  IntegerArray(Range&& range) : IntegerArray(std::ranges::data(range), std::ranges::ssize(range)) {}
};

/// Points and the cells between them. An array that is left empty is not given.
struct OutputPiece {
  std::int64_t points = 0;
  /// For all cells, unless `cell_types` has one for each.
  CellType cell_type = CellType::empty;
  IntegerArray cell_types{};
  /// Where each cell starts in `connectivity`, and last where the last one ends. Cells whose types
  /// say how many points they have need none.
  IntegerArray offsets{};
  /// The points of each cell, counted within this piece.
  IntegerArray connectivity{};
  /// Of the polyhedra, as in Cells. A polyhedron's `connectivity` lists each of its points once.
  IntegerArray faces{};
  /// What the piece's first point is called: 0, or 1 as in Fortran.
  int first_point = 0;

  /// Points of different pieces are one point if they have the same id and the same place. Either
  /// all pieces of a mesh have ids, or none has.
  IntegerArray point_ids{};
  IntegerArray cell_ids{};
  /// Not 0 for a copy of another piece's point, whose values then count.
  IntegerArray ghost_points{};
  /// Not 0 for a copy of another piece's cell. It is left out, with the points that only it has.
  IntegerArray ghost_cells{};

  /// Places in the order in which the mesh is to be read back, as a reader gives them. They join
  /// points in place of the ids. Without them the order is by rank, by piece, and as given.
  IntegerArray point_numbers{};
  IntegerArray cell_numbers{};
};

/// A field has a value for every point or cell of this rank's pieces, ghosts included. Its arrays
/// follow each other as the pieces do. The field named kPosition has the points' coordinates.
struct OutputUnstructured {
  std::string name;
  Attributes attributes{};
  std::deque<OutputPiece> pieces{};
  std::deque<OutputTableField> fields{};
  /// VTK gets it as poly data. It may then have only vertices, lines, polygons and strips.
  bool is_poly_data = false;
  /// Of the arrays in which VTK gets the ids.
  std::string point_id_name = "GlobalPointIds";
  std::string cell_id_name = "GlobalCellIds";

  OutputPiece& add_piece(const OutputPiece& piece) { return pieces.emplace_back(piece); }

  OutputTableField& add_field(std::string field_name, Type type, FieldOptions options = {}) {
    return fields.emplace_back(OutputTableField{std::move(field_name), type, std::move(options)});
  }
  template <class T>
  OutputTableField& add_field(std::string field_name, const FieldOptions& options = {}) {
    return add_field(std::move(field_name), type_of<typename PartsOf<T>::Part>(), options.of<T>());
  }
};

}  // namespace wavepatch
