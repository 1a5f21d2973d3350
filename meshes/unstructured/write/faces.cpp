#include "meshes/unstructured/write/faces.hpp"

namespace wavepatch::detail {
namespace {

using FaceList = std::vector<std::uint32_t>;

/// Its first `sides` points go anticlockwise around the bottom, seen from the top.
FaceList prism_faces(std::uint32_t sides) {
  FaceList faces{sides + 2, sides};
  for (std::uint32_t i = sides; i-- > 0;) faces.push_back(i);
  faces.push_back(sides);
  for (std::uint32_t i = 0; i < sides; ++i) faces.push_back(sides + i);
  for (std::uint32_t i = 0; i < sides; ++i) {
    const std::uint32_t next = (i + 1) % sides;
    faces.insert(faces.end(), {4, i, next, sides + next, sides + i});
  }
  return faces;
}

FaceList renamed(FaceList faces, const FaceList& names) {
  for (std::size_t at = 1; at < faces.size(); at += faces[at] + 1) {
    for (std::uint32_t& point : std::span(faces).subspan(at + 1, faces[at])) point = names[point];
  }
  return faces;
}

}  // namespace

std::span<const std::uint32_t> faces_of(CellType linear) {
  static const auto lists = [] {
    std::array<FaceList, static_cast<std::size_t>(CellType::hexagonal_prism) + 1> all;
    const auto of = [&](CellType type) -> FaceList& { return all[static_cast<std::size_t>(type)]; };
    of(CellType::pixel) = {1, 4, 0, 1, 3, 2};
    of(CellType::tetrahedron) = {4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3};
    of(CellType::pyramid) = {5, 4, 3, 2, 1, 0, 3, 0, 1, 4, 3, 1, 2, 4, 3, 2, 3, 4, 3, 3, 0, 4};
    of(CellType::wedge) = renamed(prism_faces(3), {0, 2, 1, 3, 5, 4});
    of(CellType::hexahedron) = prism_faces(4);
    of(CellType::voxel) = renamed(prism_faces(4), {0, 1, 3, 2, 4, 5, 7, 6});
    of(CellType::pentagonal_prism) = prism_faces(5);
    of(CellType::hexagonal_prism) = prism_faces(6);
    return all;
  }();
  const auto number = static_cast<std::size_t>(linear);
  return number < lists.size() ? lists[number] : std::span<const std::uint32_t>();
}

}  // namespace wavepatch::detail
