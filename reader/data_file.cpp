#include "reader/data_file.hpp"

#include "core/util/checksum.hpp"
#include "reader/chunk_reader.hpp"

namespace wavepatch::detail {

void DataFile::load_directory() {
  if (data_start_ != 0) return;
  const Bytes bytes = context_.storage.read_range(name_, 0, record_.directory_size);
  examining(context_.storage, name_, [&] {
    expect(checksum(bytes) == record_.directory_checksum,
           "its directory does not match the checksum, or it belongs to another step");
    sections_ = parse_directory(bytes, record_.size);
    expect(!sections_.empty(), "it has no sections");
  });
  data_start_ = sections_.back().offset + sections_.back().size;
  ++context_.files_opened;
}

template <class Parse>
void DataFile::load_sections(std::size_t first, std::size_t end, const Parse& parse) {
  load_directory();
  examining(context_.storage, name_,
            [&] { expect(end <= sections_.size(), "a section is missing"); });
  const std::uint64_t start = sections_[first].offset;
  const Bytes bytes = context_.storage.read_range(
      name_, start, sections_[end - 1].offset + sections_[end - 1].size - start);
  examining(context_.storage, name_, [&] {
    for (std::size_t s = first; s < end; ++s) {
      const ByteSpan section =
          ByteSpan(bytes).subspan(sections_[s].offset - start, sections_[s].size);
      expect(checksum(section) == sections_[s].checksum, "its index does not match the checksum");
      parse(s, section);
    }
  });
}

std::vector<const std::vector<ChunkPlace>*> DataFile::places(const Run& run, int field,
                                                             int finest) {
  const auto lock = context_.storage.source().outages.lock(mutex_);
  const int base_level = step_.storage[run.grid].base_level;
  const std::size_t base = first_section(step_, record_, run.grid, field);
  const std::size_t end = base + base_level - finest + 1;
  std::size_t first = base;
  while (first < end && places_.contains(first)) ++first;
  if (first < end) {
    load_sections(first, end, [&](std::size_t section, ByteSpan bytes) {
      places_[section] = parse_places(bytes, run.count, record_.size - data_start_);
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
  load_sections(end - 1, end, [&](std::size_t /*section*/, ByteSpan bytes) {
    ranges = parse_ranges(bytes, run.count * each);
  });
  return ranges;
}

std::vector<ByteSpan> DataFile::read_chunks(std::span<const ChunkPlace> places, Buffer& buffer) {
  return detail::read_chunks(context_.storage, name_, data_start_, places, buffer);
}

}  // namespace wavepatch::detail
