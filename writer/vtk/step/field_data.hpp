#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/util/bytes.hpp"
#include "wavepatch/types.hpp"

class vtkFieldData;

namespace wavepatch::vtkio {

/// What the input says beside its samples.
struct Annotations {
  Attributes attributes;
  /// By field and component, the error that samples from a lossy dataset already have.
  std::map<std::string, std::vector<double>> error_bounds;
  /// About what cannot be stored as it is.
  std::set<std::string> warnings;

  /// Throws if the field data marks the input as view-dependent.
  void add(vtkFieldData* data);

  [[nodiscard]] detail::Bytes packed() const;
  /// Adds what another rank has packed.
  void add(detail::ByteSpan bytes);

 private:
  void add_attribute(const std::string& name, const Attribute& value);
  void add_error_bound(const std::string& field, const std::vector<double>& bound);
};

}  // namespace wavepatch::vtkio
