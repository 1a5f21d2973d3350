#include "idx/write/block_plan.hpp"

#include "wavepatch/support/limits.hpp"

namespace wavepatch::idx {

using namespace detail;

BlockBitmap::BlockBitmap(const Header& header)
    : size_(std::int64_t{1} << (header.order.bits() - header.block_bits)) {
  constexpr std::int64_t kMostBlocks = 1 << 26;
  if (size_ > kMostBlocks) {
    fail(ErrorKind::unsupported, "the grid makes ", size_, " blocks; the limit is ", kMostBlocks,
         ", so use more samples per block");
  }
  words_.resize(size_ / 64 + 1);
  header.order.for_each_block(header.block_bits, header.box, [&](const Span& span) {
    const std::int64_t block = span.address >> span.bits;
    words_[block / 64] |= std::uint64_t{1} << block % 64;
  });
  counts_.push_back(0);
  for (const std::uint64_t word : words_) counts_.push_back(counts_.back() + std::popcount(word));
}

std::int64_t BlockBitmap::before(std::int64_t block) const {
  block = std::min(block, size_);
  const std::uint64_t lower = (std::uint64_t{1} << block % 64) - 1;
  return counts_[block / 64] + std::popcount(words_[block / 64] & lower);
}

BlockPlan::BlockPlan(const Header& header, std::int64_t buffer_bytes) : bitmap(header) {
  for (std::int64_t first = 0; first < bitmap.size(); first += header.blocks_per_file) {
    if (bitmap.count(first, first + header.blocks_per_file) > 0) files.push_back(first);
  }
  if (std::ssize(files) > kMostFiles) {
    fail(ErrorKind::unsupported, "a step makes ", files.size(), " files; the limit is ", kMostFiles,
         ", so use larger blocks or more blocks per file");
  }
  for (int field = 0; field < std::ssize(header.names); ++field) {
    const std::int64_t block_bytes = header.block_bytes(field);
    // MPI counts the bytes of a message in an int.
    const std::int64_t room = std::max(std::min(buffer_bytes, kMostBlockBytes), block_bytes);
    for (int file = 0; file < std::ssize(files); ++file) {
      const std::int64_t end = std::min(files[file] + header.blocks_per_file, bitmap.size());
      Portion* open = nullptr;
      for (std::int64_t block = files[file]; block < end; ++block) {
        if (!bitmap.has(block)) continue;
        if (open == nullptr || open->bytes + block_bytes > room) {
          open = &portions.emplace_back(Portion{field, file, block});
        }
        open->end_block = block + 1;
        open->bytes += block_bytes;
      }
    }
  }
}

}  // namespace wavepatch::idx
