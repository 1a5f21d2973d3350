#pragma once

#include <map>
#include <utility>

#include "wavepatch/support/ranks.hpp"

namespace wavepatch::detail {

/// Bytes by the rank that they go to, or came from.
using Parcels = std::map<int, Bytes>;

/// Delivers every rank's parcels, of any size. Empty ones do not arrive. Collective.
Parcels deliver(const Ranks& ranks, Parcels outgoing);

/// The sum of `mine` over the lower ranks, and over all. Collective.
std::pair<std::int64_t, std::int64_t> before_and_total(const Ranks& ranks, std::int64_t mine);

}  // namespace wavepatch::detail
