#pragma once

#include <optional>

#include "core/codec/bound.hpp"

namespace wavepatch::detail::bands {

/// Stands for a sample that is stored as an exception, and so may decode to any point.
template <class Word>
constexpr Word kNoPoint = std::numeric_limits<Word>::min();

template <class Work>
decltype(auto) with_word(const Lattice& lattice, const Work& work) {
  return lattice.is_wide ? work(std::int32_t{}) : work(std::int16_t{});
}

inline std::size_t word_bytes(const Lattice& lattice) {
  return lattice.is_wide ? 4 : 2;
}

/// Coarse samples are few and predict many, so a smaller bin there saves more than it costs.
inline std::int32_t bin_at(const Lattice& lattice, int level) {
  constexpr std::array<std::int32_t, 4> kSixteenths{16, 13, 10, 8};
  return (lattice.bin * kSixteenths[std::min(level, 3)] / 16) | 1;
}

/// A lattice through `origin` whose points are close enough that half a bin, with all rounding,
/// stays within the bound, and none of which is the fill value. There is none if the tolerance is
/// near the samples' precision, or too many of them span the range. `roughness` is the bits that a
/// sample is expected to take.
template <class T>
std::optional<Lattice> choose_lattice(const Bound<T>& bound, T origin, double roughness);

void put_lattice(Bytes& out, const Lattice& lattice, Type type);
Lattice get_lattice(ByteReader& in, Type type);

}  // namespace wavepatch::detail::bands
