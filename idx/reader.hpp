#pragma once

#include <optional>
#include <set>

#include "idx/format/block_file.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::idx {

/// Reads an IDX dataset at full resolution, on one thread.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);

  /// Where the file lists no steps, it has those that were found on disk.
  [[nodiscard]] const Header& header() const { return header_; }

  /// Fills `out` with a box of the grid: packed, x fastest, components side by side. A block that
  /// is missing, cut short or undecodable is an Error.
  void read(std::int64_t step, int field, const Box& box, std::byte* out);
  /// Throws what reading all of the field would.
  void check(std::int64_t step, int field);

  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  [[nodiscard]] std::uint64_t reads() const { return reads_; }
  [[nodiscard]] std::uint64_t files_opened() const { return opened_.size(); }

 private:
  void find_steps();
  void read_bytes(const std::filesystem::path& path, std::uint64_t offset,
                  std::span<std::byte> out);
  /// Decodes a block into `samples_`, and returns its flags.
  std::uint32_t load_block(std::int64_t step, int field, std::int64_t block);

  std::filesystem::path folder_;
  Header header_;
  std::filesystem::path open_path_;
  std::optional<detail::File> open_file_;
  detail::Buffer payload_;
  detail::Buffer samples_;
  std::uint64_t bytes_read_ = 0;
  std::uint64_t reads_ = 0;
  std::set<std::filesystem::path> opened_;
};

}  // namespace wavepatch::idx
