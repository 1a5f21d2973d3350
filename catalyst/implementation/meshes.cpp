#include "catalyst/implementation/meshes.hpp"

#include "catalyst/implementation/coordsets.hpp"
#include "catalyst/implementation/elements.hpp"
#include "catalyst/implementation/field_data.hpp"
#include "catalyst/implementation/topology.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using namespace adapt;

/// A choice of fields leaves out the meshes that have none of them.
bool is_wanted(const Topology& topology, const StepRequest& request) {
  return request.wants(kPosition) ||
         std::ranges::count(topology.fields, false, &BlueprintField::marks_ghosts) > 0;
}

std::string why_unstorable(const Topology& topology) {
  const std::string shape = topology.node["elements"]["shape"].text();
  const bool cartesian = is_cartesian(topology.coordset);
  return concat("the topology ", quote(topology.name), " cannot be stored: it is ",
                quote(topology.node["type"].text()), shape.empty() ? "" : " of " + quote(shape),
                " on ",
                cartesian ? quote(topology.coordset["type"].text()) : "cylindrical or spherical",
                " coordinates, and a dataset holds ",
                cartesian ? "grids, particles, and cells of the Blueprint's shapes"
                          : "only Cartesian meshes");
}

void add_topology(const Topology& topology, const StepRequest& request, Input& input) {
  const std::string type = topology.node["type"].text();
  const bool cartesian = is_cartesian(topology.coordset);
  const bool on_lattice = cartesian && is_lattice(topology.coordset);
  const bool on_list = cartesian && topology.coordset["type"].text() == "explicit";
  const bool is_grid = on_lattice && type != "points" && type != "unstructured";
  const bool is_refined = topology.domain["state"]["level"].integer() > 0;
  if (on_list && (type == "points" || topology.node["elements"]["shape"].text() == "point"))
    return add_point_cloud(topology, input);
  if (is_grid && (!is_refined || can_be_refined(geometry_of(topology.coordset))))
    return add_grid(topology, input);

  if (!is_wanted(topology, request)) return;
  if (has_no_points(topology.coordset)) {
    // A placeholder may lack anything, but it cannot have cells.
    if (topology.node["elements"]["connectivity"].leaf().count == 0) return;
    topology.node.refuse("has cells, but its coordset has no points");
  }
  if (on_list && type == "structured") return add_structured(topology, input);
  if ((on_list || on_lattice) && type == "unstructured" && !element_groups(topology.node).empty())
    return add_unstructured(topology, input);
  input.annotations.unstorable.insert(
      {"", is_grid
               ? "AMR levels above 0 cannot be stored unless their boxes are uniform, and 2D or 3D"
               : why_unstorable(topology)});
}

void add_domain(Node domain, const std::string& block, const StepRequest& request, Input& input) {
  const std::vector<BlueprintField> fields = fields_of(domain, block, input);
  for (const BlueprintField& field : fields) input.annotations.sent_names.insert(field.name);
  const auto topologies = domain.required("topologies").children();
  for (const auto& [name, node] : topologies) {
    Topology topology{domain, node, domain["coordsets"].required(node.required("coordset").text()),
                      block.empty()            ? name
                      : topologies.size() == 1 ? block
                                               : concat(block, '/', name)};
    for (const BlueprintField& field : fields) {
      if (field.topology != name) continue;
      const bool is_chosen = field.marks_ghosts || request.wants(field.name);
      (is_chosen ? topology.fields : topology.other_fields).push_back(field);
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
