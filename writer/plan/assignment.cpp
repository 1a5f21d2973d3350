#include "writer/plan/assignment.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <span>

namespace wavepatch::detail {
namespace {

/// What one rank has of a patch that several share.
struct Share {
  std::int32_t patch;
  std::int32_t rank;
  std::int32_t samples;
};

/// Calls `visit` with each patch's shares.
template <class Visit>
void for_each_shared(std::span<const Share> shares, const Visit& visit) {
  for (auto first = shares.begin(); first != shares.end();) {
    const auto end = std::find_if(first, shares.end(),
                                  [&](const Share& share) { return share.patch != first->patch; });
    visit(std::span(first, end));
    first = end;
  }
}

/// Settles the patches that lie on one rank, and returns the others' shares by patch and rank.
std::vector<Share> survey(const Coverage& coverage, Assignment& assignment) {
  std::vector<Share> shares;
  for (std::int32_t patch = 0; patch < coverage.patches().count(); ++patch) {
    const std::vector<RankBox> pieces = coverage.pieces(patch);
    const std::size_t first = shares.size();
    std::int64_t covered = 0;
    for (const RankBox& piece : pieces) {
      if (shares.size() == first || shares.back().rank != piece.rank) {
        shares.push_back({patch, piece.rank, 0});
      }
      shares.back().samples += static_cast<std::int32_t>(piece.box.volume());
      covered += piece.box.volume();
    }
    const Box box = coverage.patches().box(patch);
    if (covered < box.volume() && assignment.gap.empty()) assignment.gap = find_gap(box, pieces);
    if (shares.size() == first + 1) {
      assignment.owners[patch] = shares.back().rank;
      shares.pop_back();
    }
  }
  return shares;
}

void assign_greedily(std::span<const Share> shares, std::vector<std::int32_t>& owners) {
  for_each_shared(shares, [&](std::span<const Share> sharers) {
    owners[sharers[0].patch] =
        std::max_element(sharers.begin(), sharers.end(), [](const Share& a, const Share& b) {
          return a.samples < b.samples;
        })->rank;
  });
}

/// In patch order, to the first sharer that is under its target count, else to the first rank
/// that is.
void assign_as_published(std::span<const Share> shares, int ranks,
                         std::vector<std::int32_t>& owners) {
  std::vector<std::int64_t> room(ranks);
  std::int64_t patches = 0;
  for_each_shared(shares, [&](std::span<const Share> /*sharers*/) { ++patches; });
  for (const std::int32_t owner : owners) {
    if (owner == kNobody) continue;
    --room[owner];
    ++patches;
  }
  for (int rank = 0; rank < ranks; ++rank) room[rank] += (patches + ranks - 1 - rank) / ranks;

  int first_with_room = 0;
  for_each_shared(shares, [&](std::span<const Share> sharers) {
    while (room[first_with_room] <= 0) ++first_with_room;
    const auto sharer = std::find_if(sharers.begin(), sharers.end(),
                                     [&](const Share& share) { return room[share.rank] > 0; });
    const int owner = sharer != sharers.end() ? sharer->rank : first_with_room;
    owners[sharers[0].patch] = owner;
    --room[owner];
  });
}

/// By falling overlap, so that little moves, and by samples, since edge patches can be thin. With
/// patches of one size every rank ends with the mean count, rounded down or up.
void assign_balanced(std::vector<Share> shares, const PatchGrid& patches, int ranks,
                     std::vector<std::int32_t>& owners) {
  const auto weight = [&](std::int32_t patch) { return patches.box(patch).volume(); };
  std::vector<std::int32_t> shared;
  std::vector<std::int64_t> loads(ranks);
  std::int64_t total = 0;
  for_each_shared(shares, [&](std::span<const Share> sharers) {
    shared.push_back(sharers[0].patch);
    total += weight(sharers[0].patch);
  });
  for (std::int32_t patch = 0; patch < std::ssize(owners); ++patch) {
    if (owners[patch] != kNobody) loads[owners[patch]] += weight(patch);
  }
  total = std::accumulate(loads.begin(), loads.end(), total);

  // Every rank may reach `floor`. What is left above it is `spare`, at most a patch to a rank.
  const std::int64_t whole = weight(0);
  const std::int64_t floor = total / ranks / whole * whole;
  const auto excess = [&](std::int64_t load) {
    return std::clamp<std::int64_t>(load - floor, 0, whole);
  };
  std::int64_t spare = total - floor * ranks;
  for (const std::int64_t load : loads) spare -= excess(load);

  std::stable_sort(shares.begin(), shares.end(),
                   [](const Share& a, const Share& b) { return a.samples > b.samples; });
  for (const Share& share : shares) {
    if (owners[share.patch] != kNobody) continue;
    const std::int64_t load = loads[share.rank] + weight(share.patch);
    const std::int64_t needed = excess(load) - excess(loads[share.rank]);
    if (load > floor + whole || needed > std::max<std::int64_t>(spare, 0)) continue;
    owners[share.patch] = share.rank;
    loads[share.rank] = load;
    spare -= needed;
  }

  using Load = std::pair<std::int64_t, std::int32_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (int rank = 0; rank < ranks; ++rank) lightest.emplace(loads[rank], rank);
  for (const std::int32_t patch : shared) {
    if (owners[patch] != kNobody) continue;
    const Load taker = lightest.top();
    lightest.pop();
    owners[patch] = taker.second;
    lightest.emplace(taker.first + weight(patch), taker.second);
  }
}

}  // namespace

Assignment assign_patches(const Coverage& coverage, int ranks, Distribution policy) {
  Assignment assignment;
  assignment.owners.assign(coverage.patches().count(), kNobody);
  const std::vector<Share> shares = survey(coverage, assignment);
  if (policy == Distribution::greedy) {
    assign_greedily(shares, assignment.owners);
  } else if (policy == Distribution::published) {
    assign_as_published(shares, ranks, assignment.owners);
  } else {
    assign_balanced(shares, coverage.patches(), ranks, assignment.owners);
  }
  for (const Share& share : shares) {
    if (assignment.owners[share.patch] != share.rank) assignment.moved_samples += share.samples;
  }
  return assignment;
}

}  // namespace wavepatch::detail
