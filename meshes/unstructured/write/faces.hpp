#pragma once

#include <algorithm>
#include <array>

#include "meshes/unstructured/chunk_cells.hpp"

namespace wavepatch::detail {

/// The faces of a linear cell that has a fixed number of points, as a polyhedron lists them. They
/// turn anticlockwise when seen from outside. Empty for other cells.
std::span<const std::uint32_t> faces_of(CellType linear);

/// Lists what can be seen of cells: the faces of a solid one, and the polygons, segments or points
/// of another. Curved cells count as linear ones.
class FaceLister {
 public:
  /// Calls `visit` with the points of each. `faces` are those of a polyhedron.
  template <class Visit>
  void run(CellType type, std::span<const std::uint32_t> points,
           std::span<const std::uint32_t> faces, const Visit& visit) {
    const CellShape& shape = shape_of(type);
    if (faces.empty()) faces = faces_of(shape.linear);
    for (std::size_t at = 1; at < faces.size(); at += faces[at] + 1) {
      if (face_.size() < faces[at]) face_.resize(faces[at]);
      for (std::uint32_t i = 0; i < faces[at]; ++i) face_[i] = points[faces[at + 1 + i]];
      visit(std::span<const std::uint32_t>(face_).first(faces[at]));
    }
    if (!faces.empty()) return;
    if (shape.linear == CellType::polygon)
      return visit(points.first(points.size() / (type == CellType::polygon ? 1 : 2)));
    if (!shape_of(shape.linear).is_variable) {
      if (!points.empty()) visit(points.first(shape_of(shape.linear).points));
      return;
    }
    const std::size_t each = std::min<std::size_t>(shape.dimensions % 3 + 1, points.size());
    for (std::size_t first = 0; first + each <= points.size(); ++first)
      visit(points.subspan(first, each));
  }

 private:
  std::vector<std::uint32_t> face_;
};

/// The cell that a face of so many points is.
inline CellType type_of_face(std::size_t points) {
  return type_in_poly_data(static_cast<int>(std::min<std::size_t>(points, 3)) - 1,
                           static_cast<std::int64_t>(points));
}

}  // namespace wavepatch::detail
