#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/format/file_index.hpp"
#include "reader/sources/source.hpp"
#include "wavepatch/field.hpp"

// From regions to patches, files and byte ranges. No I/O.
namespace wavepatch::detail {

/// Where each patch of an array is stored.
class PatchMap {
 public:
  struct Place {
    int file;
    const Run* run;
    std::int64_t in_run;
  };

  PatchMap(const Part& part, int array);

  [[nodiscard]] std::int32_t patch_at(std::int64_t position) const { return curve_[position]; }
  [[nodiscard]] std::int32_t position_of(std::int64_t patch) const { return positions_[patch]; }
  [[nodiscard]] Place place_of(std::int64_t patch) const;
  /// The start of each of the array's runs.
  [[nodiscard]] const std::vector<Place>& runs() const { return runs_; }

 private:
  std::vector<std::int32_t> curve_;
  std::vector<std::int32_t> positions_;
  std::vector<Place> runs_;
};

struct PatchRequest {
  std::int64_t patch = 0;
  std::int64_t in_run = 0;
  /// Bit k is set if level k is wanted.
  unsigned levels = 0;
  /// Indices of the regions that take samples of it.
  std::vector<int> regions;
};

/// Patches of one run that one thread reads at once and then decodes.
struct Batch {
  int file = 0;
  const Run* run = nullptr;
  std::vector<PatchRequest> patches;
};

/// The regions lie inside the patches' extent.
std::vector<Batch> plan_batches(std::span<const Region> regions, const PatchGrid& patches,
                                const PatchMap& map, std::size_t tuple_bytes,
                                const ReadTuning& tuning = {});

struct MergedReads {
  struct Read {
    std::uint64_t offset;
    std::size_t size;
    /// In a buffer of `bytes`.
    std::size_t position;
  };
  std::vector<Read> reads;
  /// Of each chunk in that buffer.
  std::vector<std::size_t> positions;
  std::size_t bytes = 0;
};

MergedReads merge_reads(std::span<const ChunkPlace> chunks, const ReadTuning& tuning);

}  // namespace wavepatch::detail
