// Topologies of points.
#include "catalyst/implementation/coordsets.hpp"
#include "catalyst/implementation/topology.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using namespace adapt;

/// The point of each element; nothing if that is every point in order.
std::optional<std::vector<std::int64_t>> points_of_elements(Node topology, std::int64_t points) {
  if (topology["type"].text() == "points") return std::nullopt;
  const Node connectivity = topology["elements"].required("connectivity");
  const Leaf leaf = connectivity.leaf();
  std::int64_t in_order = 0;
  while (in_order < leaf.count && leaf.number(in_order) == static_cast<double>(in_order))
    ++in_order;
  if (in_order == points && leaf.count == points) return std::nullopt;
  std::vector<std::int64_t> places(leaf.count);
  for (std::int64_t i = 0; i < leaf.count; ++i) {
    const double place = leaf.number(i);
    if (!(place >= 0 && place < static_cast<double>(points))) {
      connectivity.refuse("names point ", place, " of ", points);
    }
    places[i] = static_cast<std::int64_t>(place);
  }
  return places;
}

}  // namespace

void add_point_cloud(const Topology& topology, Input& input) {
  const Node values = topology.coordset.required("values");
  std::vector<Leaf> axes;
  for (const char* axis : kAxes) {
    if (values[axis]) axes.push_back(values[axis].leaf());
  }
  const std::int64_t points = components_of(values)[0].count;
  const auto places = points > 0 ? points_of_elements(topology.node, points) : std::nullopt;
  PointPiece piece{topology.name, places ? std::ssize(*places) : points};
  // The names and types of a placeholder need not be those of real particles.
  if (piece.count == 0) return input.add(std::move(piece));
  if (!values["x"] || !values["y"]) values.refuse("needs x and y");

  const auto add = [&](const std::pair<ArrayShape, Samples>& array) {
    const auto& [shape, samples] = array;
    const bool moves = places && shape.centering == Centering::point;
    piece.add_array(shape, moves ? gathered(samples, shape.type, *places) : samples,
                    input.annotations);
  };
  add(positions_of(axes));
  std::vector<std::uint8_t> ghosts;
  for (BlueprintField field : topology.fields) {
    field.is_on_levels = static_cast<bool>(topology.domain["state"]["level"]);
    const bool on_points = field.centering == Centering::point;
    const Index3 size{on_points ? points : piece.count, 1, 1};
    if (!field.marks_ghosts) {
      add(array_of(field, size));
      continue;
    }
    const auto flags = ghost_flags(field, size);
    ghosts.resize(piece.count);
    for (std::int64_t i = 0; i < piece.count; ++i) {
      ghosts[i] |=
          flags_of_point(flags.get()[on_points && places ? (*places)[i] : i], field.centering);
    }
  }
  piece.apply_flags(ghosts);
  input.add(std::move(piece));
}

}  // namespace wavepatch::in_situ
