#include "writer/plan/assignment.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <queue>
#include <span>

namespace wavepatch::detail {
namespace {

/// A group of patches that several ranks share.
struct SharedGroup {
  std::int32_t number;
  /// The samples of each patch.
  std::int32_t weight;
  std::int32_t patches;
  /// So many of its first patches have an owner.
  std::int32_t given;
  /// Into Assigner::shares_.
  std::int64_t first_share;
  std::int64_t end_share;
};

class Assigner {
 public:
  /// Settles the patches that lie on one rank.
  Assigner(const Coverage& coverage, int ranks)
      : coverage_(coverage), patches_(coverage.patches()), loads_(ranks) {
    result_.owners.assign(patches_.count(), kNobody);
    std::int32_t number = 0;
    coverage.for_each_group([&](const Box& positions, std::span<const PatchShare> shares) {
      survey(number++, positions, shares);
    });
  }

  /// To the sharer with the largest part.
  void assign_greedily() {
    for (SharedGroup& group : groups_) {
      const auto largest = std::ranges::max_element(shares_of(group), {}, &PatchShare::samples);
      while (group.given < group.patches) give_next(group, largest->rank);
    }
  }

  /// In patch order, to the first sharer that is under its target count, else to the first rank
  /// that is.
  void assign_as_published() {
    const std::int64_t ranks = std::ssize(loads_);
    std::vector<std::int64_t> room(ranks);
    std::int64_t patches = 0;
    for (const SharedGroup& group : groups_) patches += group.patches;
    for (const std::int32_t owner : result_.owners) {
      if (owner == kNobody) continue;
      --room[owner];
      ++patches;
    }
    for (int rank = 0; rank < ranks; ++rank) room[rank] += (patches + ranks - 1 - rank) / ranks;

    int first_with_room = 0;
    for_each_index({{}, patches_.counts()}, [&](const Index3& position) {
      const std::int32_t number = coverage_.group_of(position);
      const auto group = std::ranges::lower_bound(groups_, number, {}, &SharedGroup::number);
      if (group == groups_.end() || group->number != number) return;
      while (room[first_with_room] <= 0) ++first_with_room;
      const std::span sharers = shares_of(*group);
      const auto sharer = std::ranges::find_if(
          sharers, [&](const PatchShare& share) { return room[share.rank] > 0; });
      const int owner = sharer != sharers.end() ? sharer->rank : first_with_room;
      give_next(*group, owner);
      --room[owner];
    });
  }

  /// By falling overlap, so that little moves, and by samples, since edge patches can be thin. With
  /// patches of one size every rank ends with the mean count, rounded down or up.
  void assign_balanced() {
    if (groups_.empty()) return;
    std::int64_t total = std::accumulate(loads_.begin(), loads_.end(), std::int64_t{0});
    for (const SharedGroup& group : groups_) total += std::int64_t{group.weight} * group.patches;

    // Every rank may reach `floor`. What is left above it is `spare`, at most a patch to a rank.
    const std::int64_t whole = patches_.most_samples();
    const std::int64_t floor = total / std::ssize(loads_) / whole * whole;
    const auto excess = [&](std::int64_t load) {
      return std::clamp<std::int64_t>(load - floor, 0, whole);
    };
    std::int64_t spare = total - floor * std::ssize(loads_);
    for (const std::int64_t load : loads_) spare -= excess(load);

    for (const auto& [samples, claims] : claims_by_falling_overlap()) {
      for (const auto [index, rank] : claims) {
        for (SharedGroup& group = groups_[index]; group.given < group.patches;) {
          const std::int64_t load = loads_[rank] + group.weight;
          const std::int64_t needed = excess(load) - excess(loads_[rank]);
          if (load > floor + whole || needed > std::max<std::int64_t>(spare, 0)) break;
          give_next(group, rank);
          spare -= needed;
        }
      }
    }
    give_rest_to_lightest();
  }

  Assignment finish() { return std::move(result_); }

 private:
  struct Claim {
    /// Into groups_.
    std::int32_t group;
    std::int32_t rank;
  };
  using Claims = std::map<std::int32_t, std::vector<Claim>, std::greater<>>;

  void survey(std::int32_t number, const Box& positions, std::span<const PatchShare> shares) {
    const std::int64_t first = patches_.number(positions.lo);
    const Box box = patches_.box(first);
    std::int64_t covered = 0;
    for (const PatchShare& share : shares) covered += share.samples;
    result_.given_samples += covered * positions.volume();
    if (covered < box.volume() && result_.gap.empty() && !patches_.is_sparse()) {
      result_.gap = find_gap(box, coverage_.pieces(first));
    }
    if (shares.size() == 1) {
      loads_[shares[0].rank] += box.volume() * positions.volume();
      for_each_index(positions, [&](const Index3& position) {
        result_.owners[patches_.number(position)] = shares[0].rank;
      });
    } else if (!shares.empty()) {
      groups_.push_back({number, static_cast<std::int32_t>(box.volume()),
                         static_cast<std::int32_t>(positions.volume()), 0, std::ssize(shares_),
                         std::ssize(shares_) + std::ssize(shares)});
      shares_.insert(shares_.end(), shares.begin(), shares.end());
    }
  }

  [[nodiscard]] std::span<const PatchShare> shares_of(const SharedGroup& group) const {
    return {shares_.data() + group.first_share, shares_.data() + group.end_share};
  }

  /// A group's patches are given in row order.
  void give_next(SharedGroup& group, std::int32_t rank) {
    const Box positions = coverage_.group(group.number);
    Index3 position = positions.lo;
    std::int64_t rest = group.given++;
    for (int axis = 0; rest > 0; rest /= positions.size()[axis++]) {
      position[axis] += rest % positions.size()[axis];
    }
    result_.owners[patches_.number(position)] = rank;
    loads_[rank] += group.weight;
    for (const PatchShare& share : shares_of(group)) {
      if (share.rank != rank) result_.moved_samples += share.samples;
    }
  }

  /// Overlaps have few sizes, so this is quicker than sorting.
  [[nodiscard]] Claims claims_by_falling_overlap() const {
    Claims claims;
    for (std::int32_t i = 0; i < std::ssize(groups_); ++i) {
      for (const PatchShare& share : shares_of(groups_[i])) {
        claims[share.samples].push_back({i, share.rank});
      }
    }
    return claims;
  }

  void give_rest_to_lightest() {
    using Load = std::pair<std::int64_t, std::int32_t>;
    std::vector<Load> loads;
    loads.reserve(loads_.size());
    for (std::int32_t rank = 0; rank < std::ssize(loads_); ++rank) {
      loads.emplace_back(loads_[rank], rank);
    }
    std::priority_queue lightest(std::greater<>(), std::move(loads));
    for (SharedGroup& group : groups_) {
      while (group.given < group.patches) {
        const std::int32_t rank = lightest.top().second;
        lightest.pop();
        give_next(group, rank);
        lightest.emplace(loads_[rank], rank);
      }
    }
  }

  const Coverage& coverage_;
  const PatchGrid& patches_;
  /// By rank, the samples of its patches.
  std::vector<std::int64_t> loads_;
  std::vector<SharedGroup> groups_;
  std::vector<PatchShare> shares_;
  Assignment result_;
};

}  // namespace

Assignment assign_patches(const Coverage& coverage, int ranks, Distribution policy) {
  Assigner assigner(coverage, ranks);
  if (policy == Distribution::greedy) {
    assigner.assign_greedily();
  } else if (policy == Distribution::published) {
    assigner.assign_as_published();
  } else {
    assigner.assign_balanced();
  }
  return assigner.finish();
}

}  // namespace wavepatch::detail
