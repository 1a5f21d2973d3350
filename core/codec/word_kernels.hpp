#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/codec/passes.hpp"

// Rearranges arrays of words that are `width` bytes wide.
namespace wavepatch::detail {

/// 0, -1, 1, -2 become 0, 1, 2, 3.
template <class Word>
Word zigzag_word(Word word) {
  return static_cast<Word>(word << 1) ^
         static_cast<Word>(static_cast<std::make_signed_t<Word>>(word) >> (8 * sizeof(Word) - 1));
}

void zigzag_words(std::byte* words, std::size_t count, std::size_t width);
void unzigzag_words(std::byte* words, std::size_t count, std::size_t width);

/// From `count` words to their byte planes: all low bytes, then the next, and so on.
void split_planes(const std::byte* words, std::byte* planes, std::int64_t count, std::size_t width);
/// Back again, for a stretch of planes that may be longer.
void join_planes(const std::byte* planes, std::int64_t plane_bytes, std::byte* words,
                 std::int64_t count, std::size_t width);

/// Undoes a pass. Both arrays lie in a Buffer.
void keep_even(const Pass& pass, const std::byte* fine, std::byte* coarse, std::size_t width);

/// A word is high * 2^32 + low, wrapping. Only those of 8 bytes have a `high`.
void words_to_lists(const std::byte* words, std::int32_t* low, std::int32_t* high,
                    std::size_t count, std::size_t width);
void lists_to_words(const std::int32_t* low, const std::int32_t* high, std::byte* words,
                    std::size_t count, std::size_t width);

}  // namespace wavepatch::detail
