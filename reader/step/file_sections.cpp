#include "reader/step/file_sections.hpp"

#include "core/util/checksum.hpp"
#include "reader/step/chunk_reader.hpp"

namespace wavepatch::detail {

void FileSections::load_directory() {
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

void FileSections::load(std::size_t first, std::size_t end,
                        const std::function<void(std::size_t, ByteSpan)>& parse) {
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

std::vector<ByteSpan> FileSections::read_chunks(std::span<const ChunkPlace> places,
                                                Buffer& buffer) const {
  return detail::read_chunks(context_.storage, name_, data_start_, places, buffer);
}

}  // namespace wavepatch::detail
