#include "writer/plan/home_plan.hpp"

#include <algorithm>

#include "core/geometry/curve.hpp"
#include "writer/plan/homes.hpp"
#include "writer/plan/offers.hpp"

namespace wavepatch::detail {
namespace {

/// A task for each patch among the notes, with its pieces in their order.
std::vector<PatchTask> tasks_of(std::vector<PieceNote> notes) {
  std::ranges::stable_sort(notes, {}, &PieceNote::patch);
  std::vector<PatchTask> tasks;
  for (const PieceNote& note : notes) {
    if (tasks.empty() || tasks.back().patch != note.patch)
      tasks.push_back({note.patch, static_cast<std::int32_t>(note.owner)});
    tasks.back().pieces.push_back(note.piece);
  }
  return tasks;
}

std::int64_t samples_of(std::span<const RankBox> pieces) {
  std::int64_t samples = 0;
  for (const RankBox& piece : pieces) samples += piece.box.volume();
  return samples;
}

/// `pieces` go by rank.
std::vector<PatchShare> shares_of(std::span<const RankBox> pieces) {
  std::vector<PatchShare> shares;
  for (const RankBox& piece : pieces) {
    if (shares.empty() || shares.back().rank != piece.rank) shares.push_back({piece.rank, 0});
    shares.back().samples += static_cast<std::int32_t>(piece.box.volume());
  }
  return shares;
}

/// Of all homes, that in the patch with the lowest number.
Box first_gap(const Ranks& ranks, const PatchGrid& patches, std::vector<std::int32_t> at_home,
              std::span<const PatchTask> tasks) {
  struct Gap {
    std::int64_t patch = INT64_MAX;
    Box box{};
  } gap;
  std::ranges::sort(at_home);
  auto task = tasks.begin();
  const std::vector<RankBox> none;
  for (const std::int32_t patch : at_home) {
    const bool has_task = task != tasks.end() && task->patch == patch;
    const std::vector<RankBox>& pieces = has_task ? task++->pieces : none;
    if (samples_of(pieces) == patches.box(patch).volume()) continue;
    gap = {patch, find_gap(patches.box(patch), pieces)};
    break;
  }
  Bytes mine;
  put(mine, gap);
  const Bytes first = ranks.fold(std::move(mine), [](ByteSpan a, ByteSpan b) {
    const ByteSpan lower = ByteReader(a).get<Gap>().patch < ByteReader(b).get<Gap>().patch ? a : b;
    return Bytes(lower.begin(), lower.end());
  });
  return ByteReader(first).get<Gap>().box;
}

}  // namespace

bool is_planned_at_homes(std::int64_t boxes, std::int64_t patches, int ranks, Distribution policy) {
  return ranks > 1 && policy == Distribution::balanced &&
         (boxes > Homes::kMostBoxesWithout || patches > Homes::kMostPatchesWithout);
}

RankPlan plan_at_homes(const Ranks& ranks, const PatchGrid& patches, Order order,
                       std::span<const RankBox> own, Centering centering) {
  const Curve curve(patches.counts(), order);
  const Homes homes{patches.count(), ranks.size()};
  Post post(ranks);
  std::vector<PieceNote> notes;
  for (const RankBox& box : own) {
    for (const std::int64_t patch : patches.patches_in(box.box)) {
      notes.push_back({homes.of(curve.place_of(patches.position(patch))),
                       static_cast<std::int32_t>(patch), kNobody, box});
    }
  }

  std::vector<PatchTask> at_home = tasks_of(post.deliver(std::exchange(notes, {})));
  std::vector<Vacancy> vacancies;
  for (PatchTask& task : at_home) {
    const Box box = patches.box(task.patch);
    task.pieces = pieces_of(box, std::move(task.pieces), centering);
    vacancies.emplace_back(ranks.rank(), task.patch, box.volume(), shares_of(task.pieces));
  }
  const std::vector<std::int32_t> owners = fill_vacancies(post, vacancies, patches.most_samples());

  PlanTotals totals;
  for (std::size_t i = 0; i < at_home.size(); ++i) {
    for (const RankBox& piece : at_home[i].pieces) {
      notes.push_back({owners[i], at_home[i].patch, owners[i], piece});
      totals.given_samples += piece.box.volume();
      if (piece.rank == owners[i]) continue;
      notes.push_back({piece.rank, at_home[i].patch, owners[i], piece});
      totals.moved_samples += piece.box.volume();
    }
  }
  totals = {post.sum(totals.given_samples), post.sum(totals.moved_samples)};
  if (!patches.is_sparse() && totals.given_samples < patches.extent().volume()) {
    const std::int64_t first = homes.start(ranks.rank());
    totals.gap = first_gap(ranks, patches,
                           curve.patches(first, homes.start(ranks.rank() + 1) - first), at_home);
  }
  return plan_of_tasks(tasks_of(post.deliver(std::move(notes))), totals, ranks.rank());
}

}  // namespace wavepatch::detail
