#include "core/codec/word_kernels.hpp"

#include <span>

#include "wavepatch/support/sample.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/word_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Plain integer loops, which the compiler vectorises once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::HWY_NAMESPACE {

template <class Word, bool kSplit>
void transpose(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, std::int64_t count,
               std::int64_t plane) {
  constexpr auto kBytes = static_cast<std::int64_t>(sizeof(Word));
#if HWY_COMPILER_GCC_ACTUAL
#pragma GCC ivdep
#endif
  for (std::int64_t i = 0; i < count; ++i) {
    for (std::int64_t b = 0; b < kBytes; ++b) {
      to[kSplit ? b * plane + i : i * kBytes + b] = from[kSplit ? i * kBytes + b : b * plane + i];
    }
  }
}

void transpose_any(const std::byte* from, std::byte* to, std::int64_t count, std::int64_t plane,
                   std::size_t width, bool split) {
  with_width(width, [&]<class Word>(Word /*zero*/) {
    (split ? transpose<Word, true> : transpose<Word, false>)(from, to, count, plane);
  });
}

template <class Word>
void keep_even_along(const Word* HWY_RESTRICT fine, Word* HWY_RESTRICT coarse, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) coarse[i] = fine[2 * i];
}

void keep_even_any(const Pass& whole, const std::byte* fine, std::byte* coarse, std::size_t width) {
  const bool seamless = whole.fine % 2 == 0;
  const std::int64_t lines = seamless ? 1 : whole.outer;
  const std::int64_t kept = seamless ? whole.outer * whole.coarse : whole.coarse;
  const std::size_t row = whole.inner * width;
  for (std::int64_t line = 0; line < lines;
       ++line, fine += whole.fine * row, coarse += kept * row) {
    if (whole.inner == 1) {
      with_width(width, [&]<class Word>(Word /*zero*/) {
        keep_even_along(reinterpret_cast<const Word*>(fine), reinterpret_cast<Word*>(coarse), kept);
      });
      continue;
    }
    // Whole vectors, past the end of each row: most are too short for a call to memcpy.
    const hwy::HWY_NAMESPACE::CappedTag<std::uint8_t, 64> d;
    for (std::int64_t j = 0; j < kept; ++j) {
      const auto* from = reinterpret_cast<const std::uint8_t*>(fine + 2 * j * row);
      auto* to = reinterpret_cast<std::uint8_t*>(coarse + j * row);
      for (std::size_t at = 0; at < row; at += Lanes(d)) StoreU(LoadU(d, from + at), d, to + at);
    }
  }
}

template <class Word>
void zigzag_all(std::span<Word> words, bool undo) {
  if (undo) {
    for (Word& word : words) word = word >> 1 ^ (Word{0} - (word & 1));
  } else {
    for (Word& word : words) word = zigzag_word(word);
  }
}

void zigzag_any(std::byte* words, std::size_t count, std::size_t width, bool undo) {
  with_width(width, [&]<class Word>(Word /*zero*/) {
    zigzag_all(std::span(reinterpret_cast<Word*>(words), count), undo);
  });
}

template <class Word>
void to_lists(const Word* HWY_RESTRICT words, std::int32_t* HWY_RESTRICT low,
              std::int32_t* HWY_RESTRICT high, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number, and keeps its sign.
    low[i] = static_cast<std::int32_t>(static_cast<std::make_signed_t<Word>>(words[i]));
    if constexpr (sizeof(Word) == 8)
      high[i] = static_cast<std::int32_t>((words[i] + (1U << 31)) >> 32);
  }
}

template <class Word>
void from_lists(const std::int32_t* HWY_RESTRICT low, const std::int32_t* HWY_RESTRICT high,
                Word* HWY_RESTRICT words, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    words[i] = static_cast<Word>(low[i]);
    if constexpr (sizeof(Word) == 8) words[i] += static_cast<Word>(high[i]) << 32;
  }
}

void to_lists_any(const std::byte* words, std::int32_t* low, std::int32_t* high, std::size_t count,
                  std::size_t width) {
  with_width(width, [&]<class Word>(Word /*zero*/) {
    to_lists(reinterpret_cast<const Word*>(words), low, high, count);
  });
}

void from_lists_any(const std::int32_t* low, const std::int32_t* high, std::byte* words,
                    std::size_t count, std::size_t width) {
  with_width(width, [&]<class Word>(Word /*zero*/) {
    from_lists(low, high, reinterpret_cast<Word*>(words), count);
  });
}

}  // namespace wavepatch::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail {

HWY_EXPORT(transpose_any);
HWY_EXPORT(keep_even_any);
HWY_EXPORT(zigzag_any);
HWY_EXPORT(to_lists_any);
HWY_EXPORT(from_lists_any);

void zigzag_words(std::byte* words, std::size_t count, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(zigzag_any)(words, count, width, false);
}

void unzigzag_words(std::byte* words, std::size_t count, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(zigzag_any)(words, count, width, true);
}

void split_planes(const std::byte* words, std::byte* planes, std::int64_t count,
                  std::size_t width) {
  HWY_DYNAMIC_DISPATCH(transpose_any)(words, planes, count, count, width, true);
}

void join_planes(const std::byte* planes, std::int64_t plane_bytes, std::byte* words,
                 std::int64_t count, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(transpose_any)(planes, words, count, plane_bytes, width, false);
}

void keep_even(const Pass& pass, const std::byte* fine, std::byte* coarse, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(keep_even_any)(pass, fine, coarse, width);
}

void words_to_lists(const std::byte* words, std::int32_t* low, std::int32_t* high,
                    std::size_t count, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(to_lists_any)(words, low, high, count, width);
}

void lists_to_words(const std::int32_t* low, const std::int32_t* high, std::byte* words,
                    std::size_t count, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(from_lists_any)(low, high, words, count, width);
}

}  // namespace wavepatch::detail
#endif
