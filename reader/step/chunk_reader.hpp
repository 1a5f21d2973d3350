#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/format/file_index.hpp"
#include "core/util/buffer.hpp"
#include "reader/catalogue/storage.hpp"

namespace wavepatch::detail {

/// Reads the chunks at `places`, whose offsets count from `data_start` in the file `name`, merging
/// neighbours, and checks them. The spans are in the order of `places` and point into `buffer`.
std::vector<ByteSpan> read_chunks(Storage& storage, const std::string& name,
                                  std::uint64_t data_start, std::span<const ChunkPlace> places,
                                  Buffer& buffer);

}  // namespace wavepatch::detail
