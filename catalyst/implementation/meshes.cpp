#include "catalyst/implementation/meshes.hpp"

#include <cmath>

#include "catalyst/implementation/field_data.hpp"
#include "catalyst/implementation/fields.hpp"
#include "wavepatch/support/amr.hpp"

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
  return !coordset["values"]["r"] && !coordset["origin"]["r"] && !coordset["spacing"]["dr"] &&
         !coordset["spacing"]["r"];
}

/// Any other entry would pass for one that is left out, and its axis would get the default.
void require_names(Node node, std::initializer_list<std::string_view> names, const char* expected) {
  if (node.is_numbers() || node.is_text() || node.is_list())
    node.refuse("needs the children ", expected);
  for (const auto& child : node.children()) {
    if (std::count(names.begin(), names.end(), child.first) > 0) continue;
    node.refuse("has ", quote(child.first), ", which is none of ", expected);
  }
}

Geometry geometry_of(Node coordset) {
  Geometry geometry;
  const bool uniform = coordset["type"].text() == "uniform";
  static_cast<void>(uniform ? coordset.required("dims").required("i")
                            : coordset.required("values").required("x"));
  if (uniform) {
    require_names(coordset["dims"], {"i", "j", "k"}, "i, j and k");
    require_names(coordset["origin"], {"x", "y", "z"}, "x, y and z");
    require_names(coordset["spacing"], {"dx", "dy", "dz", "x", "y", "z"}, "dx, dy and dz");
  } else {
    require_names(coordset["values"], {"x", "y", "z"}, "x, y and z");
  }
  double points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (uniform) {
      geometry.points[axis] = coordset["dims"][kIndices[axis]].integer().value_or(1);
      geometry.origin[axis] = coordset["origin"][kAxes[axis]].number().value_or(0);
      geometry.spacing[axis] = coordset["spacing"][concat('d', kAxes[axis])].number().value_or(
          coordset["spacing"][kAxes[axis]].number().value_or(1));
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

/// A domain may have several ghost fields.
std::shared_ptr<const std::uint8_t> united(const std::shared_ptr<const std::uint8_t>& a,
                                           const std::shared_ptr<const std::uint8_t>& b,
                                           std::int64_t count) {
  if (!a) return b;
  const auto both = std::make_shared<std::vector<std::uint8_t>>(count);
  std::transform(a.get(), a.get() + count, b.get(), both->begin(), std::bit_or<std::uint8_t>());
  return {both, both->data()};
}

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
  if (const Node origin = topology.node["elements"]["origin"]) {
    Index3& first = shape.first_index.emplace();
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = origin[kIndices[axis]].integer().value_or(
          origin[concat(kIndices[axis], '0')].integer().value_or(0));
    }
  }
  const std::optional<std::int64_t> level = topology.domain["state"]["level"].integer();
  if (level && can_be_refined(shape.geometry)) {
    if (*level < 0 || *level >= kMostRefinements)
      topology.domain["state"]["level"].refuse("is not from 0 to ", kMostRefinements - 1);
    piece.refinement = static_cast<int>(*level);
  }
  for (const BlueprintField& field : topology.fields) {
    const Index3 size = shape.geometry.extent(field.centering).hi;
    if (field.marks_ghosts) {
      auto& flags = piece.ghosts[static_cast<int>(field.centering)];
      flags = united(flags, ghost_flags(topology.domain, field, size), Box{{}, size}.volume());
    } else if (!piece.arrays.insert(array_of(field, size)).second) {
      field.node.refuse("has the name ", quote(field.name), ", as another field does");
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
      ghosts[i] |=
          flags_of_point(flags.get()[on_points && places ? (*places)[i] : i], field.centering);
    }
  }
  piece.apply_flags(ghosts);
  input.add(std::move(piece));
}

bool has_no_points(Node coordset) {
  return coordset["type"].text() == "explicit" && components_of(coordset["values"])[0].count == 0;
}

void add_topology(const Topology& topology, const StepRequest& request, Input& input) {
  const std::string type = topology.node["type"].text();
  const std::string coordinates = topology.coordset["type"].text();
  const std::string shape = topology.node["elements"]["shape"].text();
  const bool cartesian = is_cartesian(topology.coordset);
  const bool is_grid = (coordinates == "uniform" || coordinates == "rectilinear") &&
                       type != "points" && type != "unstructured";
  const bool is_points = coordinates == "explicit" && (type == "points" || shape == "point");
  const bool is_refined = topology.domain["state"]["level"].integer() > 0;
  if (cartesian && is_points) return add_point_cloud(topology, input);
  if (cartesian && is_grid && (!is_refined || can_be_refined(geometry_of(topology.coordset))))
    return add_grid(topology, input);

  const bool is_wanted =
      request.fields.empty() || std::any_of(topology.fields.begin(), topology.fields.end(),
                                            [](const auto& field) { return !field.marks_ghosts; });
  if (!is_wanted || has_no_points(topology.coordset)) return;
  const std::string reason =
      cartesian && is_grid
          ? "AMR levels above 0 cannot be stored unless their boxes are uniform, and 2D or 3D"
          : concat("the topology ", quote(topology.name), " cannot be stored: it is ", quote(type),
                   shape.empty() ? "" : " of " + quote(shape), " on ",
                   cartesian ? quote(coordinates) : "cylindrical or spherical",
                   " coordinates, and a dataset holds Cartesian uniform and rectilinear grids and "
                   "particles");
  input.annotations.unstorable.insert({"", reason});
}

void add_domain(Node domain, const std::string& block, const StepRequest& request, Input& input) {
  const std::vector<BlueprintField> fields = fields_of(domain, block, input);
  for (const BlueprintField& field : fields) input.annotations.sent_names.insert(field.name);
  const auto topologies = domain.required("topologies").children();
  for (const auto& [name, node] : topologies) {
    Topology topology{domain,
                      node,
                      domain["coordsets"].required(node.required("coordset").text()),
                      {},
                      block.empty()            ? name
                      : topologies.size() == 1 ? block
                                               : concat(block, '/', name)};
    for (const BlueprintField& field : fields) {
      if (field.topology == name && (field.marks_ghosts || request.wants(field.name))) {
        topology.fields.push_back(field);
      }
    }
    add_topology(topology, request, input);
  }
}

bool is_numbered(const std::string& name, std::string_view prefix) {
  return name.starts_with(prefix) &&
         name.find_first_not_of("_-0123456789", prefix.size()) == std::string::npos;
}

/// Such as domain_000012: a part of the mesh, where another name is that of a mesh of its own.
bool names_a_part(const std::string& name) {
  return name.empty() || is_numbered(name, "domain");
}

/// What WarpX and MFIX send from a rank without particles. Its topology names no real set.
bool is_placeholder(const std::string& name, Node domain) {
  const auto coordsets = domain["coordsets"].children();
  return is_numbered(name, "domain_x") && !coordsets.empty() &&
         std::all_of(coordsets.begin(), coordsets.end(),
                     [](const auto& child) { return has_no_points(child.second); });
}

void add_mesh(Node mesh, const std::string& block, bool has_blocks, const StepRequest& request,
              Input& input) {
  collect_field_data(mesh, block, input);
  if (mesh["coordsets"]) return add_domain(mesh, block, request, input);
  if (mesh["topologies"]) mesh.refuse("has no 'coordsets'");
  if (mesh.is_numbers() || mesh.is_text())
    mesh.refuse("is in no mesh: nothing above it has 'coordsets'");
  for (const auto& [name, child] : mesh.children()) {
    if ((name == "state" && !child["coordsets"]) || is_placeholder(name, child)) continue;
    add_mesh(child, has_blocks && !names_a_part(name) ? name : block, false, request, input);
  }
}

}  // namespace

void collect_channel(Node channel, const StepRequest& request, Input& input) {
  if (!channel) return;
  const std::string type = channel.required("type").text();
  if (type != "mesh" && type != "multimesh" && type != "amrmesh") {
    fail(ErrorKind::unsupported, "the channel's type is ", quote(type),
         ", not mesh, multimesh or amrmesh; to leave it out, set the channel's every to 0");
  }
  const std::size_t of_the_call = input.field_data.size();
  collect_field_data(channel, {}, input);
  add_mesh(channel["data"], {}, type == "multimesh", request, input);
  input.annotations.has_own_attributes = input.field_data.size() > of_the_call;
}

}  // namespace wavepatch::in_situ
