#include "reader/step/data_file.hpp"

#include "reader/catalogue/unknown_codec.hpp"

namespace wavepatch::detail {

void DataFile::open() {
  const auto lock = context_.storage.source().outages.lock(mutex_);
  sections_.load_directory();
}

std::vector<const std::vector<ChunkPlace>*> DataFile::places(const Run& run, int field,
                                                             int finest) {
  check_codec(context_.storage, name(), step_.info.grids[run.grid].fields[field]);
  const auto lock = context_.storage.source().outages.lock(mutex_);
  const int base_level = step_.storage[run.grid].base_level;
  const std::size_t base = first_section(step_, record_, run.grid, field);
  const std::size_t end = base + base_level - finest + 1;
  std::size_t first = base;
  while (first < end && places_.contains(first)) ++first;
  if (first < end) {
    sections_.load(first, end, [&](std::size_t section, ByteSpan bytes) {
      places_[section] = parse_places(bytes, run.count, sections_.data_size());
    });
  }
  std::vector<const std::vector<ChunkPlace>*> by_level(base_level + 1);
  for (std::size_t s = base; s < end; ++s) by_level[base_level - (s - base)] = &places_[s];
  return by_level;
}

std::vector<Interval> DataFile::ranges(const Run& run, int field) {
  const auto lock = context_.storage.source().outages.lock(mutex_);
  const std::size_t end = first_section(step_, record_, run.grid, field + 1);
  const int each = ranges_per_patch(step_.info.grids[run.grid].fields[field].components);
  std::vector<Interval> ranges;
  sections_.load(end - 1, end, [&](std::size_t /*section*/, ByteSpan bytes) {
    ranges = parse_ranges(bytes, run.count * each);
  });
  return ranges;
}

}  // namespace wavepatch::detail
