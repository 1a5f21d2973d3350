#pragma once

#include "measure/compare/findings.hpp"

namespace wavepatch::measure {

/// Two meshes, and the fields that belong together on them. Grids may be in several such pairs,
/// since formats group fields differently.
struct MeshPair {
  Both<const Mesh*> meshes;
  std::vector<Both<const Samples*>> fields;
  /// Both steps are labelled and whole, so their coordinates are compared as arrays.
  bool has_coordinates = false;
};

/// One input's share of a step.
struct Offer {
  const std::vector<Mesh>& meshes;
  FieldFilter is_wanted;
  /// Its field's name is made up.
  bool is_one_array;
  bool is_labelled;
  std::optional<std::int64_t> number;
  std::optional<double> time;
};

/// Whatever is wanted and finds no partner is a difference.
std::vector<MeshPair> pair_meshes(const Both<Offer>& offers, Findings& findings);

}  // namespace wavepatch::measure
