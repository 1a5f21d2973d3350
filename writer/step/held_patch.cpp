#include "writer/step/held_patch.hpp"

#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/process.hpp"

namespace wavepatch::detail {

void HeldPatch::spill(std::shared_ptr<const File> scratch, std::uint64_t offset, Bytes& staging) {
  std::vector<ChunkPlace> places;
  places.reserve(levels());
  staging.clear();
  for (std::size_t level = 0; level < levels(); ++level) {
    places.push_back({offset + staging.size(), size(level), checksum(level)});
    staging.insert(staging.end(), patch_.chunks[level].begin(), patch_.chunks[level].end());
  }
  scratch->write(offset, staging);
  scratch_ = std::move(scratch);
  spilled_ = std::move(places);
  patch_.chunks = std::vector<Bytes>();
}

EncodedPatch HeldPatch::take() {
  std::vector<Bytes> chunks;
  chunks.reserve(spilled_.size());
  for (std::size_t level = 0; level < spilled_.size(); ++level) chunks.push_back(chunk(level));
  if (scratch_) patch_.chunks = std::move(chunks);
  return std::exchange(*this, {}).patch_;
}

std::uint64_t HeldPatch::bytes() const {
  std::uint64_t total = 0;
  for (std::size_t level = 0; level < levels(); ++level) total += size(level);
  return total;
}

std::uint32_t HeldPatch::size(std::size_t level) const {
  return scratch_ ? spilled_[level].size : static_cast<std::uint32_t>(patch_.chunks[level].size());
}

std::uint32_t HeldPatch::checksum(std::size_t level) const {
  return scratch_ ? spilled_[level].checksum : chunk_checksum(patch_.chunks[level]);
}

Bytes HeldPatch::chunk(std::size_t level) const {
  Bytes whole(size(level));
  read(level, 0, whole);
  return whole;
}

void HeldPatch::read(std::size_t level, std::size_t skip, std::span<std::byte> out) const {
  if (scratch_) return scratch_->read(spilled_[level].offset + skip, out);
  std::copy_n(patch_.chunks[level].data() + skip, out.size(), out.data());
}

// If the writer is killed in the moment when the file has its name, the next one takes it for a
// file of the step, and deletes it.
PatchKeeper::PatchKeeper(const fs::path& folder, int rank, std::int64_t buffer_bytes)
    : path_(folder / data_file_name(kMostFiles + rank)),
      room_(std::min<std::uint64_t>(8 * std::min<std::int64_t>(buffer_bytes, INT64_MAX / 8),
                                    address_space_limit().value_or(UINT64_MAX) / 8)) {}

HeldPatch PatchKeeper::keep(EncodedPatch encoded, bool may_spill) {
  // Such as a constant, which takes no more memory than saying where it is.
  constexpr std::uint64_t kFewestSpilledBytes = 64;
  HeldPatch patch(std::move(encoded));
  const std::uint64_t bytes = patch.bytes();
  if (!may_spill || bytes < kFewestSpilledBytes) return patch;
  if (bytes <= room_) {
    room_ -= bytes;
    return patch;
  }
  in_context([] { return "the step needs a scratch file as large as itself"; },
             [&] {
               if (!scratch_) scratch_ = std::make_shared<File>(path_, File::Access::scratch);
               patch.spill(scratch_, end_, staging_);
             });
  end_ += bytes;
  return patch;
}

}  // namespace wavepatch::detail
