#pragma once

#include "convert/arrays/file_array.hpp"
#include "convert/hdf5/hdf5_file.hpp"

namespace wavepatch::convert {

/// Reads the parts of arrays in any order, and decompresses each chunk once: a chunk is kept until
/// as many values have been read of it as it has. What does not fit in memory waits on disk, as do
/// the 64 layers that a row of patches needs of a large array that is compressed layer by layer.
class ChunkCache {
 public:
  ChunkCache(Hdf5FilePtr file, const std::string& output, std::int64_t memory_bytes)
      : file_(std::move(file)), scratch_(detail::to_path(output)), free_bytes_(memory_bytes) {}

  void read(const ArrayEntry& array, const detail::Slab& slab, void* out);
  void clear();

 private:
  /// One chunk, or several small ones.
  struct Tile {
    std::int64_t unread = 0;
    std::int64_t bytes = 0;
    /// Empty if it is on disk.
    detail::Bytes values{};
    std::uint64_t offset = 0;
  };
  using Tiles = std::map<std::pair<const ArrayEntry*, std::vector<std::int64_t>>, Tile>;

  Tiles::iterator held(const ArrayEntry& array, const detail::Slab& tile);
  void move_to_disk(Tile& tile);
  Tiles::iterator drop(Tiles::iterator tile);

  Hdf5FilePtr file_;
  Tiles tiles_;
  ScratchFile scratch_;
  std::shared_ptr<const detail::File> disk_;
  /// By their sizes, the places on disk that can be used again.
  std::multimap<std::int64_t, std::uint64_t> free_places_;
  std::int64_t free_bytes_;
};

/// Of one value, with both parts of a complex one.
inline std::int64_t value_bytes(const ArrayEntry& array) {
  return static_cast<std::int64_t>(size_of(array.type)) *
         (array.meaning == Meaning::complex ? 2 : 1);
}

}  // namespace wavepatch::convert
