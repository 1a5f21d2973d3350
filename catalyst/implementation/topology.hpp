#pragma once

#include "catalyst/implementation/fields.hpp"

// A topology of a Blueprint domain, and the kinds of mesh that are made of one.
namespace wavepatch::in_situ {

struct Topology {
  Node domain;
  Node node;
  Node coordset;
  /// Of its mesh or particle set.
  std::string name;
  /// Those that are chosen, and those that mark ghosts.
  std::vector<BlueprintField> fields{};
  std::vector<BlueprintField> other_fields{};

  /// The global index of its first point, if it states one.
  [[nodiscard]] std::optional<Index3> origin() const;
  /// Its AMR level, if it states one.
  [[nodiscard]] std::optional<int> level() const;
};

/// Whether a grid can be a box of an AMR mesh.
bool can_be_refined(const Geometry& box);
/// Of a uniform or rectilinear coordset.
void add_grid(const Topology& topology, adapt::Input& input);
void add_point_cloud(const Topology& topology, adapt::Input& input);
void add_structured(const Topology& topology, adapt::Input& input);
void add_unstructured(const Topology& topology, adapt::Input& input);

}  // namespace wavepatch::in_situ
