#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "wavepatch/info.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::adapt {

struct ArrayShape {
  std::string name;
  Centering centering = Centering::point;
  Type type = Type::float32;
  int components = 1;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that the comparison is made with.
  friend auto operator<=>(const ArrayShape&, const ArrayShape&) = default;
};

template <class Arrays>
bool has_centering(const Arrays& arrays, Centering centering) {
  return std::any_of(arrays.begin(), arrays.end(),
                     [=](const ArrayShape& array) { return array.centering == centering; });
}

/// What every rank knows of each image, rectilinear grid or curvilinear block in the input.
struct PieceShape {
  /// The same for the partitions of one block, on whichever rank they are. If it is empty, the
  /// name tells blocks apart.
  std::vector<unsigned> block;
  std::string block_name;
  /// Of all its points, ghosts included. A rotated image has its origin along its own axes.
  Geometry geometry;
  /// Its geometry then says only which indices it has, and its positions are among its arrays.
  bool is_curvilinear = false;
  /// A curvilinear piece that does not say where in its block it is.
  bool lacks_indices = false;
  /// By axis: the origin or the coordinates, and the spacing, were rounded to single precision.
  std::array<bool, 3> has_single_positions{};
  std::array<bool, 3> has_single_spacing{};
  /// The global index of its first point, for formats that state one.
  std::optional<Index3> first_index;
  /// Around those that are no ghosts, counted from its first point. Empty if all are ghosts.
  Box points;
  Box cells;
  /// Sorted, and without the ghost arrays.
  std::vector<ArrayShape> arrays;
  /// By centering: some samples are blanked.
  std::array<bool, 2> hides{};
  /// By centering: there are ghosts inside the box too.
  std::array<bool, 2> has_inner_ghosts{};
};

/// Whether a double was once a float. 5003.2998046875 was, but a short number such as 4500101 is
/// meant as it stands.
bool looks_single(double value);

void put_shape(detail::Bytes& bytes, const PieceShape& shape);
PieceShape get_shape(detail::ByteReader& in);

void put_array(detail::Bytes& bytes, const ArrayShape& array);
ArrayShape get_array(detail::ByteReader& in);

void put_text(detail::Bytes& bytes, const std::string& text);
std::string get_text(detail::ByteReader& in);

}  // namespace wavepatch::adapt
