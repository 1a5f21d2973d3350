#pragma once

#include <cstdint>
#include <string>

#include "idx/format/header.hpp"
#include "wavepatch/support/bytes.hpp"

// A block file starts with a table that has an entry for each field and slot.
namespace wavepatch::idx {

constexpr std::int64_t kEntryBytes = 40;
constexpr std::uint32_t kCodecFlags = 0x0f;
constexpr std::uint32_t kZipCodec = 3;
constexpr std::uint32_t kRowMajorFlag = 0x10;

struct BlockEntry {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t flags = 0;

  [[nodiscard]] bool absent() const { return offset == 0 || size == 0; }
};

void store_entry(const BlockEntry& entry, std::byte* out);
BlockEntry load_entry(const std::byte* in);

inline std::int64_t slot_of(const Header& header, std::int64_t block) {
  return block / header.interleave % header.blocks_per_file;
}
/// A file is known by the block in its first slot.
inline std::int64_t first_in_file(const Header& header, std::int64_t block) {
  return block - header.interleave * slot_of(header, block);
}
inline std::int64_t entry_offset(const Header& header, std::int64_t field, std::int64_t slot) {
  return kEntryBytes * (1 + field * header.blocks_per_file + slot);
}

/// Throws if a block of some field passes the limit.
void check_block_size(const Header& header);

/// The time template, filled in.
std::string step_prefix(const Header& header, std::int64_t step);
/// The file that holds a block, seen from the folder of the .idx file.
std::string block_file_name(const Header& header, std::int64_t step, std::int64_t block);

}  // namespace wavepatch::idx
