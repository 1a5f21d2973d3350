#include <cmath>

#include "writer/adapt/vtk/parts.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

constexpr const char* kAdvice = "; apply ParaView's Resample To Image filter first";

void place_image(const VtkData& image, std::size_t axis, PieceShape& shape) {
  for (std::size_t other = 0; other < 3; ++other) {
    if (other == axis || std::abs(image.direction[3 * other + axis]) < 1e-9) continue;
    fail(ErrorKind::unsupported, "it is a rotated image, and a grid lies along x, y and z",
         kAdvice);
  }
  // A mirrored axis is one with a negative spacing.
  const double spacing = image.spacing[axis] * image.direction[4 * axis];
  shape.geometry.spacing[axis] = spacing;
  shape.geometry.origin[axis] = image.origin[axis] + image.extent[2 * axis] * spacing;
  shape.has_single_positions[axis] = looks_single(image.origin[axis]);
  shape.has_single_spacing[axis] = looks_single(image.spacing[axis]);
}

void take_coordinates(const VtkArray& along, std::size_t axis, PieceShape& shape) {
  const std::int64_t count = shape.geometry.points[axis];
  if (!along.type || along.tuples != count) {
    reject("it has ", count, " points along ", "xyz"[axis], ", but not as many coordinates");
  }
  for (std::int64_t i = 0; i < count; ++i) {
    const double value = real_at(along, i * along.components);
    if (!std::isfinite(value)) reject("xyz"[axis], " coordinate ", i, " is ", value);
    shape.geometry.coordinates[axis].push_back(value);
  }
  shape.has_single_positions[axis] = along.type == Type::float32;
}

void require_grid(const VtkData& mesh) {
  using Kind = VtkData::Kind;
  if (mesh.kind == Kind::image || mesh.kind == Kind::rectilinear) return;
  const char* kind = mesh.kind == Kind::curvilinear    ? "curvilinear"
                     : mesh.kind == Kind::unstructured ? "unstructured"
                                                       : "no grid";
  fail(ErrorKind::unsupported, "it is ", kind, " (", mesh.class_name,
       "), and a dataset holds uniform and rectilinear grids and particles", kAdvice,
       mesh.kind != Kind::other ? ", or Convert To Point Cloud" : "");
}

}  // namespace

GridPiece grid_of(const VtkData& mesh, Annotations& annotations) {
  require_grid(mesh);
  GridPiece piece{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    piece.shape.geometry.points[axis] =
        std::int64_t{mesh.extent[2 * axis + 1]} - mesh.extent[2 * axis] + 1;
    mesh.kind == VtkData::Kind::image
        ? place_image(mesh, axis, piece.shape)
        : take_coordinates(mesh.structure.at(axis), axis, piece.shape);
  }
  for (const Centering centering : {Centering::point, Centering::cell}) {
    MeshArrays found =
        arrays_of(mesh, centering, piece.shape.geometry.extent(centering).hi, annotations);
    piece.arrays.merge(found.arrays);
    piece.ghosts[static_cast<int>(centering)] = found.ghosts;
  }
  return piece;
}

}  // namespace wavepatch::adapt
