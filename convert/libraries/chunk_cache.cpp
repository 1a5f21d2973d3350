#include "convert/libraries/chunk_cache.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// A call of the library costs as much as decompressing a few kilobytes.
constexpr std::int64_t kSmallestBlockBytes = 64 << 10;
/// Small chunks that span many times are joined only up to this.
constexpr std::int64_t kMostJoinedBytes = 8 << 20;
/// A read of the scratch file costs about as much as copying this.
constexpr std::int64_t kShortRowBytes = 16 << 10;

std::int64_t value_bytes(const ArrayEntry& array) {
  return static_cast<std::int64_t>(size_of(array.type)) * array.parts();
}

/// Empty if the array is best read directly.
Shape chunk_of(const ArrayEntry& entry, int time_axis) {
  // Where time is the fastest axis, one time alone would take a pass over all of them.
  const bool is_scattered = time_axis > 0 && time_axis + 1 == std::ssize(entry.shape);
  if (!entry.chunk.empty() || !is_scattered) return entry.chunk;
  Shape chunk(entry.shape.size(), 1);
  chunk[time_axis] = std::min<std::int64_t>(entry.shape[time_axis], 4096);
  return chunk;
}

Shape block_of(const Shape& chunk, const Shape& shape, std::int64_t times, std::int64_t width) {
  const std::int64_t enough = std::min(kSmallestBlockBytes, kMostJoinedBytes / times);
  Slab block = whole_slab(chunk);
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    while (block.count[axis] < shape[axis] && block.volume() * width < enough)
      block.count[axis] *= 2;
  }
  return block.count;
}

Bytes with_time_first(Bytes values, const Slab& slab, int time_axis) {
  const std::int64_t times = slab.count[time_axis];
  std::int64_t outer = 1;
  for (int axis = 0; axis < time_axis; ++axis) outer *= slab.count[axis];
  if (times == 1 || outer == 1) return values;
  const std::size_t run = values.size() / outer / times;
  Bytes turned(values.size());
  for (std::int64_t i = 0; i < outer; ++i) {
    for (std::int64_t time = 0; time < times; ++time)
      std::memcpy(&turned[(time * outer + i) * run], &values[(i * times + time) * run], run);
  }
  return turned;
}

}  // namespace

void ChunkCache::read(const ArrayEntry& array, int time_axis, std::optional<std::int64_t> time,
                      const Slab& slab, void* out) {
  if (slab.volume() == 0) return;
  const std::lock_guard lock(mutex_);
  if (time && *time != time_) move_to(*time);
  Shape chunk = chunk_of(array, time_axis);
  if (chunk.empty()) return read_stored_(array, with_axis(slab, time_axis, time_, 1), out);

  Shape shape = array.shape;
  std::int64_t times = 1;
  if (time_axis >= 0) {
    times = chunk[time_axis];
    chunk.erase(chunk.begin() + time_axis);
    shape.erase(shape.begin() + time_axis);
  }
  const std::int64_t width = value_bytes(array);
  for_each_tile(shape, block_of(chunk, shape, times, width), slab, [&](const Slab& part) {
    const Key key{&array, part.start};
    Block& block = fetch(key, part, time_axis, times);
    const std::int64_t start = time_axis < 0 ? 0 : (time_ - block.first) * part.volume() * width;
    copy_from(block, start, part, slab, width, static_cast<std::byte*>(out));
    std::int64_t& unread = unread_.try_emplace(key, part.volume()).first->second;
    unread -= overlap_of(part, slab).volume();
    const bool is_spent = unread <= 0 && mark_as_read(key);
    if (free_bytes_ >= 0) return;
    if (is_spent) {
      drop(blocks_.find(key));
    } else if (!block.values.empty()) {
      move_to_disk(block);
    }
  });
}

void ChunkCache::skip_rest() {
  const std::lock_guard lock(mutex_);
  while (!unread_.empty()) mark_as_read(Key(unread_.begin()->first));
}

void ChunkCache::move_to(std::int64_t time) {
  time_ = time;
  unread_.clear();
  spent_.clear();
  for (auto entry = blocks_.begin(); entry != blocks_.end();) {
    const bool has_time = entry->second.first <= time && time <= entry->second.last;
    entry = has_time ? std::next(entry) : drop(entry);
  }
}

ChunkCache::Block& ChunkCache::fetch(const Key& key, const Slab& part, int time_axis,
                                     std::int64_t times) {
  if (const auto found = blocks_.find(key); found != blocks_.end()) return found->second;
  const ArrayEntry& array = *key.first;
  Block block;
  Slab whole = part;
  if (time_axis >= 0) {
    const std::int64_t end = std::min(array.shape[time_axis], (time_ / times + 1) * times);
    block.first = time_;
    block.last = std::max(time_, std::min(last_time_, end - 1));
    whole = with_axis(part, time_axis, time_, block.last - time_ + 1);
  }
  block.bytes = whole.volume() * value_bytes(array);
  make_room(block.bytes);
  block.values.resize(block.bytes);
  read_stored_(array, whole, block.values.data());
  if (time_axis >= 0) block.values = with_time_first(std::move(block.values), whole, time_axis);
  free_bytes_ -= block.bytes;
  return blocks_.emplace(key, std::move(block)).first->second;
}

void ChunkCache::copy_from(const Block& block, std::int64_t start, const Slab& part,
                           const Slab& slab, std::int64_t width, std::byte* out) const {
  const Slab wanted = overlap_of(part, slab);
  const auto copy = [&](const std::byte* values, const Slab& held) {
    for_each_run(wanted, held, slab, [&](std::int64_t from, std::int64_t to, std::int64_t count) {
      std::memcpy(out + to * width, values + from * width, count * width);
    });
  };
  if (!block.values.empty()) return copy(&block.values[start], part);
  // Whole rows take far fewer reads.
  Slab rows = wanted;
  if (!rows.start.empty() && part.count.back() * width <= kShortRowBytes) {
    rows.start.back() = part.start.back();
    rows.count.back() = part.count.back();
  }
  Bytes values(rows.volume() * width);
  for_each_run(rows, part, rows, [&](std::int64_t from, std::int64_t to, std::int64_t count) {
    disk_->read(block.offset + start + from * width,
                std::span(values).subspan(to * width, count * width));
  });
  copy(values.data(), rows);
}

bool ChunkCache::mark_as_read(const Key& key) {
  unread_.erase(key);
  if (time_ < std::min(blocks_.at(key).last, last_time_)) return false;
  spent_.push_back(key);
  return true;
}

void ChunkCache::make_room(std::int64_t bytes) {
  for (; free_bytes_ < bytes && !spent_.empty(); spent_.pop_front()) {
    const auto found = blocks_.find(spent_.front());
    if (found != blocks_.end() && !unread_.contains(found->first)) drop(found);
  }
}

void ChunkCache::move_to_disk(Block& block) {
  if (const auto place = free_places_.find(block.bytes); place != free_places_.end()) {
    block.offset = free_places_.extract(place).mapped();
    disk_->write(block.offset, block.values);
  } else {
    const ArrayLayout layout{.type = Type::uint8, .size = {block.bytes, 1, 1}};
    const FileArray stored = scratch_.unpack(layout, {{}, layout.size},
                                             [&](const ByteSink& sink) { sink(0, block.values); });
    disk_ = stored.file;
    block.offset = stored.layout.header_bytes;
  }
  block.values = Bytes();
  free_bytes_ += block.bytes;
}

ChunkCache::Blocks::iterator ChunkCache::drop(Blocks::iterator block) {
  const Block& dropped = block->second;
  if (dropped.values.empty()) free_places_.emplace(dropped.bytes, dropped.offset);
  free_bytes_ += std::ssize(dropped.values);
  return blocks_.erase(block);
}

}  // namespace wavepatch::convert
