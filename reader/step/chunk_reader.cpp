#include "reader/step/chunk_reader.hpp"

#include "core/util/checksum.hpp"
#include "reader/step/read_plan.hpp"

namespace wavepatch::detail {

std::vector<ByteSpan> read_chunks(Storage& storage, const std::string& name,
                                  std::uint64_t data_start, std::span<const ChunkPlace> places,
                                  Buffer& buffer) {
  const MergedReads merged = merge_reads(places, storage.source().tuning());
  std::byte* memory = buffer.reserve(merged.bytes);
  std::vector<Extent> extents;
  extents.reserve(merged.reads.size());
  for (const MergedReads::Read& read : merged.reads) {
    extents.push_back({data_start + read.offset, {memory + read.position, read.size}});
  }
  storage.read(name, extents);
  std::vector<ByteSpan> chunks;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const ByteSpan chunk = chunks.emplace_back(memory + merged.positions[i], places[i].size);
    if (!chunk.empty() && chunk_checksum(chunk) != places[i].checksum) {
      fail(ErrorKind::damaged, quote(storage.locate(name)), " is damaged: the ", chunk.size(),
           " bytes at ", data_start + places[i].offset, " do not match their checksum");
    }
  }
  return chunks;
}

}  // namespace wavepatch::detail
