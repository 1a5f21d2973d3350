#include "reader/step/indexed_file.hpp"

#include "reader/step/read_plan.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::detail {

void IndexedFile::load_directory() {
  if (data_start_ != 0) return;
  const Bytes bytes = context_.storage.read_range(name_, 0, record_.directory_size);
  examining(context_.storage, name_, [&] {
    expect(checksum(bytes) == record_.directory_checksum,
           "its directory does not match the checksum, or it belongs to another step");
    sections_ = parse_directory(bytes, record_.size);
  });
  // A grid without fields has a file without sections.
  data_start_ =
      sections_.empty() ? record_.directory_size : sections_.back().offset + sections_.back().size;
  ++context_.files_opened;
}

void IndexedFile::load(std::size_t first, std::size_t end, const Parse& parse) {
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

void IndexedFile::open() {
  const auto held = lock();
  load_directory();
}

std::vector<const std::vector<ChunkPlace>*> IndexedFile::places(const FieldInfo& field,
                                                                std::size_t first, std::size_t end,
                                                                std::int64_t count) {
  if (field.codec == kUnknownCodec) {
    fail(ErrorKind::unsupported, quote(context_.storage.locate(name_)),
         " cannot be read: the codec of ", describe_field({}, field.name),
         " needs a newer wavepatch");
  }
  const auto held = lock();
  std::size_t missing = first;
  while (missing < end && places_.contains(missing)) ++missing;
  if (missing < end) {
    load(missing, end, [&](std::size_t section, ByteSpan bytes) {
      places_.try_emplace(section, parse_places(bytes, count, record_.size - data_start_));
    });
  }
  std::vector<const std::vector<ChunkPlace>*> sections;
  for (std::size_t s = first; s < end; ++s) sections.push_back(&places_[s]);
  return sections;
}

const std::vector<Interval>& IndexedFile::ranges(std::size_t section, std::int64_t count) {
  const auto held = lock();
  if (!ranges_.contains(section)) {
    load(section, section + 1, [&](std::size_t /*section*/, ByteSpan bytes) {
      ranges_.emplace(section, parse_ranges(bytes, count));
    });
  }
  return ranges_[section];
}

std::vector<ByteSpan> IndexedFile::read_chunks(std::span<const ChunkPlace> places,
                                               Buffer& buffer) const {
  Storage& storage = context_.storage;
  const MergedReads merged = merge_reads(places, storage.source().tuning());
  std::byte* memory = buffer.reserve(merged.bytes);
  std::vector<Extent> extents;
  extents.reserve(merged.reads.size());
  for (const MergedReads::Read& read : merged.reads) {
    extents.push_back({data_start_ + read.offset, {memory + read.position, read.size}});
  }
  storage.read(name_, extents);

  std::vector<ByteSpan> chunks;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const ByteSpan chunk = chunks.emplace_back(memory + merged.positions[i], places[i].size);
    if (!chunk.empty() && chunk_checksum(chunk) != places[i].checksum) {
      fail(ErrorKind::damaged, quote(storage.locate(name_)), " is damaged: the ", chunk.size(),
           " bytes at ", data_start_ + places[i].offset, " do not match their checksum");
    }
  }
  return chunks;
}

}  // namespace wavepatch::detail
