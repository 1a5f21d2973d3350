#include "writer/plan/space_split.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace wavepatch::detail {
namespace {

constexpr int kBinBits = 6;
constexpr std::size_t kBins = 1 << kBinBits;
constexpr std::uint64_t kSign = std::uint64_t{1} << 63;

/// Rises with the coordinate. Searching keys ends in 11 rounds, however clustered the points are.
std::uint64_t key_of(double coordinate) {
  const auto bits = std::bit_cast<std::uint64_t>(coordinate + 0.0);
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

double coordinate_of(std::uint64_t key) {
  return std::bit_cast<double>((key & kSign) != 0 ? key ^ kSign : ~key);
}

/// Looks for the plane that has `wanted` of a node's points below it.
struct Search {
  double count = 0;
  double wanted = 0;
  double allowed = 0;
  std::array<Interval, 3> box{};
  std::array<int, 3> longest_first{0, 1, 2};

  // Of the axis that is being tried: the keys that are left, and the points below them.
  bool open = false;
  int axis = 0;
  std::uint64_t lowest = 0;
  std::uint64_t highest = 0;
  int shift = 0;
  double below = 0;

  struct Plane {
    double miss = Bounds::kFar;
    int axis = 0;
    double place = 0;
    double below = 0;
  } best;

  void look_between(std::uint64_t low, std::uint64_t high) {
    lowest = low;
    highest = high;
    shift = std::max<int>(std::bit_width(high - low), kBinBits) - kBinBits;
  }

  void try_axis(int attempt) {
    axis = longest_first[attempt];
    open = count > 0 && best.miss > allowed && box[axis].min < box[axis].max;
    below = 0;
    if (open) look_between(key_of(box[axis].min), key_of(box[axis].max));
  }

  void consider(std::uint64_t key, double points) {
    if (points > 0 && points < count && std::abs(points - wanted) < best.miss) {
      best = {std::abs(points - wanted), axis, coordinate_of(key), points};
    }
  }

  void narrow(const std::uint64_t* bins) {
    std::uint64_t bin = 0;
    while (below + static_cast<double>(bins[bin]) <= wanted)
      below += static_cast<double>(bins[bin++]);
    const auto inside = static_cast<double>(bins[bin]);
    const std::uint64_t first = lowest + (bin << shift);
    look_between(first, first + std::min(highest - first, (std::uint64_t{1} << shift) - 1));
    consider(lowest, below);
    consider(highest + 1, below + inside);
    open = lowest < highest && inside > std::max(1.0, allowed / 4);
  }
};

/// Cuts the nodes from `first` up to `end`, which are a level of the tree.
class Level {
 public:
  Level(std::span<SamplePoint> sample, const Holders& holders, std::int32_t first, std::int32_t end)
      : sample_(sample), holders_(holders), first_(first), searches_(end - first) {}

  /// Returns the number of new nodes.
  std::int32_t cut(SpaceTree& tree, double slack) {
    measure(tree, slack);
    for (int attempt = 0; attempt < 3; ++attempt) {
      for (Search& search : searches_) search.try_axis(attempt);
      while (std::ranges::any_of(searches_, &Search::open)) count_and_narrow();
    }
    std::int32_t added = 0;
    for (std::int32_t i = 0; i < std::ssize(searches_); ++i) {
      const Search::Plane& plane = searches_[i].best;
      if (plane.below == 0) continue;
      const std::int32_t cells = tree.node(first_ + i).cells;
      const auto lower = static_cast<int>(std::lround(cells * plane.below / searches_[i].count));
      tree.cut(first_ + i, plane.axis, plane.place, std::clamp(lower, 1, cells - 1));
      added += 2;
    }
    for (SamplePoint& point : sample_) point.node = tree.child(point.node, point.position);
    return added;
  }

 private:
  void measure(const SpaceTree& tree, double slack) {
    std::vector<std::uint64_t> counts(searches_.size());
    std::vector<double> ends(6 * searches_.size(), -Bounds::kFar);
    for (const SamplePoint& point : sample_) {
      if (point.node < first_) continue;
      const std::size_t i = point.node - first_;
      ++counts[i];
      for (int axis = 0; axis < 3; ++axis) {
        ends[6 * i + axis] = std::max(ends[6 * i + axis], -point.position[axis]);
        ends[6 * i + 3 + axis] = std::max(ends[6 * i + 3 + axis], point.position[axis]);
      }
    }
    holders_.sum(counts);
    holders_.max(ends);
    for (std::size_t i = 0; i < searches_.size(); ++i) {
      const std::int32_t cells = tree.node(first_ + static_cast<std::int32_t>(i)).cells;
      if (cells == 1) continue;
      Search& search = searches_[i];
      search.count = static_cast<double>(counts[i]);
      search.wanted = search.count * std::floor(cells / 2.0) / cells;
      search.allowed = slack * search.wanted + 0.5;
      for (int axis = 0; axis < 3; ++axis) {
        search.box[axis] = {-ends[6 * i + axis], ends[6 * i + 3 + axis]};
      }
      std::ranges::stable_sort(search.longest_first, {}, [&](int axis) {
        return search.box[axis].min - search.box[axis].max;
      });
    }
  }

  void count_and_narrow() {
    std::vector<std::uint64_t> bins(kBins * searches_.size());
    for (const SamplePoint& point : sample_) {
      if (point.node < first_) continue;
      const Search& search = searches_[point.node - first_];
      const std::uint64_t key = key_of(point.position[search.axis]) - search.lowest;
      if (search.open && key <= search.highest - search.lowest) {
        ++bins[kBins * (point.node - first_) + (key >> search.shift)];
      }
    }
    holders_.sum(bins);
    for (std::size_t i = 0; i < searches_.size(); ++i) {
      if (searches_[i].open) searches_[i].narrow(&bins[kBins * i]);
    }
  }

  std::span<SamplePoint> sample_;
  const Holders& holders_;
  std::int32_t first_;
  std::vector<Search> searches_;
};

}  // namespace

SpaceTree split_by_count(std::span<SamplePoint> sample, std::int32_t cells, double slack,
                         const Holders& holders) {
  SpaceTree tree(cells);
  // Once there are that many nodes, every cell is one.
  for (std::int32_t first = 0, end = 1; first < end && end < 2 * cells - 1;) {
    const std::int32_t added = Level(sample, holders, first, end).cut(tree, slack);
    first = end;
    end += added;
  }
  return tree;
}

}  // namespace wavepatch::detail
