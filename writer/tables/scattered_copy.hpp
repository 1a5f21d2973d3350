#pragma once

#include <cstring>
#include <span>

#include "writer/step/table_work.hpp"

namespace wavepatch::detail {

/// Copies `bytes` of each of the first `count` rows in `chosen` to `out`, `stride` apart. It
/// waits for memory and little else, so it fetches ahead, as far as the end of `chosen`.
template <class Index>
void copy_scattered(Strided from, std::size_t bytes, std::span<const Index> chosen,
                    std::size_t count, std::byte* out, std::size_t stride) {
  // Evenly spaced and not too many: processors drop prefetches that come in bursts.
  constexpr std::size_t kAhead = 8;
  // Moves of a fixed size, of which the last may overlap, are faster than the C library.
  const auto in_moves_of = [=]<class Move>(Move /*size*/) {
    const std::size_t last = bytes - sizeof(Move);
    for (std::size_t i = 0; i < count; ++i) {
      const std::byte* later = from.at(chosen[std::min(i + kAhead, chosen.size() - 1)]);
      __builtin_prefetch(later);
      __builtin_prefetch(later + bytes / 2);
      __builtin_prefetch(later + bytes - 1);
      const std::byte* source = from.at(chosen[i]);
      std::byte* target = out + i * stride;
      for (std::size_t at = 0; at < last; at += sizeof(Move)) {
        std::memcpy(target + at, source + at, sizeof(Move));
      }
      std::memcpy(target + last, source + last, sizeof(Move));
    }
  };
  if (bytes >= 32) return in_moves_of(std::array<std::byte, 32>());
  if (bytes >= 8) return in_moves_of(std::uint64_t());
  if (bytes >= 4) return in_moves_of(std::uint32_t());
  in_moves_of(std::byte());
}

}  // namespace wavepatch::detail
