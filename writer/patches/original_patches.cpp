#include "writer/patches/original_patches.hpp"

namespace wavepatch::detail {

OriginalPatches::OriginalPatches(const PartWork& work, const FieldWork& field)
    : field_(field),
      stored_(*field.stored),
      patches_(work.patches(field)),
      originals_(stored_.array().patches(stored_.info.centering)),
      has_same_levels_(work.base_level(field) == stored_.array().base_level) {}

std::optional<std::int64_t> OriginalPatches::twin_of(std::int64_t patch) const {
  const Box box = patches_.box(patch);
  for (const StoredPlace& place : stored_.places) {
    const Box there = shifted(box, place.shift);
    if (box.intersection(place.box).empty() || !originals_.extent().contains(there)) continue;
    const std::vector<std::int64_t> met = originals_.patches_in(there);
    if (has_same_levels_ && met.size() == 1 && originals_.box(met[0]) == there) return met[0];
  }
  return std::nullopt;
}

bool OriginalPatches::are_all_kept() const {
  if (!stored_.is_whole || patches_.count() != originals_.count()) return false;
  for (std::int64_t patch = 0; patch < patches_.count(); ++patch) {
    if (!patches_.box(patch).empty() && !twin_of(patch)) return false;
  }
  return true;
}

void OriginalPatches::read_own(const std::function<void(std::int32_t, EncodedPatch)>& take) const {
  std::vector<std::int64_t> wanted;
  std::unordered_map<std::int64_t, std::int32_t> copies;
  for (const std::int32_t patch : field_.plan->owned)
    copies[wanted.emplace_back(twin_of(patch).value())] = patch;
  stored_.chunks->read_patches(stored_.numbers[0], stored_.field, wanted,
                               [&](std::int64_t original, EncodedPatch chunks) {
                                 take(copies[original], std::move(chunks));
                               });
}

OriginalPatches::Found OriginalPatches::locate(const PatchTask& task,
                                               std::vector<std::int64_t>& numbers) const {
  const Box box = patches_.box(task.patch);
  Box around;
  std::int64_t covered = 0;
  for (const RankBox& piece : task.pieces) {
    around = hull(around, piece.box);
    covered += piece.box.volume();
  }
  Found found{{}, covered == box.volume() && twin_of(task.patch)};
  const bool is_lossy = is_float(stored_.info.type) && std::ranges::max(stored_.info.tolerance) > 0;
  if (!found.is_uncut && !is_lossy) return found;
  for (const StoredPlace& place : stored_.places) {
    const Box there = shifted(around.intersection(place.box), place.shift);
    if (there.empty()) continue;
    for (const std::int64_t number : originals_.patches_in(there)) {
      const Box original = originals_.box(number);
      const Box common = original.intersection(there);
      PatchShape shape = shape_of(stored_.info, stored_.array().base_level);
      shape.size = original.size();
      found.windows.push_back({shape, nullptr, shifted(common, negated(original.lo)),
                               shifted(shifted(common, negated(place.shift)), negated(box.lo)).lo});
      numbers.push_back(number);
    }
  }
  return found;
}

std::vector<OriginalPatches::Found> OriginalPatches::read(std::span<const PatchTask* const> tasks) {
  constexpr std::size_t kMostRecentBytes = 32 << 20;
  const auto footprint = [](const EncodedPatch& patch) {
    return total_size(patch.chunks) + 2 * sizeof patch;
  };
  for (; recent_bytes_ > kMostRecentBytes; oldest_first_.pop_front())
    recent_bytes_ -= footprint(*recent_.extract(oldest_first_.front()).mapped());

  std::vector<Found> all;
  std::vector<std::int64_t> numbers;
  for (const PatchTask* task : tasks) all.push_back(locate(*task, numbers));
  std::vector<std::int64_t> missing = numbers;
  std::erase_if(missing, [&](std::int64_t number) { return recent_.contains(number); });
  stored_.chunks->read_patches(stored_.numbers[0], stored_.field, missing,
                               [&](std::int64_t number, EncodedPatch patch) {
                                 recent_bytes_ += footprint(patch);
                                 recent_[number] = std::make_shared<EncodedPatch>(std::move(patch));
                                 oldest_first_.push_back(number);
                               });
  auto number = numbers.begin();
  for (Found& found : all) {
    for (PatchWindow& window : found.windows) window.patch = recent_.at(*number++);
  }
  return all;
}

}  // namespace wavepatch::detail
