#pragma once

#include <map>
#include <utility>

#include "wavepatch/support/ranks.hpp"

namespace wavepatch::detail {

/// Bytes by the rank that they go to, or came from.
using Parcels = std::map<int, Bytes>;

/// Delivers every rank's parcels, of any size. Empty ones do not arrive. Collective.
/// Besides its own parcels, a rank handles a message for each doubling of the ranks.
Parcels deliver(const Ranks& ranks, Parcels outgoing);

/// All ranks' bytes in their order, on rank 0. Collective. They go along a tree, since a gather
/// would have rank 0 take a message from every rank.
Bytes gather_along_tree(const Ranks& ranks, Bytes mine);

/// The sum of `mine` over the lower ranks, and over all. Collective.
std::pair<std::int64_t, std::int64_t> before_and_total(const Ranks& ranks, std::int64_t mine);

}  // namespace wavepatch::detail
