#pragma once

#include "wavepatch/convert/request.hpp"
#include "wavepatch/particles.hpp"

namespace wavepatch::convert {

inline std::string describe_set(std::string_view name) {
  return detail::concat("particle set ", detail::quote(name));
}

struct ParticleSelection {
  ParticleSet set;
  ParticleQuery query;
  /// Those that are read, in order. The position is first, unless the set has no fields at all.
  std::vector<FieldInfo> fields;

  /// One of `parts` shares, which together hold each selected particle once.
  [[nodiscard]] Particles read(int part, int parts) const;
  /// No more than this many are selected.
  [[nodiscard]] std::int64_t most() const;
};

/// What --fraction, --count and --where select inside `bounds`, whose ends are included. `names`
/// are the attributes to read beside the position; none means all.
ParticleSelection select_particles(const ParticleSet& set, const Request& request,
                                   const std::optional<Ranges<double>>& bounds,
                                   const std::vector<std::string>& names);

/// For formats that need positions: a set without any field gets an empty one.
std::vector<FieldInfo> with_position(std::vector<FieldInfo> fields);

/// The choice of `names` among fields, for any input. `owner` says whose fields they are.
std::vector<FieldInfo> chosen_fields(const std::vector<FieldInfo>& fields,
                                     const std::vector<std::string>& names, std::string_view owner);

}  // namespace wavepatch::convert
