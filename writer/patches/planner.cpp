#include "writer/patches/planner.hpp"

#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"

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

/// Two words per field that change if any rank's boxes do, found without gathering them.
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
    words.insert(words.end(), {checksum(mine, 0), checksum(mine, 1)});
  }
  ranks.sum(words);
  return words;
}

std::string name_of(const PartWork& work, const FieldWork& field) {
  return describe_field(work.grid(field).name, work.info(field).name);
}

std::shared_ptr<const RankPlan> make_plan(const Ranks& ranks, const PartWork& work,
                                          const FieldWork& field, Distribution policy) {
  const std::vector<RankBox> mine = own_boxes(field, ranks.rank());
  Bytes all = ranks.concatenate(std::as_bytes(std::span(mine)), true);
  std::shared_ptr<const RankPlan> plan;
  ranks.all_do([&] {
    std::vector<RankBox> boxes(all.size() / sizeof(RankBox));
    std::copy(all.begin(), all.end(), std::as_writable_bytes(std::span(boxes)).begin());
    all = Bytes();
    const Coverage coverage(work.patches(field), std::move(boxes), work.info(field).centering);
    Assignment assignment =
        in_context([&] { return name_of(work, field); },
                   [&] { return assign_patches(coverage, ranks.size(), policy); });
    plan = std::make_shared<RankPlan>(plan_for_rank(coverage, std::move(assignment), ranks.rank()));
  });
  return plan;
}

}  // namespace

bool Planner::plan(const Ranks& ranks, PartWork& work, Distribution policy) {
  const std::vector<std::uint64_t> words = fingerprints(ranks, work);
  bool reused = true;
  decltype(plans_) current;
  for (std::size_t i = 0; i < work.fields.size(); ++i) {
    FieldWork& field = work.fields[i];
    const Fingerprint key{words[2 * i], words[2 * i + 1]};
    if (!current.contains(key)) {
      reused = reused && plans_.contains(key);
      current[key] = plans_.contains(key) ? plans_[key] : make_plan(ranks, work, field, policy);
    }
    field.plan = current[key];
    const Box& gap = field.plan->assignment.gap;
    if (!gap.empty() && !field.allow_gaps) {
      reject(name_of(work, field), ": no rank has the ", work.info(field).centering, "s ", gap,
             "; add a box for them, or set allow_gaps");
    }
  }
  plans_ = std::move(current);
  return reused;
}

}  // namespace wavepatch::detail
