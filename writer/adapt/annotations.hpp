#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "writer/adapt/piece_shape.hpp"

namespace wavepatch::adapt {

/// What the input says beside its samples. All ranks' are merged at every step.
struct Annotations {
  Attributes attributes;
  /// By field and component, the error that samples from a lossy dataset already have.
  std::map<std::string, std::vector<double>> error_bounds;
  /// By particle set, the arrays of the pieces that have particles.
  std::map<std::string, std::set<ArrayShape>> particle_arrays;
  /// About what cannot be stored as it is.
  std::set<std::string> warnings;

  void add_attribute(const std::string& name, const Attribute& value);
  void add_error_bound(const std::string& field, const std::vector<double>& bound);

  [[nodiscard]] detail::Bytes packed() const;
  /// Adds what another rank has packed.
  void add(detail::ByteSpan bytes);
};

}  // namespace wavepatch::adapt
