// The pieces of unstructured meshes. Their arrays are copied, so any expression may stand for one.
#include "bindings/c/describing.hpp"
#include "bindings/fortran/array.hpp"
#include "wavepatch/support/sample.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

struct PieceArray {
  std::string_view name;
  IntegerArray OutputPiece::*member;
};

constexpr std::array kPieceArrays{PieceArray{"cell_types", &OutputPiece::cell_types},
                                  PieceArray{"offsets", &OutputPiece::offsets},
                                  PieceArray{"connectivity", &OutputPiece::connectivity},
                                  PieceArray{"faces", &OutputPiece::faces},
                                  PieceArray{"point_ids", &OutputPiece::point_ids},
                                  PieceArray{"cell_ids", &OutputPiece::cell_ids},
                                  PieceArray{"ghost_points", &OutputPiece::ghost_points},
                                  PieceArray{"ghost_cells", &OutputPiece::ghost_cells},
                                  PieceArray{"point_numbers", &OutputPiece::point_numbers},
                                  PieceArray{"cell_numbers", &OutputPiece::cell_numbers}};

template <class T>
IntegerArray kept_by(wavepatch_output_unstructured& mesh, std::vector<T> values) {
  const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
  mesh.copies.push_back(kept);
  return *kept;
}

/// Of a contiguous array.
std::int64_t count_elements(const CFI_cdesc_t& array) {
  std::int64_t count = 1;
  for (int dimension = 0; dimension < array.rank; ++dimension) {
    if (array.dim[dimension].extent < 0) reject("the array is of assumed size, so pass a section");
    count *= array.dim[dimension].extent;
  }
  if (count > 0 && array.base_addr == nullptr) reject("the array is not allocated");
  return count;
}

/// `are_places` count from 1 in Fortran, and from 0 in the library.
IntegerArray copy_of(const CFI_cdesc_t& array, bool are_places,
                     wavepatch_output_unstructured& mesh) {
  const std::int64_t count = count_elements(array);
  const Type type = type_of_elements(array);
  if (detail::is_float(type)) reject("the array is ", type, ", and not of integers");
  IntegerArray copy;
  detail::with_type(type, [&]<class T>(T /*zero*/) {
    if constexpr (std::is_integral_v<T>) {
      const auto* first = static_cast<const T*>(array.base_addr);
      std::vector<T> values(first, first + count);
      for (T& place : are_places ? std::span(values) : std::span<T>()) {
        if (place < 1) reject("places count from 1, and one is ", +place);
        --place;
      }
      copy = kept_by(mesh, std::move(values));
    }
  });
  return copy;
}

/// With them the library refuses columns that are not the cells' size, as of a transposed array.
std::vector<std::int64_t> offsets_of_columns(const CFI_cdesc_t& connectivity) {
  std::vector<std::int64_t> offsets(connectivity.dim[1].extent + 1);
  for (std::int64_t cell = 0; cell < std::ssize(offsets); ++cell)
    offsets[cell] = cell * connectivity.dim[0].extent;
  return offsets;
}

void set_array(wavepatch_output_unstructured& mesh, std::string_view name,
               const CFI_cdesc_t& array) {
  const auto member = std::ranges::find(kPieceArrays, name, &PieceArray::name)->member;
  const bool has_columns = member == &OutputPiece::connectivity && array.rank == 2;
  if (array.rank != 1 && !has_columns)
    reject("the array has ", static_cast<int>(array.rank), " dimensions");
  OutputPiece& piece = mesh.held->pieces.back();
  piece.*member = copy_of(array, name.ends_with("_numbers"), mesh);
  if (has_columns && piece.offsets.count == 0)
    piece.offsets = kept_by(mesh, offsets_of_columns(array));
}

}  // namespace

extern "C" {

wavepatch_status wavepatch_fortran_add_piece(wavepatch_output_unstructured* mesh, int64_t points,
                                             int cell_type) {
  wavepatch_piece piece{};
  piece.points = points;
  // An enum of C++ cannot hold every int.
  piece.cell_type = static_cast<wavepatch_cell_type>(cell_type & 127);
  piece.first_point = 1;
  if (piece.cell_type == cell_type) return wavepatch_add_piece(mesh, &piece);
  return describing(mesh, [&](auto& /*found*/) { reject(cell_type, " is not a cell type"); });
}

/// For the last piece. `name` is that of a member of OutputPiece.
void wavepatch_fortran_set_piece_array(wavepatch_output_unstructured* mesh, const char* name,
                                       const CFI_cdesc_t* array) {
  describing(mesh, [&](wavepatch_output_unstructured& found) {
    detail::in_context([&] { return concat("a piece's ", name); },
                       [&] { set_array(found, name, *array); });
  });
}
}
