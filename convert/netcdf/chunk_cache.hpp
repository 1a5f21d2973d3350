#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "convert/arrays/file_array.hpp"
#include "convert/libraries/array_file.hpp"
#include "convert/netcdf/tiles.hpp"

namespace wavepatch::convert::netcdf {

/// Reads one time of a file's arrays after another. A chunk may span many bands of patches and many
/// times, so it is kept once it is decompressed: in memory while there is room, and else in a
/// scratch file.
class ChunkCache {
 public:
  /// The scratch file goes beside `output`.
  ChunkCache(const ArrayFile& file, std::filesystem::path output)
      : file_(file), output_(std::move(output)) {}

  /// No later time will be asked for.
  void end_at(std::int64_t time) { last_time_ = time; }

  /// `slab` lacks the axis of time, which is below 0 for an array that has none.
  void read(std::size_t array, int time_axis, std::int64_t time, const detail::Slab& slab,
            void* out);

 private:
  /// One or several chunks, with time as the slowest axis.
  struct Block {
    /// Of the times that it is good for.
    std::int64_t first = 0;
    std::int64_t last = 0;
    bool is_static = false;
    detail::Bytes memory{};
    FileArray spilled{};
    /// The values of this time that nobody has asked for yet.
    std::int64_t unread = 0;
  };
  using Key = std::pair<std::size_t, Shape>;

  void move_to(std::int64_t time);
  Block& fetch(const Key& key, const detail::Slab& part, int time_axis, std::int64_t times);
  [[nodiscard]] bool make_room(std::size_t bytes);
  void copy_from(const Block& block, const detail::Slab& part, const detail::Slab& slab,
                 std::size_t width, std::byte* out) const;

  const ArrayFile& file_;
  std::filesystem::path output_;
  std::mutex mutex_;
  std::int64_t time_ = 0;
  std::int64_t last_time_ = 0;
  std::map<Key, Block> blocks_;
  std::size_t memory_bytes_ = 0;
  /// Blocks that have been read to their end. They stay while there is room, since a relative
  /// tolerance reads a field twice.
  std::deque<Key> spent_;
  std::optional<ScratchFile> scratch_;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace wavepatch::convert::netcdf
