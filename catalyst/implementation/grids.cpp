// Uniform and rectilinear domains.
#include "catalyst/implementation/coordsets.hpp"
#include "catalyst/implementation/topology.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using namespace adapt;

void note_precision(Node coordset, PieceShape& shape) {
  const auto is_single = [](Node node) {
    return node.is_numbers() && node.leaf().type == Type::float32;
  };
  for (int axis = 0; axis < 3; ++axis) {
    const char* name = kAxes[axis];
    shape.has_single_positions[axis] =
        is_single(coordset[shape.geometry.rectilinear() ? "values" : "origin"][name]) ||
        looks_single(shape.geometry.origin[axis]);
    shape.has_single_spacing[axis] = is_single(coordset["spacing"][concat('d', name)]) ||
                                     is_single(coordset["spacing"][name]) ||
                                     looks_single(shape.geometry.spacing[axis]);
  }
}

}  // namespace

bool can_be_refined(const Geometry& box) {
  return !box.rectilinear() && box.points[0] != 1 && box.points[1] != 1;
}

void add_grid(const Topology& topology, Input& input) {
  GridPiece piece{};
  PieceShape& shape = piece.shape;
  shape.block_name = topology.name;
  shape.geometry = geometry_of(topology.coordset);
  if (shape.geometry.extent(Centering::point).empty()) return;
  note_precision(topology.coordset, shape);
  shape.first_index = topology.origin();
  if (can_be_refined(shape.geometry)) piece.refinement = topology.level();
  for (BlueprintField field : topology.fields) {
    field.is_on_levels = static_cast<bool>(topology.domain["state"]["level"]);
    add_field(field, shape.geometry.extent(field.centering).hi, piece.arrays, piece.ghosts);
  }
  input.add(std::move(piece));
}

}  // namespace wavepatch::in_situ
