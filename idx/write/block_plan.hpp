#pragma once

#include <cstdint>
#include <vector>

#include "idx/format/header.hpp"

namespace wavepatch::idx {

/// Which blocks have a sample of the grid. No other block, and no file without one, is stored.
class BlockBitmap {
 public:
  explicit BlockBitmap(const Header& header);

  /// All blocks, populated or not.
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] bool has(std::int64_t block) const { return count(block, block + 1) > 0; }
  /// The populated blocks from `first` up to `end`.
  [[nodiscard]] std::int64_t count(std::int64_t first, std::int64_t end) const {
    return before(end) - before(first);
  }

 private:
  [[nodiscard]] std::int64_t before(std::int64_t block) const;

  std::int64_t size_;
  std::vector<std::uint64_t> words_;
  /// The bits that are set in the words before each.
  std::vector<std::int64_t> counts_;
};

/// What one aggregator collects and writes: the populated blocks of one field in one file, or as
/// many of them as fit its buffer.
struct Portion {
  int field = 0;
  /// Its place in BlockPlan::files.
  int file = 0;
  std::int64_t first_block = 0;
  std::int64_t end_block = 0;
  /// Of the populated blocks, uncompressed.
  std::int64_t bytes = 0;
};

struct BlockPlan {
  BlockPlan(const Header& header, std::int64_t buffer_bytes);

  BlockBitmap bitmap;
  /// The first block of each file that exists.
  std::vector<std::int64_t> files;
  /// By field, then by block.
  std::vector<Portion> portions;
};

}  // namespace wavepatch::idx
