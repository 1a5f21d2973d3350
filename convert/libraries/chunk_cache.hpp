#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "convert/arrays/file_array.hpp"
#include "convert/libraries/array_file.hpp"
#include "convert/libraries/slab_parts.hpp"

namespace wavepatch::convert {

/// Reads parts of a file's arrays in any order, and one time after another. A chunk may span many
/// bands of patches and many times, so it is kept once it is decompressed: in memory while there is
/// room, and else in a scratch file.
class ChunkCache {
 public:
  using ReadStored = std::function<void(const ArrayEntry&, const detail::Slab&, void* out)>;

  /// The scratch file goes beside `output`.
  ChunkCache(ReadStored read_stored, const std::string& output, std::int64_t memory_bytes)
      : read_stored_(std::move(read_stored)),
        scratch_(detail::to_path(output)),
        free_bytes_(memory_bytes) {}

  /// No later time will be asked for.
  void end_at(std::int64_t time) { last_time_ = time; }

  /// `slab` lacks the axis of time, which is below 0 for an array that has none.
  void read(const ArrayEntry& array, int time_axis, std::optional<std::int64_t> time,
            const detail::Slab& slab, void* out);
  void read(const ArrayEntry& array, const detail::Slab& slab, void* out) {
    read(array, -1, std::nullopt, slab, out);
  }

  /// Nobody here needs the rest of the chunks that were read in part: it belongs to other ranks.
  void skip_rest();

 private:
  /// One chunk or several small ones, with time as the slowest axis.
  struct Block {
    /// Of the times that it is good for.
    std::int64_t first = 0;
    std::int64_t last = INT64_MAX;
    std::int64_t bytes = 0;
    /// Empty if it is on disk.
    detail::Bytes values{};
    std::uint64_t offset = 0;
  };
  using Key = std::pair<const ArrayEntry*, Shape>;
  using Blocks = std::map<Key, Block>;

  void move_to(std::int64_t time);
  Block& fetch(const Key& key, const detail::Slab& part, int time_axis, std::int64_t times);
  /// `start` is where the block has the values of `part` at this time.
  void copy_from(const Block& block, std::int64_t start, const detail::Slab& part,
                 const detail::Slab& slab, std::int64_t width, std::byte* out) const;
  /// True if no later time needs it either.
  bool mark_as_read(const Key& key);
  void make_room(std::int64_t bytes);
  void move_to_disk(Block& block);
  Blocks::iterator drop(Blocks::iterator block);

  ReadStored read_stored_;
  std::mutex mutex_;
  std::int64_t time_ = 0;
  std::int64_t last_time_ = 0;
  Blocks blocks_;
  /// Of the blocks that are read in part, the values of this time that nobody has asked for yet.
  std::map<Key, std::int64_t> unread_;
  /// Blocks that have been read to their end. They stay while there is room, since a relative
  /// tolerance reads a field twice.
  std::deque<Key> spent_;
  ScratchFile scratch_;
  std::shared_ptr<const detail::File> disk_;
  /// By their sizes, the places on disk that can be used again.
  std::multimap<std::int64_t, std::uint64_t> free_places_;
  std::int64_t free_bytes_;
};

}  // namespace wavepatch::convert
