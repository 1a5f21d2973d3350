#pragma once

#include <memory>

#include "core/codec/patch_codec.hpp"
#include "core/format/file_index.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::detail {

/// An encoded patch that waits for its file, in memory or in a scratch file.
class HeldPatch {
 public:
  HeldPatch() = default;
  explicit HeldPatch(EncodedPatch patch) : patch_(std::move(patch)) {}

  /// Moves its chunks to `offset` in the file. `staging` is memory to use for that.
  void spill(std::shared_ptr<const File> scratch, std::uint64_t offset, Bytes& staging);
  /// With its chunks in memory again. It leaves this one empty.
  [[nodiscard]] EncodedPatch take();

  [[nodiscard]] const std::vector<Interval>& ranges() const { return patch_.ranges; }
  [[nodiscard]] const std::vector<Extremes>& extremes() const { return patch_.extremes; }
  [[nodiscard]] bool may_be_flattened() const { return !patch_.nearly_constant.empty(); }
  [[nodiscard]] std::size_t levels() const { return patch_.chunks.size() + spilled_.size(); }
  [[nodiscard]] std::uint64_t bytes() const;

  // Of the chunk of a level.
  [[nodiscard]] std::uint32_t size(std::size_t level) const;
  [[nodiscard]] std::uint32_t checksum(std::size_t level) const;
  [[nodiscard]] Bytes chunk(std::size_t level) const;
  /// Empty if it is in the scratch file.
  [[nodiscard]] ByteSpan in_memory(std::size_t level) const {
    return scratch_ ? ByteSpan() : ByteSpan(patch_.chunks[level]);
  }
  /// Its bytes from `skip` on.
  void read(std::size_t level, std::size_t skip, std::span<std::byte> out) const;

 private:
  EncodedPatch patch_;
  std::shared_ptr<const File> scratch_;
  /// By level, in place of the patch's chunks.
  std::vector<ChunkPlace> spilled_;
};

/// Keeps a rank's encoded patches in memory up to a budget, and the rest in a scratch file. The
/// file has no name, and goes with the last patch that is in it.
class PatchKeeper {
 public:
  PatchKeeper(const fs::path& folder, int rank, std::int64_t buffer_bytes);

  /// Without `may_spill` it stays in memory, and does not count.
  [[nodiscard]] HeldPatch keep(EncodedPatch encoded, bool may_spill);

 private:
  fs::path path_;
  std::uint64_t room_;
  std::shared_ptr<const File> scratch_;
  std::uint64_t end_ = 0;
  Bytes staging_;
};

}  // namespace wavepatch::detail
