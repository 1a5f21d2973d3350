#include "catalyst2_adaptor.hpp"

#include <catalyst.h>

#include <memory>

namespace {

auto new_node() {
  return std::unique_ptr<conduit_node, void (*)(conduit_node*)>(conduit_node_create(),
                                                                conduit_node_destroy);
}

/// Returns the node for its values.
conduit_node* add_field(conduit_node* mesh, const std::string& name) {
  conduit_node* field = conduit_node_fetch(mesh, ("fields/" + name).c_str());
  conduit_node_set_path_char8_str(field, "association", "vertex");
  conduit_node_set_path_char8_str(field, "topology", "mesh");
  return conduit_node_fetch(field, "values");
}

}  // namespace

bool Catalyst2Adaptor::initialize() {
  const auto node = new_node();
  conduit_node_set_path_int64(node.get(), "catalyst/mpi_comm", MPI_Comm_c2f(MPI_COMM_WORLD));
  return catalyst_initialize(node.get()) == catalyst_status_ok;
}

bool Catalyst2Adaptor::execute(const GrayScott& solver, std::int64_t iteration,
                               const std::string& channel) {
  const auto node = new_node();
  conduit_node_set_path_int64(node.get(), "catalyst/state/timestep", iteration);
  conduit_node_set_path_float64(node.get(), "catalyst/state/time", static_cast<double>(iteration));
  conduit_node* own = conduit_node_fetch(node.get(), ("catalyst/channels/" + channel).c_str());
  conduit_node_set_path_char8_str(own, "type", "mesh");

  conduit_node* mesh = conduit_node_fetch(own, "data");
  conduit_node* coordinates = conduit_node_fetch(mesh, "coordsets/coords");
  conduit_node_set_path_char8_str(coordinates, "type", "uniform");
  const wavepatch::Box array = solver.array();
  for (int axis = 0; axis < 3; ++axis) {
    conduit_node_set_path_int64(coordinates, std::array{"dims/i", "dims/j", "dims/k"}[axis],
                                array.size()[axis]);
    conduit_node_set_path_float64(coordinates, std::array{"origin/x", "origin/y", "origin/z"}[axis],
                                  static_cast<double>(array.lo[axis]));
  }
  conduit_node_set_path_char8_str(mesh, "topologies/mesh/type", "uniform");
  conduit_node_set_path_char8_str(mesh, "topologies/mesh/coordset", "coords");

  if (ghosts_.empty()) ghosts_ = ghost_flags(solver);
  conduit_node_set_external_uint8_ptr(add_field(mesh, "vtkGhostType"), ghosts_.data(),
                                      array.volume());
  for (const auto& [name, values] : {std::pair("U", &solver.u()), std::pair("V", &solver.v())}) {
    conduit_node_set_external_float32_ptr(add_field(mesh, name), const_cast<float*>(values->data()),
                                          array.volume());
  }
  return catalyst_execute(node.get()) == catalyst_status_ok;
}

bool Catalyst2Adaptor::finalize() {
  return catalyst_finalize(new_node().get()) == catalyst_status_ok;
}
