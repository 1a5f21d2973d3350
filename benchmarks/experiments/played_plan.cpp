#include "benchmarks/experiments/played_plan.hpp"

#include "core/geometry/curve.hpp"
#include "writer/plan/home_plan.hpp"
#include "writer/plan/homes.hpp"
#include "writer/plan/offers.hpp"

namespace wavepatch::cli::bench {

using namespace detail;

PlayedPlan play_plan(const Coverage& coverage, int ranks, const WriteOptions& options) {
  const PatchGrid& patches = coverage.patches();
  const std::int64_t boxes = std::ssize(coverage.boxes());
  if (!is_planned_at_homes(boxes, patches.count(), ranks, options.distribution)) {
    return {assign_patches(coverage, ranks, options.distribution), false,
            boxes * static_cast<std::int64_t>(sizeof(RankBox))};
  }
  const auto for_each_patch = [&](const auto& visit) {
    coverage.for_each_group([&](const Box& positions, std::span<const PatchShare> shares) {
      if (shares.empty()) return;
      for_each_index(positions, [&](const Index3& at) { visit(patches.number(at), shares); });
    });
  };
  const Curve curve(patches.counts(), options.order);
  const Homes homes{patches.count(), ranks};
  const auto home_of = [&](std::int64_t patch) {
    return homes.of(curve.place_of(patches.position(patch)));
  };
  // A home has its patches in row order.
  std::vector<std::pair<std::int64_t, Vacancy>> by_home;
  for_each_patch([&](std::int64_t patch, std::span<const PatchShare> shares) {
    by_home.emplace_back(patch,
                         Vacancy(home_of(patch), patch, patches.box(patch).volume(), shares));
  });
  std::ranges::sort(by_home, {},
                    [](const auto& one) { return std::pair(one.second.home, one.first); });
  std::vector<Vacancy> vacancies;
  vacancies.reserve(by_home.size());
  for (const auto& [patch, vacancy] : by_home) vacancies.push_back(vacancy);
  const Ranks alone;
  Post post(alone, ranks);
  const std::vector<std::int32_t> owners = fill_vacancies(post, vacancies, patches.most_samples());

  PlayedPlan plan{.is_at_homes = true};
  plan.assignment.owners.assign(patches.count(), kNobody);
  for (std::size_t i = 0; i < owners.size(); ++i)
    plan.assignment.owners[by_home[i].first] = owners[i];
  // The notes about pieces are only counted, since those of all ranks could fill the memory.
  std::vector<std::int64_t> received = post.bytes_received();
  for_each_patch([&](std::int64_t patch, std::span<const PatchShare> shares) {
    const std::int32_t owner = plan.assignment.owners[patch];
    constexpr auto kNote = static_cast<std::int64_t>(sizeof(PieceNote));
    received[home_of(patch)] += std::ssize(shares) * kNote;
    received[owner] += std::ssize(shares) * kNote;
    for (const PatchShare& share : shares) {
      if (share.rank == owner) continue;
      received[share.rank] += kNote;
      plan.assignment.moved_samples += share.samples;
    }
  });
  plan.most_bytes_received = std::ranges::max(received);
  return plan;
}

}  // namespace wavepatch::cli::bench
