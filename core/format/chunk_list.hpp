#pragma once

#include "core/format/file_index.hpp"

// The files of a chunk list. Each stream has a section of places and one of ranges.
namespace wavepatch::detail {

/// What consecutive chunks have in one stream.
struct EncodedStream {
  int ranges_per_chunk = 0;
  Bytes bytes{};
  std::vector<std::uint32_t> sizes{};
  std::vector<Interval> ranges{};

  void add(ByteSpan chunk, std::span<const Interval> its_ranges = {}) {
    if (chunk.size() > UINT32_MAX)
      fail(ErrorKind::unsupported, "a chunk passes the limit of 4 GiB");
    put_bytes(bytes, chunk);
    sizes.push_back(static_cast<std::uint32_t>(chunk.size()));
    ranges.insert(ranges.end(), its_ranges.begin(), its_ranges.end());
  }
};

/// One rank's chunks of a list, by stream. All ranks have the same streams.
using EncodedChunks = std::vector<EncodedStream>;

inline std::size_t places_section(int stream) {
  return 2 * static_cast<std::size_t>(stream);
}

inline std::size_t ranges_section(int stream) {
  return places_section(stream) + 1;
}

}  // namespace wavepatch::detail
