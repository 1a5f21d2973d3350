#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/format/part.hpp"

// The start of a data file: a directory, and then sections. Each field has a section per stored
// level, from coarse to fine, and one of value ranges. The chunks follow the last section.
namespace wavepatch::detail {

struct Section {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

struct ChunkPlace {
  /// From the end of the last section.
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t checksum = 0;
};

inline int sections_per_field(int base_level) {
  return base_level + 2;
}
inline int ranges_per_patch(int components) {
  return components > 1 ? components + 1 : 1;
}

/// The number of a field's first section in a file that has a run of its array.
std::size_t first_section(const Part& part, const FileRecord& file, int array, int field);

/// The directory and the sections. It records the directory's size and checksum in `record`.
Bytes serialise_index(const std::vector<Bytes>& sections, FileRecord& record);
std::vector<Section> parse_directory(ByteSpan bytes, std::uint64_t file_size);

/// Offsets rise; those of empty chunks do not matter.
Bytes serialise_places(std::span<const ChunkPlace> places);
std::vector<ChunkPlace> parse_places(ByteSpan bytes, std::int64_t count, std::uint64_t data_size);

Bytes serialise_ranges(std::span<const Interval> ranges);
std::vector<Interval> parse_ranges(ByteSpan bytes, std::int64_t count);

}  // namespace wavepatch::detail
