#include "convert/hdf5/chunk_cache.hpp"

#include "convert/pipeline/signal_watch.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

using Indices = std::vector<std::int64_t>;

/// A call of the library costs as much as decompressing a few kilobytes.
constexpr std::int64_t kSmallestTileBytes = 64 << 10;

Indices tile_shape(const ArrayEntry& array) {
  Slab tile{{}, array.chunk};
  for (std::size_t axis = tile.count.size(); axis-- > 0;) {
    std::int64_t& length = tile.count[axis];
    while (length < array.shape[axis] && tile.volume() * value_bytes(array) < kSmallestTileBytes)
      length *= 2;
  }
  return tile.count;
}

/// Goes to the next place in the slab, along its first `axes` axes. False after the last.
bool advance(Indices& place, const Slab& slab, std::size_t axes) {
  while (axes-- > 0) {
    if (++place[axes] < slab.start[axes] + slab.count[axes]) return true;
    place[axes] = slab.start[axes];
  }
  return false;
}

std::int64_t offset_in(const Slab& slab, const Indices& place) {
  std::int64_t offset = 0;
  for (std::size_t axis = 0; axis < place.size(); ++axis)
    offset = offset * slab.count[axis] + place[axis] - slab.start[axis];
  return offset;
}

/// Calls `copy(from, to, count)` for the runs of values that two packed slabs share, and returns
/// how many values those are.
template <class Copy>
std::int64_t for_each_shared_run(const Slab& source, const Slab& target, const Copy& copy) {
  Slab shared = source;
  for (std::size_t axis = 0; axis < shared.start.size(); ++axis) {
    shared.start[axis] = std::max(source.start[axis], target.start[axis]);
    shared.count[axis] =
        std::min(source.start[axis] + source.count[axis], target.start[axis] + target.count[axis]) -
        shared.start[axis];
  }
  std::size_t axis = shared.count.size() - 1;
  std::int64_t run = shared.count[axis];
  while (axis > 0 && shared.count[axis] == source.count[axis] &&
         shared.count[axis] == target.count[axis])
    run *= shared.count[--axis];
  Indices place = shared.start;
  do {
    copy(offset_in(source, place), offset_in(target, place), run);
  } while (advance(place, shared, axis));
  return shared.volume();
}

}  // namespace

void ChunkCache::read(const ArrayEntry& array, const Slab& slab, void* out) {
  if (array.chunk.empty() || slab.volume() == 0) return file_->read(array, slab, out);
  const Indices shape = tile_shape(array);
  const std::size_t axes = shape.size();
  const std::int64_t width = value_bytes(array);
  Slab numbers = slab;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    numbers.start[axis] /= shape[axis];
    numbers.count[axis] =
        (slab.start[axis] + slab.count[axis] - 1) / shape[axis] + 1 - numbers.start[axis];
  }
  Indices number = numbers.start;
  Slab extent = slab;
  do {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      extent.start[axis] = number[axis] * shape[axis];
      extent.count[axis] = std::min(shape[axis], array.shape[axis] - extent.start[axis]);
    }
    const auto found = held(array, extent);
    Tile& tile = found->second;
    tile.unread -=
        for_each_shared_run(extent, slab, [&](std::int64_t from, std::int64_t to, std::size_t run) {
          const std::span target(static_cast<std::byte*>(out) + to * width, run * width);
          if (tile.values.empty()) return disk_->read(tile.offset + from * width, target);
          std::memcpy(target.data(), &tile.values[from * width], target.size());
        });
    if (tile.unread <= 0) {
      drop(found);
    } else if (free_bytes_ < 0) {
      move_to_disk(tile);
    }
  } while (advance(number, numbers, axes));
}

void ChunkCache::clear() {
  for (auto tile = tiles_.begin(); tile != tiles_.end();) tile = drop(tile);
}

ChunkCache::Tiles::iterator ChunkCache::held(const ArrayEntry& array, const Slab& tile) {
  const std::pair key(&array, tile.start);
  if (const auto found = tiles_.find(key); found != tiles_.end()) return found;
  stop_if_interrupted();
  const std::int64_t bytes = tile.volume() * value_bytes(array);
  Bytes values(bytes);
  file_->read(array, tile, values.data());
  free_bytes_ -= bytes;
  return tiles_.emplace(key, Tile{tile.volume(), bytes, std::move(values)}).first;
}

void ChunkCache::move_to_disk(Tile& tile) {
  if (const auto place = free_places_.find(tile.bytes); place != free_places_.end()) {
    tile.offset = free_places_.extract(place).mapped();
    disk_->write(tile.offset, tile.values);
  } else {
    const ArrayLayout layout{.type = Type::uint8, .size = {tile.bytes, 1, 1}};
    const FileArray stored = scratch_.unpack(layout, {{}, layout.size},
                                             [&](const ByteSink& sink) { sink(0, tile.values); });
    disk_ = stored.file;
    tile.offset = stored.layout.header_bytes;
  }
  tile.values = Bytes();
  free_bytes_ += tile.bytes;
}

ChunkCache::Tiles::iterator ChunkCache::drop(Tiles::iterator tile) {
  const Tile& dropped = tile->second;
  if (dropped.values.empty()) free_places_.emplace(dropped.bytes, dropped.offset);
  free_bytes_ += std::ssize(dropped.values);
  return tiles_.erase(tile);
}

}  // namespace wavepatch::convert
