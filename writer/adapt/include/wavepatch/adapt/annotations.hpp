#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "wavepatch/adapt/cell_mesh.hpp"
#include "wavepatch/support/attributes.hpp"

namespace wavepatch::adapt {

/// A part of the input that a dataset cannot hold.
struct Unstorable {
  /// The name by which a choice of fields can leave it out; empty for a mesh.
  std::string array;
  std::string reason;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that the comparison is made with.
  friend auto operator<=>(const Unstorable&, const Unstorable&) = default;
};

/// What the input says beside its samples. All ranks' are merged at every step.
struct Annotations {
  /// The first value of each.
  Attributes attributes;
  /// Some are a channel's own, and so are worth a step even without a mesh.
  bool has_own_attributes = false;
  /// The attributes on which pieces differ.
  std::set<std::string> varying;
  /// By field and component, the error that samples from a lossy dataset already have.
  std::map<std::string, std::vector<double>> error_bounds;
  /// By point set, the arrays of the pieces that have points.
  std::map<std::string, std::set<ArrayShape>> point_arrays;
  CellMeshes cell_meshes;
  /// Of fields that the input has, although they may be in no piece, as when they are not chosen.
  std::set<std::string> sent_names;
  std::set<Unstorable> unstorable;
  /// About what is stored under another name.
  std::set<std::string> warnings;

  void add_attribute(const std::string& name, const Attribute& value);
  void add_error_bound(const std::string& field, const std::vector<double>& bound);

  [[nodiscard]] detail::Bytes packed() const;
  /// Adds what another rank has packed.
  void add(detail::ByteSpan bytes);
};

void put_attribute(detail::Bytes& bytes, const Attribute& value);
Attribute get_attribute(detail::ByteReader& in);

}  // namespace wavepatch::adapt
