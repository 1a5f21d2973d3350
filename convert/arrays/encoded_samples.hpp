#pragma once

#include <functional>

#include "wavepatch/support/file.hpp"

// Samples that can only be read from first to last. Neither function holds more than 2 MiB.
namespace wavepatch::convert {

/// Takes decoded bytes, and the place of the first among all of them.
using ByteSink = std::function<void(std::uint64_t, detail::ByteSpan)>;

/// No zlib stream grows by more than this factor.
constexpr std::uint64_t kMostInflation = 1032;

/// Decodes a zlib stream, or gzip members that follow each other. Returns the number of bytes.
std::uint64_t inflate_samples(const detail::File& file, std::uint64_t offset, const ByteSink& sink);

/// Decodes numbers with white space between them, and returns how many there are. They end with the
/// file, at an XML tag, or at other text that follows the first `expected`.
std::uint64_t parse_text_samples(const detail::File& file, std::uint64_t offset, Type type,
                                 std::uint64_t expected, const ByteSink& sink);

}  // namespace wavepatch::convert
