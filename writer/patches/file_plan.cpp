#include "writer/patches/file_plan.hpp"

#include <algorithm>
#include <numeric>

#include "core/geometry/curve.hpp"
#include "writer/plan/file_cuts.hpp"

namespace wavepatch::detail {
namespace {

/// With an estimate of its index entries, which matter for patches that compress to a few bytes.
std::uint64_t size_in_file(const HeldPatch& patch) {
  std::uint64_t size = 12 * patch.ranges().size();
  for (std::size_t level = 0; level < patch.levels(); ++level)
    size += patch.size(level) == 0 ? 1 : patch.size(level) + 7;
  return size;
}

/// Around the points of some patches. Every step visits all patches here, hence the 32 bits.
Box box_around(const PatchGrid& patches, std::span<const std::int32_t> numbers) {
  if (patches.is_sparse()) {
    Box around;
    for (const std::int32_t number : numbers) around = hull(around, patches.box(number));
    return around;
  }
  const auto row = static_cast<std::uint32_t>(patches.counts()[0]);
  const auto rows = static_cast<std::uint32_t>(patches.counts()[1]);
  Index3 lowest = patches.counts();
  Index3 highest{};
  for (const std::uint32_t number : numbers) {
    const Index3 at{number % row, number / row % rows, number / row / rows};
    for (int axis = 0; axis < 3; ++axis) {
      lowest[axis] = std::min(lowest[axis], at[axis]);
      highest[axis] = std::max(highest[axis], at[axis]);
    }
  }
  return {patches.box(patches.number(lowest)).lo, patches.box(patches.number(highest)).hi};
}

}  // namespace

void FilePlan::follow_arrays(const Part& part) {
  curves_.resize(part.arrays.size());
  patches_ = 0;
  for (std::size_t a = 0; a < curves_.size(); ++a) {
    const Index3 counts = part.arrays[a].patches().counts();
    if (curves_[a].counts != counts) {
      Curve curve{counts, curve_order(counts, part.order),
                  std::vector<std::int32_t>(volume(counts))};
      for (std::int32_t i = 0; i < volume(counts); ++i) curve.places[curve.patches[i]] = i;
      curves_[a] = std::move(curve);
    }
    curves_[a].start = patches_;
    patches_ += volume(counts);
  }
}

void FilePlan::record_runs(Part& part) const {
  part.files.resize(cuts_.size() - 1);
  std::size_t file = 0;
  for (int a = 0; a < std::ssize(curves_); ++a) {
    const Curve& curve = curves_[a];
    const PatchGrid patches = part.arrays[a].patches();
    for (std::int64_t first = 0; first < patches.count();) {
      while (cuts_[file + 1] <= curve.start + first) ++file;
      const std::int64_t count = std::min(cuts_[file + 1] - curve.start, patches.count()) - first;
      part.files[file].runs.push_back(
          {a, first, count, box_around(patches, std::span(curve.patches).subspan(first, count))});
      first += count;
    }
  }
}

std::vector<std::uint64_t> FilePlan::own_sizes(const PartWork& work) {
  follow_arrays(*work.part);
  std::vector<std::uint64_t> sizes(patches_);
  for (const FieldWork& field : work.fields) {
    for (const auto& [number, patch] : field.encoded)
      sizes[position(field, number)] += size_in_file(patch);
  }
  return sizes;
}

void FilePlan::cut_by(std::span<const std::uint64_t> sizes, int ranks, const WriteOptions& options,
                      Part& part) {
  const std::uint64_t bytes = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
  const int files = choose_file_count(options.files, bytes, patches_, ranks);
  cuts_ = cut_into_files(sizes, files, options.aggregation);
  record_runs(part);
}

void FilePlan::cut(const Ranks& ranks, PartWork& work, const WriteOptions& options) {
  std::vector<std::uint64_t> sizes;
  ranks.all_do([&] { sizes = own_sizes(work); });
  ranks.sum(sizes);
  ranks.all_do([&] { cut_by(sizes, ranks.size(), options, *work.part); });
}

std::vector<Item> FilePlan::items_of(const PartWork& work, int file) const {
  std::vector<Item> items;
  std::int32_t field = 0;
  for (const Run& run : work.part->files[file].runs) {
    for (; field < std::ssize(work.fields) && work.fields[field].array <= run.array; ++field) {
      if (work.fields[field].array < run.array) continue;
      for (std::int64_t i = run.first; i < run.first + run.count; ++i) {
        items.push_back({field, curves_[run.array].patches[i]});
      }
    }
  }
  return items;
}

std::map<int, std::vector<Item>> FilePlan::own_items(const PartWork& work) const {
  std::map<int, std::vector<Item>> by_file;
  for (std::int32_t f = 0; f < std::ssize(work.fields); ++f) {
    std::map<std::int64_t, std::int32_t> along_curve;
    for (const auto& entry : work.fields[f].encoded) {
      along_curve[position(work.fields[f], entry.first)] = entry.first;
    }
    for (const auto& [at, patch] : along_curve) {
      const auto file = std::upper_bound(cuts_.begin(), cuts_.end(), at) - cuts_.begin() - 1;
      by_file[static_cast<int>(file)].push_back({f, patch});
    }
  }
  return by_file;
}

}  // namespace wavepatch::detail
