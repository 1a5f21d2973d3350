// Structured topologies on explicit coordinates, which are curvilinear.
#include "catalyst/implementation/coordsets.hpp"
#include "catalyst/implementation/topology.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using namespace adapt;

/// The topology counts cells.
Index3 points_of(Node dims) {
  require_names(dims, {"i", "j", "k", "offsets", "strides"}, "i, j, k, offsets and strides");
  static_cast<void>(dims.required("i"));
  // Nothing else would say how long the padded rows are.
  if (dims["offsets"] && !dims["strides"]) dims.refuse("has 'offsets', but no 'strides'");
  Index3 points{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t cells = dims[kIndices[axis]].integer().value_or(0);
    if (cells < 0 || cells >= kMostPointsPerAxis) dims[kIndices[axis]].refuse("is ", cells);
    points[axis] = cells + 1;
  }
  if (real_volume({{}, points}) > 0x1p53) dims.refuse("cannot have ", points, " points");
  return points;
}

}  // namespace

void add_structured(const Topology& topology, Input& input) {
  const Node dims = topology.node.required("elements").required("dims");
  GridPiece piece{};
  PieceShape& shape = piece.shape;
  shape.is_curvilinear = true;
  // Each level has indices of its own.
  const int level = topology.level().value_or(0);
  shape.block_name = level > 0 ? concat(topology.name, "/Level", level) : topology.name;
  const Index3 points = shape.geometry.points = points_of(dims);
  const std::optional<Index3> origin = topology.origin();
  shape.lacks_indices = !origin;
  if (origin) std::ranges::copy(*origin, shape.geometry.origin.begin());

  auto positions = positions_in(coordinates_of(topology.coordset).axes, dims, points);
  for (const BlueprintField& field : topology.fields) {
    // A domain that is no cells thick may be a surface, or a rank's empty share of a volume.
    const bool may_be_empty =
        field.centering == Centering::cell && std::ranges::count(points, 1) > 0;
    if (may_be_empty && is_empty(field)) continue;
    add_field(field, shape.geometry.extent(field.centering).hi, piece.arrays, piece.ghosts);
  }
  add_positions(std::move(positions), piece.arrays, input.annotations);
  input.add(std::move(piece));
}

}  // namespace wavepatch::in_situ
