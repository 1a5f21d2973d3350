#include <cmath>

#include "wavepatch/support/rotation.hpp"
#include "writer/adapt/vtk/parts.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

void place_rotated_image(const VtkData& image, std::size_t axis, PieceShape& shape) {
  shape.geometry.direction = image.direction;
  shape.geometry.spacing[axis] = image.spacing[axis];
  shape.geometry.origin[axis] = times(inverse(image.direction), image.origin)[axis] +
                                image.extent[2 * axis] * image.spacing[axis];
}

void place_image(const VtkData& image, std::size_t axis, PieceShape& shape) {
  if (is_rotated(image)) return place_rotated_image(image, axis, shape);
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

}  // namespace

bool is_rotated(const VtkData& image) {
  for (std::size_t entry = 0; entry < image.direction.size(); ++entry) {
    if (entry % 4 != 0 && !(std::abs(image.direction[entry]) < 1e-9)) return true;
  }
  return false;
}

GridPiece grid_of(const VtkData& mesh, Annotations& annotations) {
  if (mesh.kind == VtkData::Kind::other) {
    fail(ErrorKind::unsupported, "it is a ", mesh.class_name, ", which a dataset cannot hold; ",
         "apply a filter that makes an unstructured grid of it, or Resample To Image");
  }
  GridPiece piece{};
  piece.shape.is_curvilinear = mesh.kind == VtkData::Kind::curvilinear;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    piece.shape.geometry.points[axis] =
        std::int64_t{mesh.extent[2 * axis + 1]} - mesh.extent[2 * axis] + 1;
    if (mesh.kind == VtkData::Kind::image) place_image(mesh, axis, piece.shape);
    if (mesh.kind == VtkData::Kind::rectilinear)
      take_coordinates(mesh.structure.at(axis), axis, piece.shape);
    if (piece.shape.is_curvilinear) piece.shape.geometry.origin[axis] = mesh.extent[2 * axis];
  }
  for (const Centering centering : {Centering::point, Centering::cell}) {
    MeshArrays found =
        arrays_of(mesh, centering, piece.shape.geometry.extent(centering).hi, annotations);
    piece.arrays.merge(found.arrays);
    piece.ghosts[static_cast<int>(centering)] = found.ghosts;
  }
  if (piece.shape.is_curvilinear)
    add_positions(positions_of(mesh, piece.shape.geometry.points), piece.arrays, annotations);
  return piece;
}

}  // namespace wavepatch::adapt
