#include "catalyst/implementation/topology.hpp"

#include "catalyst/implementation/coordsets.hpp"
#include "wavepatch/support/amr.hpp"

namespace wavepatch::in_situ {

using namespace detail;

std::optional<Index3> Topology::origin() const {
  const Node given = node["elements"]["origin"];
  if (!given) return std::nullopt;
  Index3 first{};
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = given[kIndices[axis]].integer().value_or(
        given[concat(kIndices[axis], '0')].integer().value_or(0));
  }
  return first;
}

std::optional<int> Topology::level() const {
  const Node given = domain["state"]["level"];
  const std::optional<std::int64_t> level = given.integer();
  if (!level) return std::nullopt;
  if (*level < 0 || *level >= kMostRefinements)
    given.refuse("is not from 0 to ", kMostRefinements - 1);
  return static_cast<int>(*level);
}

}  // namespace wavepatch::in_situ
