#include "writer/patches/planner.hpp"

#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/plan/home_plan.hpp"

namespace wavepatch::detail {
namespace {

std::vector<RankBox> own_boxes(const FieldWork& field, int rank) {
  std::vector<RankBox> boxes;
  boxes.reserve(field.boxes.size());
  for (const LocalBox& local : field.boxes) {
    boxes.push_back({local.box, rank, static_cast<std::int32_t>(boxes.size())});
  }
  return boxes;
}

/// Per field, two words that change if any rank's boxes do, and the number of those.
std::vector<std::uint64_t> fingerprints(const Ranks& ranks, const PartWork& work) {
  std::vector<std::uint64_t> words;
  for (const FieldWork& field : work.fields) {
    Bytes mine;
    put(mine, work.grid(field).geometry.points);
    put(mine, work.grid(field).patch);
    put(mine, work.info(field).centering);
    if (const auto& sparse = work.array(field).sparse)
      put(mine, checksum(std::as_bytes(sparse->boxes.all())));
    put_bytes(mine, std::as_bytes(std::span<const RankBox>(own_boxes(field, ranks.rank()))));
    words.insert(words.end(), {checksum(mine, 0), checksum(mine, 1), field.boxes.size()});
  }
  ranks.sum(words);
  return words;
}

std::string name_of(const PartWork& work, const FieldWork& field) {
  return describe_field(work.grid(field).name, work.info(field).name);
}

/// In the order of the ranks. Unlike a gather, it needs no array with an entry for each of them.
Bytes join_all(const Ranks& ranks, ByteSpan mine) {
  return ranks.fold({mine.begin(), mine.end()}, [](ByteSpan lower, ByteSpan higher) {
    Bytes both(lower.size() + higher.size());
    std::ranges::copy(higher, std::ranges::copy(lower, both.begin()).out);
    return both;
  });
}

/// Every rank gets all boxes, and works out all owners.
RankPlan plan_alone(const Ranks& ranks, const PatchGrid& patches, std::span<const RankBox> own,
                    Centering centering, Distribution policy) {
  Bytes all = join_all(ranks, std::as_bytes(own));
  std::vector<RankBox> boxes(all.size() / sizeof(RankBox));
  std::ranges::copy(std::exchange(all, {}), std::as_writable_bytes(std::span(boxes)).begin());
  const Coverage coverage(patches, std::move(boxes), centering);
  return plan_for_rank(coverage, assign_patches(coverage, ranks.size(), policy), ranks.rank());
}

std::shared_ptr<const RankPlan> make_plan(const Ranks& ranks, const PartWork& work,
                                          const FieldWork& field, std::int64_t boxes,
                                          Distribution policy) {
  std::shared_ptr<const RankPlan> plan;
  const auto make = [&] {
    const std::vector<RankBox> own = own_boxes(field, ranks.rank());
    const PatchGrid patches = work.patches(field);
    const Centering centering = work.info(field).centering;
    plan = std::make_shared<RankPlan>(
        is_planned_at_homes(boxes, patches.count(), ranks.size(), policy)
            ? plan_at_homes(ranks, patches, work.part->order, own, centering)
            : plan_alone(ranks, patches, own, centering, policy));
  };
  in_context([&] { return name_of(work, field); }, [&] { ranks.together(make); });
  return plan;
}

}  // namespace

bool Planner::plan(const Ranks& ranks, PartWork& work, Distribution policy) {
  const std::vector<std::uint64_t> words = fingerprints(ranks, work);
  bool reused = true;
  decltype(plans_) current;
  for (std::size_t i = 0; i < work.fields.size(); ++i) {
    FieldWork& field = work.fields[i];
    const Fingerprint key{words[3 * i], words[3 * i + 1]};
    const auto boxes = static_cast<std::int64_t>(words[3 * i + 2]);
    if (!current.contains(key)) {
      reused = reused && plans_.contains(key);
      current[key] =
          plans_.contains(key) ? plans_[key] : make_plan(ranks, work, field, boxes, policy);
    }
    field.plan = current[key];
    const Box& gap = field.plan->totals.gap;
    if (!gap.empty() && !field.allow_gaps) {
      reject(name_of(work, field), ": no rank has the ", work.info(field).centering, "s ", gap,
             "; add a box for them, or set allow_gaps");
    }
  }
  plans_ = std::move(current);
  return reused;
}

}  // namespace wavepatch::detail
