#include <numeric>
#include <set>

#include "core/geometry/curve.hpp"
#include "tests/support/samples.hpp"
#include "writer/plan/assignment.hpp"
#include "writer/plan/file_cuts.hpp"
#include "writer/plan/offers.hpp"

namespace wavepatch::testing {
namespace {

struct Outcome {
  std::vector<int> patches;
  std::vector<std::int64_t> samples;
  double percent_moved = 0;

  [[nodiscard]] int fewest() const { return *std::min_element(patches.begin(), patches.end()); }
  [[nodiscard]] int most() const { return *std::max_element(patches.begin(), patches.end()); }
};

Outcome distribute(const Index3& size, std::int64_t patch, const Index3& ranks,
                   Distribution policy) {
  std::vector<RankBox> boxes;
  for_each_index({{}, ranks}, [&](const Index3& at) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] = size[axis] * at[axis] / ranks[axis];
      box.hi[axis] = size[axis] * (at[axis] + 1) / ranks[axis];
    }
    boxes.push_back({box, static_cast<std::int32_t>(boxes.size())});
  });
  const PatchGrid patches({"", {.points = size}, {patch, patch, patch}, {}}, Centering::point);
  const Assignment assignment =
      assign_patches({patches, boxes, Centering::point}, static_cast<int>(boxes.size()), policy);
  Outcome outcome{
      std::vector<int>(boxes.size()), std::vector<std::int64_t>(boxes.size()),
      100 * static_cast<double>(assignment.moved_samples) / static_cast<double>(volume(size))};
  for (std::int64_t p = 0; p < patches.count(); ++p) {
    ++outcome.patches.at(assignment.owners[p]);
    outcome.samples.at(assignment.owners[p]) += patches.box(p).volume();
  }
  return outcome;
}

TEST(Distribution, ThePapersExample) {
  const Outcome greedy = distribute({12, 12, 1}, 4, {2, 2, 1}, Distribution::greedy);
  EXPECT_EQ(greedy.patches, (std::vector{4, 2, 2, 1}));
  EXPECT_NEAR(greedy.percent_moved, 31, 0.5);
  for (const Distribution policy : {Distribution::published, Distribution::balanced}) {
    const Outcome outcome = distribute({12, 12, 1}, 4, {2, 2, 1}, policy);
    EXPECT_EQ(outcome.patches, (std::vector{3, 2, 2, 2}));
    EXPECT_NEAR(outcome.percent_moved, 31, 0.5);
  }
}

TEST(Distribution, BalancesAndMovesLessThanPublished) {
  struct Case {
    std::int64_t ranks;
    int greedy_fewest, greedy_most, fewest;
    double greedy_moved, published_moved, moved;
  };
  for (const Case& c : {Case{16, 1, 8, 3, 41, 57, 45}, Case{8, 27, 64, 30, 22, 34, 23}}) {
    const auto run = [&](Distribution policy) {
      return distribute({1600, 1600, 1600}, 64, {c.ranks, c.ranks, c.ranks}, policy);
    };
    const Outcome greedy = run(Distribution::greedy);
    EXPECT_EQ(std::pair(greedy.fewest(), greedy.most()), std::pair(c.greedy_fewest, c.greedy_most));
    EXPECT_NEAR(greedy.percent_moved, c.greedy_moved, 0.5);
    if (c.ranks == 16) {
      EXPECT_EQ(std::count(greedy.patches.begin(), greedy.patches.end(), 8), 729);
    }
    const Outcome published = run(Distribution::published);
    const Outcome balanced = run(Distribution::balanced);
    for (const Outcome& even : {published, balanced}) {
      EXPECT_EQ(std::pair(even.fewest(), even.most()), std::pair(c.fewest, c.fewest + 1));
    }
    EXPECT_NEAR(published.percent_moved, c.published_moved, 1);
    EXPECT_LE(balanced.percent_moved, c.moved + 0.5);
    std::printf("%d^3 ranks, samples moved: greedy %.1f%%, published %.1f%%, balanced %.1f%%\n",
                static_cast<int>(c.ranks), greedy.percent_moved, published.percent_moved,
                balanced.percent_moved);
  }
}

TEST(Distribution, WeighsThinPatchesBySamples) {
  const Outcome outcome = distribute({513, 513, 513}, 64, {5, 5, 5}, Distribution::balanced);
  EXPECT_LE(*std::max_element(outcome.samples.begin(), outcome.samples.end()),
            513 * 513 * 513 / 125 + 64 * 64 * 64);
}

TEST(Distribution, AlignedBoxesMoveNothing) {
  EXPECT_EQ(distribute({256, 256, 256}, 64, {2, 2, 4}, Distribution::balanced).percent_moved, 0);
}

std::uint64_t best_largest(std::span<const std::uint64_t> sizes, int files) {
  if (files == 1) return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
  std::uint64_t best = UINT64_MAX;
  for (std::size_t first = 1; first + files - 1 <= sizes.size(); ++first) {
    best = std::min(best, std::max(best_largest(sizes.first(first), 1),
                                   best_largest(sizes.subspan(first), files - 1)));
  }
  return best;
}

TEST(FileCuts, AreOptimalAndLeaveNoFileEmpty) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<std::uint64_t> sizes(1 + random() % 12);
    for (std::uint64_t& size : sizes)
      size = random() % 3 == 0 ? 0 : random() % (random() % 2 == 0 ? 10 : 1000);
    const auto files = static_cast<int>(1 + random() % sizes.size());
    const std::vector<std::int64_t> cuts = cut_into_files(sizes, files, Aggregation::bytes);
    ASSERT_TRUE(cuts.front() == 0 && cuts.back() == std::ssize(sizes));
    std::uint64_t largest = 0;
    for (int f = 0; f < files; ++f) {
      ASSERT_LT(cuts[f], cuts[f + 1]);
      largest = std::max(largest,
                         best_largest(std::span(sizes).subspan(cuts[f], cuts[f + 1] - cuts[f]), 1));
    }
    ASSERT_EQ(largest, best_largest(sizes, files));
  }
}

TEST(FileCuts, TheBaselineCountsPatches) {
  const std::vector<std::uint64_t> sizes{100, 1, 1, 1, 1, 1};
  EXPECT_EQ(cut_into_files(sizes, 2, Aggregation::patches), (std::vector<std::int64_t>{0, 3, 6}));
}

TEST(FileCuts, TheDefaultFollowsSizeAndRanks) {
  EXPECT_EQ(choose_file_count(0, 1 << 20, 1000, 512), 1);
  EXPECT_EQ(choose_file_count(0, 1 << 30, 1000, 512), 32);
  EXPECT_EQ(choose_file_count(0, 1 << 30, 1000, 4), 4);
  EXPECT_EQ(choose_file_count(8, 1, 3, 1), 3);
}

TEST(Curves, HilbertStepsToANeighbourEveryTime) {
  for (const Index3& counts : {Index3{8, 8, 8}, {16, 16, 1}, {1, 4, 4}}) {
    const PatchGrid patches({"", {.points = counts}, {1, 1, 1}, {}}, Centering::point);
    const std::vector<std::int32_t> order = curve_order(counts, Order::hilbert);
    EXPECT_EQ(std::ssize(std::set(order.begin(), order.end())), volume(counts));
    for (std::size_t i = 1; i < order.size(); ++i) {
      const Index3 step = Box{patches.position(order[i - 1]), patches.position(order[i])}.size();
      ASSERT_EQ(std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]), 1);
    }
  }
}

TEST(Curves, AgreeWithSortingByKeyOnAnyRun) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 300; ++trial) {
    Index3 counts{};
    for (std::int64_t& count : counts) count = random() % 4 == 0 ? 1 : 1 + random() % 19;
    const auto order = static_cast<Order>(trial % 3);
    const PatchGrid patches({"", {.points = counts}, {1, 1, 1}, {}}, Centering::point);
    std::vector<Box> sorted;
    sorted.reserve(patches.count());
    for (std::int64_t i = 0; i < patches.count(); ++i) sorted.push_back(patches.box(i));
    sort_along_curve(sorted, {1, 1, 1}, order);

    const Curve curve(counts, order);
    const auto first = static_cast<std::int64_t>(random() % sorted.size());
    const auto count = static_cast<std::int64_t>(1 + random() % (sorted.size() - first));
    const std::vector<std::int32_t> run = curve.patches(first, count);
    Box around;
    for (std::int64_t i = 0; i < count; ++i) {
      ASSERT_EQ(patches.box(run[i]), sorted[first + i]) << trial;
      ASSERT_EQ(curve.place_of(sorted[first + i].lo), first + i) << trial;
      around = hull(around, sorted[first + i]);
    }
    ASSERT_EQ(curve.around(first, count), around) << trial;
  }
}

TEST(Offers, LeaveNoRankAPatchAboveTheMeanHoweverTheSharersLie) {
  std::mt19937 random(6);
  for (int trial = 0; trial < 300; ++trial) {
    const auto ranks = static_cast<int>(2 + random() % 40);
    const auto sharing = static_cast<int>(2 + random() % (ranks - 1));
    constexpr std::int64_t kWhole = 64;
    std::vector<Vacancy> vacancies;
    std::int64_t total = 0;
    for (auto left = static_cast<int>(1 + random() % 200); left > 0; --left) {
      std::vector<PatchShare> shares{{0, 1}, {sharing - 1, 1}};
      for (int rank = 1; rank < sharing - 1; ++rank) {
        if (random() % 4 == 0)
          shares.push_back({rank, static_cast<std::int32_t>(1 + random() % 5)});
      }
      const std::int64_t samples = trial % 2 == 0 ? kWhole : 1 + random() % kWhole;
      vacancies.emplace_back(random() % ranks, left, samples, shares);
      total += samples;
    }
    const Ranks alone;
    Post post(alone, ranks);
    const std::vector<std::int32_t> owners = fill_vacancies(post, vacancies, kWhole);
    std::vector<std::int64_t> loads(ranks);
    for (std::size_t i = 0; i < owners.size(); ++i) loads.at(owners[i]) += vacancies[i].samples;
    ASSERT_LT(std::ranges::max(loads), (total + ranks - 1) / ranks + kWhole) << trial;
  }
}

TEST(Curves, MortonAndRow) {
  EXPECT_EQ(curve_order({3, 3, 1}, Order::morton), (std::vector{0, 1, 3, 4, 2, 5, 6, 7, 8}));
  EXPECT_EQ(curve_order({3, 2, 1}, Order::row), (std::vector{0, 1, 2, 3, 4, 5}));
}

}  // namespace
}  // namespace wavepatch::testing
