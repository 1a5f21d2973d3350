#include "writer/patches/file_plan.hpp"

#include <algorithm>
#include <numeric>

#include "core/geometry/curve.hpp"
#include "writer/plan/file_cuts.hpp"

namespace wavepatch::detail {
namespace {

/// With an estimate of its index entries, which matter for patches that compress to a few bytes.
std::uint64_t size_in_file(const EncodedPatch& patch) {
  std::uint64_t size = 12 * patch.ranges.size();
  for (const Bytes& chunk : patch.chunks) size += chunk.empty() ? 1 : chunk.size() + 7;
  return size;
}

/// Around the points of some patches. Every step visits all patches here, hence the 32 bits.
Box box_around(const PatchGrid& patches, std::span<const std::int32_t> numbers) {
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

void FilePlan::follow_grids(const StepInfo& step) {
  curves_.resize(step.grids.size());
  patches_ = 0;
  for (std::size_t g = 0; g < curves_.size(); ++g) {
    const Index3 counts = PatchGrid(step.grids[g], Centering::point).counts();
    if (curves_[g].counts != counts) {
      Curve curve{counts, curve_order(counts, step.order),
                  std::vector<std::int32_t>(volume(counts))};
      for (std::int32_t i = 0; i < volume(counts); ++i) curve.places[curve.patches[i]] = i;
      curves_[g] = std::move(curve);
    }
    curves_[g].start = patches_;
    patches_ += volume(counts);
  }
}

void FilePlan::record_runs(StepMetadata& step) const {
  step.files.resize(cuts_.size() - 1);
  std::size_t file = 0;
  for (int g = 0; g < std::ssize(curves_); ++g) {
    const Curve& curve = curves_[g];
    const PatchGrid patches(step.info.grids[g], Centering::point);
    for (std::int64_t first = 0; first < patches.count();) {
      while (cuts_[file + 1] <= curve.start + first) ++file;
      const std::int64_t count = std::min(cuts_[file + 1] - curve.start, patches.count()) - first;
      step.files[file].runs.push_back(
          {g, first, count, box_around(patches, std::span(curve.patches).subspan(first, count))});
      first += count;
    }
  }
}

std::vector<std::uint64_t> FilePlan::own_sizes(const StepWork& work) {
  follow_grids(work.metadata.info);
  std::vector<std::uint64_t> sizes(patches_);
  for (const FieldWork& field : work.fields) {
    for (const auto& [number, patch] : field.encoded)
      sizes[position(field, number)] += size_in_file(patch);
  }
  return sizes;
}

void FilePlan::cut_by(std::span<const std::uint64_t> sizes, int ranks, const WriteOptions& options,
                      StepMetadata& step) {
  const std::uint64_t bytes = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
  const int files = choose_file_count(options.files, bytes, patches_, ranks);
  cuts_ = cut_into_files(sizes, files, options.aggregation);
  record_runs(step);
}

void FilePlan::cut(const Ranks& ranks, StepWork& work, const WriteOptions& options) {
  std::vector<std::uint64_t> sizes;
  ranks.all_do([&] { sizes = own_sizes(work); });
  ranks.sum(sizes);
  ranks.all_do([&] { cut_by(sizes, ranks.size(), options, work.metadata); });
}

std::vector<Item> FilePlan::items_of(const StepWork& work, int file) const {
  std::vector<Item> items;
  std::int32_t field = 0;
  for (const Run& run : work.metadata.files[file].runs) {
    for (; field < std::ssize(work.fields) && work.fields[field].grid <= run.grid; ++field) {
      if (work.fields[field].grid < run.grid) continue;
      for (std::int64_t i = run.first; i < run.first + run.count; ++i) {
        items.push_back({field, curves_[run.grid].patches[i]});
      }
    }
  }
  return items;
}

std::map<int, std::vector<Item>> FilePlan::own_items(const StepWork& work) const {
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
