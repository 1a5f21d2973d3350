#pragma once

#include <map>
#include <span>
#include <vector>

#include "writer/patches/file_plan.hpp"

// Where the chunks go in one data file. A contributor describes its items to the aggregator, which
// builds the index and answers with an offset for each of the contributor's chunks.
namespace wavepatch::detail {

struct FileRange {
  std::uint64_t offset;
  std::uint64_t size;
};

struct HeldChunk {
  const HeldPatch* patch;
  std::size_t level;
};

/// Each item, the size and checksum of each of its chunks, and its ranges.
Bytes describe_items(const PartWork& work, std::span<const Item> items);
/// The chunks of this rank's `items` that are not empty, in the order of the file.
std::vector<HeldChunk> chunks_of(const PartWork& work, std::span<const Item> items);

struct FileLayout {
  /// The directory and the sections.
  Bytes index;
  /// By contributor, beside its chunks_of().
  std::map<int, std::vector<FileRange>> extents;
};

/// `items` are all of the file's, and `descriptions` go by contributor. Also fills in `record`'s
/// sizes and checksum.
FileLayout lay_out_file(const PartWork& work, std::span<const Item> items,
                        const std::map<int, Bytes>& descriptions, FileRecord& record);

}  // namespace wavepatch::detail
