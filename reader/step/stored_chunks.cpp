#include "reader/step/stored_chunks.hpp"

#include "core/format/chunk_list.hpp"

namespace wavepatch::detail {

StoredChunks::StoredChunks(ReadContext& context, const ChunkList& list,
                           const std::string& directory, int number)
    : context_(context), list_(list) {
  for (const FileRecord& file : list.files) {
    files_.emplace_back(context, file,
                        concat(directory, '/', chunk_file_name(number, std::ssize(files_))));
  }
}

std::size_t StoredChunks::file_of(std::int64_t chunk) const {
  const auto is_before = [&](const FileRecord& file) {
    return file.runs[0].first + file.runs[0].count <= chunk;
  };
  return std::ranges::partition_point(list_.files, is_before) - list_.files.begin();
}

void StoredChunks::read(int stream, std::span<const std::int64_t> chunks,
                        const Visit& visit) const {
  Buffer buffer;
  for (std::size_t first = 0; first < chunks.size();) {
    const std::size_t number = file_of(chunks[first]);
    const Run& run = list_.files[number].runs[0];
    const std::size_t section = places_section(stream);
    const std::vector<ChunkPlace>& all =
        *files_[number].places({}, section, section + 1, run.count)[0];
    std::vector<ChunkPlace> wanted;
    for (std::size_t i = first; i < chunks.size() && chunks[i] < run.first + run.count; ++i)
      wanted.push_back(all[chunks[i] - run.first]);
    const std::vector<ByteSpan> stored = files_[number].read_chunks(wanted, buffer);
    examining(context_.storage, files_[number].name(), [&] {
      for (const ByteSpan bytes : stored) visit(first++, bytes);
    });
    context_.chunks_decoded += stored.size();
  }
}

std::span<const Interval> StoredChunks::ranges(int stream, std::int64_t chunk) const {
  const std::size_t number = file_of(chunk);
  const Run& run = list_.files[number].runs[0];
  const int each = list_.ranges_per_chunk[stream];
  return std::span(files_[number].ranges(ranges_section(stream), run.count * each))
      .subspan((chunk - run.first) * each, each);
}

}  // namespace wavepatch::detail
