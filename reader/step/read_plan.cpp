#include "reader/step/read_plan.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "core/geometry/curve.hpp"

namespace wavepatch::detail {
namespace {

/// What a patch costs at least, since its base level is decoded for any coarser one.
constexpr std::size_t kLeastSamples = 512;

}  // namespace

PatchMap::PatchMap(const Part& part, int array)
    : curve_(curve_order(part.arrays[array].patches().counts(), part.order)),
      positions_(curve_.size()) {
  for (std::int32_t i = 0; i < std::ssize(curve_); ++i) positions_[curve_[i]] = i;
  for (int file = 0; file < std::ssize(part.files); ++file) {
    for (const Run& run : part.files[file].runs) {
      if (run.array == array) runs_.push_back({file, &run, 0});
    }
  }
}

PatchMap::Place PatchMap::place_of(std::int64_t patch) const {
  const std::int64_t position = positions_[patch];
  Place place = *std::partition_point(runs_.begin(), runs_.end(), [&](const Place& start) {
    return start.run->first + start.run->count <= position;
  });
  place.in_run = position - place.run->first;
  return place;
}

std::vector<Batch> plan_batches(std::span<const Region> regions, const PatchGrid& patches,
                                const PatchMap& map, std::size_t tuple_bytes,
                                const ReadTuning& tuning) {
  std::map<std::int32_t, PatchRequest> along_curve;
  for (int r = 0; r < std::ssize(regions); ++r) {
    const Region& region = regions[r];
    for (const std::int64_t patch : patches.patches_in(region.box)) {
      if (patches.box(patch).intersection(region.box).at_level(region.level).empty()) continue;
      PatchRequest& request = along_curve[map.position_of(patch)];
      request.patch = patch;
      request.levels |= 1U << region.level;
      request.regions.push_back(r);
    }
  }

  std::vector<Batch> batches;
  std::size_t bytes = 0;
  for (auto& [position, request] : along_curve) {
    const PatchMap::Place place = map.place_of(request.patch);
    if (batches.empty() || batches.back().run != place.run || bytes >= tuning.batch_bytes) {
      batches.push_back({place.file, place.run, {}});
      bytes = 0;
    }
    const Box finest = patches.box(request.patch).at_level(std::countr_zero(request.levels));
    bytes += std::max<std::size_t>(finest.volume(), kLeastSamples) * tuple_bytes;
    request.in_run = place.in_run;
    batches.back().patches.push_back(std::move(request));
  }
  return batches;
}

MergedReads merge_reads(std::span<const ChunkPlace> chunks, const ReadTuning& tuning) {
  std::vector<std::size_t> order(chunks.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return chunks[a].offset < chunks[b].offset; });
  MergedReads merged;
  merged.positions.resize(chunks.size());
  for (const std::size_t i : order) {
    const ChunkPlace& chunk = chunks[i];
    if (chunk.size == 0) continue;
    if (merged.reads.empty() || chunk.offset > merged.reads.back().offset +
                                                   merged.reads.back().size +
                                                   tuning.largest_bridged_gap) {
      merged.reads.push_back({chunk.offset, 0, merged.bytes});
    }
    MergedReads::Read& read = merged.reads.back();
    read.size = std::max<std::size_t>(read.size, chunk.offset - read.offset + chunk.size);
    merged.positions[i] = read.position + (chunk.offset - read.offset);
    merged.bytes = read.position + read.size;
  }
  return merged;
}

}  // namespace wavepatch::detail
