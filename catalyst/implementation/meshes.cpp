#include "catalyst/implementation/meshes.hpp"

#include <cmath>

#include "catalyst/implementation/fields.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using namespace adapt;

constexpr std::array kAxes{"x", "y", "z"};
constexpr std::array kIndices{"i", "j", "k"};
constexpr std::int64_t kMostPointsPerAxis = std::int64_t{1} << 31;
constexpr double kMostPoints = 0x1p53;

struct Topology {
  Node domain;
  Node node;
  Node coordset;
  std::vector<BlueprintField> fields;
  /// Of its grid or particle set.
  std::string name;
};

bool is_cartesian(Node coordset) {
  return !coordset["values"]["r"] && !coordset["origin"]["r"] && !coordset["spacing"]["dr"];
}

Geometry geometry_of(Node coordset) {
  Geometry geometry;
  const bool uniform = coordset["type"].text() == "uniform";
  static_cast<void>(uniform ? coordset.required("dims").required("i")
                            : coordset.required("values").required("x"));
  double points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (uniform) {
      geometry.points[axis] = coordset["dims"][kIndices[axis]].integer().value_or(1);
      geometry.origin[axis] = coordset["origin"][kAxes[axis]].number().value_or(0);
      geometry.spacing[axis] = coordset["spacing"][concat('d', kAxes[axis])].number().value_or(1);
    } else if (const Node values = coordset["values"][kAxes[axis]]) {
      const Leaf leaf = values.leaf();
      geometry.points[axis] = leaf.count;
      for (std::int64_t i = 0; i < leaf.count; ++i) {
        if (!std::isfinite(leaf.number(i))) values.refuse("holds ", leaf.number(i));
        geometry.coordinates[axis].push_back(leaf.number(i));
      }
    } else {
      geometry.coordinates[axis] = {0};
    }
    points *= static_cast<double>(geometry.points[axis]);
    if (geometry.points[axis] < 0 || geometry.points[axis] > kMostPointsPerAxis ||
        points > kMostPoints) {
      coordset.refuse("cannot have ", geometry.points, " points");
    }
  }
  return geometry;
}

void add_grid(const Topology& topology, Input& input) {
  GridPiece piece{};
  PieceShape& shape = piece.shape;
  shape.block_name = topology.name;
  shape.geometry = geometry_of(topology.coordset);
  if (shape.geometry.extent(Centering::point).empty()) return;
  if (const Node origin = topology.node["elements"]["origin"]) {
    Index3& first = shape.first_index.emplace();
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = origin[kIndices[axis]].integer().value_or(
          origin[concat(kIndices[axis], '0')].integer().value_or(0));
    }
  }
  for (const BlueprintField& field : topology.fields) {
    const Index3 size = shape.geometry.extent(field.centering).hi;
    if (field.marks_ghosts) {
      piece.ghosts[static_cast<int>(field.centering)] = ghost_flags(topology.domain, field, size);
    } else {
      piece.arrays.insert(array_of(field, size));
    }
  }
  input.add(std::move(piece));
}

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

void add_particles(const Topology& topology, Input& input) {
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
  for (const BlueprintField& field : topology.fields) {
    const bool on_points = field.centering == Centering::point;
    const Index3 size{on_points ? points : piece.count, 1, 1};
    if (!field.marks_ghosts) {
      add(array_of(field, size));
      continue;
    }
    const auto flags = ghost_flags(topology.domain, field, size);
    ghosts.resize(piece.count);
    for (std::int64_t i = 0; i < piece.count; ++i) {
      ghosts[i] |= flags.get()[on_points && places ? (*places)[i] : i];
    }
  }
  if (!ghosts.empty()) piece.drop_ghosts(ghosts.data());
  input.add(std::move(piece));
}

void add_domain(Node domain, const std::string& block, const StepRequest& request, Input& input) {
  if (domain["state"]["level"].integer() > 0) {
    input.annotations.warnings.insert("AMR levels above 0 are left out; only level 0 is written");
    return;
  }
  const auto topologies = domain.required("topologies").children();
  for (const auto& [name, node] : topologies) {
    Topology topology{domain, node, domain["coordsets"].required(node.required("coordset").text()),
                      fields_of(domain, name, input.annotations),
                      block.empty()            ? name
                      : topologies.size() == 1 ? block
                                               : concat(block, '/', name)};
    std::erase_if(topology.fields, [&](const BlueprintField& field) {
      return !field.marks_ghosts && !request.wants(field.name);
    });
    const std::string type = node["type"].text();
    const std::string coordinates = topology.coordset["type"].text();
    const std::string shape = node["elements"]["shape"].text();
    const bool is_grid = (coordinates == "uniform" || coordinates == "rectilinear") &&
                         type != "points" && type != "unstructured";
    const bool is_points = coordinates == "explicit" && (type == "points" || shape == "point");
    if (!is_cartesian(topology.coordset) || (!is_grid && !is_points)) {
      input.annotations.warnings.insert(
          concat("the topology ", quote(name), " is left out: it is ", quote(type),
                 shape.empty() ? "" : " of " + quote(shape), " on ",
                 is_cartesian(topology.coordset) ? quote(coordinates) : "cylindrical or spherical",
                 " coordinates, and a dataset holds Cartesian uniform and rectilinear grids and "
                 "particles"));
    } else {
      (is_grid ? add_grid : add_particles)(topology, input);
    }
  }
}

/// Such as domain_000012: a part of the mesh, where another name is that of a mesh of its own.
bool names_a_part(const std::string& name) {
  return name.empty() || (name.starts_with("domain") &&
                          name.find_first_not_of("_-0123456789", 6) == std::string::npos);
}

void add_mesh(Node mesh, const std::string& block, bool has_blocks, const StepRequest& request,
              Input& input) {
  if (mesh["coordsets"]) return add_domain(mesh, block, request, input);
  if (mesh["topologies"]) mesh.refuse("has no 'coordsets'");
  for (const auto& [name, child] : mesh.children()) {
    add_mesh(child, has_blocks && !names_a_part(name) ? name : block, false, request, input);
  }
}

}  // namespace

void collect_channel(Node channel, const StepRequest& request, Input& input) {
  if (!channel) return;
  const std::string type = channel.required("type").text();
  if (type != "mesh" && type != "multimesh" && type != "amrmesh") {
    fail(ErrorKind::unsupported, "the channel's type is ", quote(type),
         ", not mesh, multimesh or amrmesh");
  }
  add_mesh(channel["data"], {}, type == "multimesh", request, input);
}

}  // namespace wavepatch::in_situ
