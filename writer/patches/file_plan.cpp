#include "writer/patches/file_plan.hpp"

#include <algorithm>

#include "writer/plan/curve_cuts.hpp"

namespace wavepatch::detail {
namespace {

/// With an estimate of its index entries, which matter for patches that compress to a few bytes.
std::uint64_t size_in_file(const HeldPatch& patch) {
  std::uint64_t size = 12 * patch.ranges().size();
  for (std::size_t level = 0; level < patch.levels(); ++level)
    size += patch.size(level) == 0 ? 1 : patch.size(level) + 7;
  return size;
}

/// Around the points of a run's patches.
Box box_around(const PatchGrid& patches, const Curve& curve, const Run& run) {
  if (patches.is_sparse()) {
    Box around;
    for (std::int64_t i = 0; i < run.count; ++i) around = hull(around, patches.box(run.first + i));
    return around;
  }
  const auto [lo, hi] = curve.around(run.first, run.count);
  return {patches.box(patches.number(lo)).lo,
          patches.box(patches.number({hi[0] - 1, hi[1] - 1, hi[2] - 1})).hi};
}

}  // namespace

FilePlan::FilePlan(const Part& part) {
  for (const PatchArray& array : part.arrays) {
    curves_.emplace_back(array.patches().counts(), part.order);
    starts_.push_back(starts_.back() + array.patches().count());
  }
}

void FilePlan::adopt(std::vector<std::int64_t> cuts, Part& part) {
  cuts_ = std::move(cuts);
  part.files.resize(cuts_.size() - 1);
  std::size_t file = 0;
  for (int a = 0; a < std::ssize(curves_); ++a) {
    const PatchGrid patches = part.arrays[a].patches();
    for (std::int64_t first = 0; first < patches.count();) {
      while (cuts_[file + 1] <= starts_[a] + first) ++file;
      const std::int64_t count = std::min(cuts_[file + 1] - starts_[a], patches.count()) - first;
      Run& run = part.files[file].runs.emplace_back(Run{a, first, count, {}});
      run.box = box_around(patches, curves_[a], run);
      first += count;
    }
  }
}

void FilePlan::cut(const Ranks& ranks, PartWork& work, const WriteOptions& options) {
  std::vector<PlacedSize> sizes;
  for (std::int32_t f = 0; f < std::ssize(work.fields); ++f) {
    const FieldWork& field = work.fields[f];
    const PatchGrid patches = work.patches(field);
    for (const auto& [number, patch] : field.encoded) {
      const std::int64_t place =
          starts_[field.array] + curves_[field.array].place_of(patches.position(number));
      own_.push_back({place, {f, number}});
      sizes.push_back({place, size_in_file(patch)});
    }
  }
  std::ranges::sort(own_, {},
                    [](const Placed& one) { return std::pair(one.item.field, one.place); });
  adopt(cut_curve(ranks, std::move(sizes), starts_.back(), options), *work.part);
}

std::vector<Item> FilePlan::items_of(const PartWork& work, int file) const {
  std::vector<Item> items;
  std::int32_t field = 0;
  for (const Run& run : work.part->files[file].runs) {
    const std::vector<std::int32_t> patches = curves_[run.array].patches(run.first, run.count);
    for (; field < std::ssize(work.fields) && work.fields[field].array <= run.array; ++field) {
      if (work.fields[field].array < run.array) continue;
      for (const std::int32_t patch : patches) items.push_back({field, patch});
    }
  }
  return items;
}

std::map<int, std::vector<Item>> FilePlan::own_items() const {
  std::map<int, std::vector<Item>> by_file;
  for (const auto& [place, item] : own_) {
    const auto file = std::ranges::upper_bound(cuts_, place) - cuts_.begin() - 1;
    by_file[static_cast<int>(file)].push_back(item);
  }
  return by_file;
}

}  // namespace wavepatch::detail
