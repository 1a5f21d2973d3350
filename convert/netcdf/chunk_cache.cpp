#include "convert/netcdf/chunk_cache.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

constexpr std::size_t kMemoryBytes = 192 << 20;
/// A scratch file is gone once its blocks are, so a new one is begun now and then.
constexpr std::size_t kScratchBytes = 1 << 30;

std::size_t value_bytes(const ArrayEntry& entry) {
  return size_of(entry.type) * (entry.meaning == Meaning::complex ? 2 : 1);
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

/// Tiny chunks are taken several at a time.
Shape block_of(const Shape& chunk, const Shape& shape, std::int64_t times) {
  Slab block = all_of_shape(chunk);
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    while (block.count[axis] < shape[axis] && block.volume() < 1 << 14 &&
           block.volume() * times < 1 << 21)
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

void ChunkCache::read(std::size_t array, int time_axis, std::int64_t time, const Slab& slab,
                      void* out) {
  if (slab.volume() == 0) return;
  const ArrayEntry& entry = file_.contents().arrays[array];
  Shape chunk = chunk_of(entry, time_axis);
  if (chunk.empty()) return file_.read(array, with_axis(slab, time_axis, time, 1), out);

  const std::lock_guard lock(mutex_);
  if (time != time_) move_to(time);
  Shape shape = entry.shape;
  std::int64_t times = 1;
  if (time_axis >= 0) {
    times = chunk[time_axis];
    chunk.erase(chunk.begin() + time_axis);
    shape.erase(shape.begin() + time_axis);
  }
  for_each_tile(shape, block_of(chunk, shape, times), slab, [&](const Slab& part) {
    const Key key{array, part.start};
    Block& block = fetch(key, part, time_axis, times);
    copy_from(block, part, slab, value_bytes(entry), static_cast<std::byte*>(out));
    if (block.unread <= 0) block.unread = part.volume();
    block.unread -= overlap_of(part, slab).volume();
    if (block.unread <= 0 && block.last == time) spent_.push_back(key);
  });
}

void ChunkCache::move_to(std::int64_t time) {
  time_ = time;
  spent_.clear();
  for (auto entry = blocks_.begin(); entry != blocks_.end();) {
    Block& block = entry->second;
    block.unread = 0;
    if (block.is_static || (block.first <= time && time <= block.last)) {
      ++entry;
    } else {
      memory_bytes_ -= block.memory.size();
      entry = blocks_.erase(entry);
    }
  }
  if (memory_bytes_ == 0) scratch_.reset();
}

ChunkCache::Block& ChunkCache::fetch(const Key& key, const Slab& part, int time_axis,
                                     std::int64_t times) {
  if (const auto found = blocks_.find(key); found != blocks_.end()) return found->second;
  Block block{.first = time_, .last = std::max(last_time_, time_), .is_static = time_axis < 0};
  if (!block.is_static) block.last = std::min(block.last, (time_ / times + 1) * times - 1);
  const Slab whole = with_axis(part, time_axis, time_, block.last - time_ + 1);
  Bytes values(whole.volume() * value_bytes(file_.contents().arrays[key.first]));
  file_.read(key.first, whole, values.data());
  if (!block.is_static) values = with_time_first(std::move(values), whole, time_axis);

  if (make_room(values.size())) {
    memory_bytes_ += values.size();
    block.memory = std::move(values);
  } else {
    if (!scratch_ || scratch_bytes_ > kScratchBytes) {
      scratch_.emplace(output_);
      scratch_bytes_ = 0;
    }
    scratch_bytes_ += values.size();
    const Index3 size{std::ssize(values), 1, 1};
    block.spilled = scratch_->unpack({Type::uint8, size}, {{}, size},
                                     [&](const ByteSink& sink) { sink(0, values); });
  }
  return blocks_.emplace(key, std::move(block)).first->second;
}

bool ChunkCache::make_room(std::size_t bytes) {
  for (; memory_bytes_ + bytes > kMemoryBytes && !spent_.empty(); spent_.pop_front()) {
    const auto found = blocks_.find(spent_.front());
    if (found == blocks_.end() || found->second.unread > 0) continue;
    memory_bytes_ -= found->second.memory.size();
    blocks_.erase(found);
  }
  return memory_bytes_ + bytes <= kMemoryBytes;
}

void ChunkCache::copy_from(const Block& block, const Slab& part, const Slab& slab,
                           std::size_t width, std::byte* out) const {
  const Slab wanted = overlap_of(part, slab);
  const std::size_t start = block.is_static ? 0 : (time_ - block.first) * part.volume() * width;
  const auto copy = [&](const std::byte* values, const Slab& held) {
    for_each_run(wanted, held, slab, [&](std::int64_t from, std::int64_t to, std::int64_t count) {
      std::memcpy(out + to * width, values + from * width, count * width);
    });
  };
  if (!block.spilled.file) return copy(&block.memory[start], part);
  // Whole rows take far fewer reads.
  Slab rows = wanted;
  if (!rows.start.empty()) {
    rows.start.back() = part.start.back();
    rows.count.back() = part.count.back();
  }
  Bytes values(rows.volume() * width);
  for_each_run(rows, part, rows, [&](std::int64_t from, std::int64_t to, std::int64_t count) {
    block.spilled.file->read(block.spilled.layout.header_bytes + start + from * width,
                             {&values[to * width], count * width});
  });
  copy(values.data(), rows);
}

}  // namespace wavepatch::convert::netcdf
