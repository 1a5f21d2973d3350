#include <bit>
#include <cstring>

#include "core/codec/entropy/rans.hpp"
#include "wavepatch/support/bytes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/entropy/rans_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::entropy::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// By the mean logarithm, which a few huge values hardly raise. A float's bits are a rough one.
HWY_INLINE int class_by_logarithm(const std::int32_t* values) {
  std::int32_t sum = 0;
  for (int i = 0; i < kBlock; ++i) {
    const auto magnitude = static_cast<std::int32_t>(zigzag(values[i]) >> 1 | 1);
    sum += (std::bit_cast<std::int32_t>(static_cast<float>(magnitude)) >> 15) - (127 << 8);
  }
  // A geometric distribution needs 8.9 more than that; the rest leaves room for longer tails.
  return std::min((sum / kBlock + 2400) >> 8, kLastClass);
}

void classify(const std::int32_t* values, std::span<std::uint8_t> classes) {
  constexpr std::uint32_t kMostSummed = 1 << 25;
  for (std::uint8_t& block_class : classes) {
    std::uint32_t sum = 0;
    for (int i = 0; i < kBlock; ++i) sum += std::min(zigzag(values[i]), kMostSummed);
    int chosen = sum < kMostSummed ? static_cast<int>(std::bit_width(sum)) : kLastClass;
    if (chosen > 12) chosen = std::min(chosen, class_by_logarithm(values));
    block_class = static_cast<std::uint8_t>(chosen);
    values += kBlock;
  }
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

void encode(const std::int32_t* values, Classes classes, Coders& coders) {
  encode_blocks_scalar(values, classes, coders);
}
void decode(std::int32_t* values, Classes classes, Coders& coders) {
  decode_blocks_scalar(values, classes, coders);
}

#else

using D = hn::CappedTag<std::int32_t, 16>;
using V = hn::Vec<D>;
using M = hn::Mask<D>;
constexpr D d;
constexpr hn::Rebind<std::uint16_t, D> d_word;
constexpr hn::RebindToUnsigned<D> d_unsigned;
constexpr int kWidth = hn::MaxLanes(d);

HWY_INLINE unsigned mask_bits(M mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<std::conditional_t<(kWidth > 8), std::uint16_t, std::uint8_t> >(bits);
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

HWY_INLINE void store_words(V words, M mask, std::uint16_t* to) {
  hn::StoreU(hn::DemoteTo(d_word, hn::Compress(words, mask)), d_word, to);
}

// Highway has Expand only from 1.0.5.
HWY_INLINE V load_words(M mask, const std::uint16_t* from) {
  return V{_mm512_maskz_expand_epi32(mask.raw, hn::PromoteTo(d, hn::LoadU(d_word, from)).raw)};
}

#else

/// By mask: the byte shuffle that packs the chosen words together, or spreads them out again.
template <bool kPack>
alignas(16) constexpr auto kShuffles = [] {
  std::array<std::array<std::uint16_t, 8>, 256> shuffles{};
  for (int mask = 0; mask < 256; ++mask) {
    for (int lane = 0, packed = 0; lane < 8; ++lane) {
      if ((mask >> lane & 1) == 0) continue;
      shuffles[mask][kPack ? packed : lane] = 0x0100 + 0x0202 * (kPack ? lane : packed);
      ++packed;
    }
  }
  return shuffles;
}();

HWY_INLINE void store_words(V words, M mask, std::uint16_t* to) {
  const auto shuffle = hn::Load(d_word, kShuffles<true>[mask_bits(mask)].data());
  hn::StoreU(hn::TableLookupBytes(hn::DemoteTo(d_word, words), shuffle), d_word, to);
}

HWY_INLINE V load_words(M mask, const std::uint16_t* from) {
  const auto shuffle = hn::Load(d_word, kShuffles<false>[mask_bits(mask)].data());
  return hn::PromoteTo(d, hn::TableLookupBytes(hn::LoadU(d_word, from), shuffle));
}

#endif

/// A gather merges into its destination register. Compilers that see a full mask reuse any
/// register for it, and so chain the gathers of independent coders; hence the opaque mask.
HWY_INLINE V look_up(const std::int32_t* table, V indices) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3 && defined(__GNUC__)
  __mmask16 all = 0xffff;
  asm("" : "+k"(all));
  return V{_mm512_mask_i32gather_epi32(hn::Zero(d).raw, all, indices.raw, table, 4)};
#elif HWY_TARGET == HWY_AVX2 && defined(__GNUC__)
  __m256i all = hn::Set(d, -1).raw;
  asm("" : "+x"(all));
  return V{_mm256_mask_i32gather_epi32(hn::Zero(d).raw, table, indices.raw, all, 4)};
#else
  return hn::GatherIndex(d, table, indices);
#endif
}

HWY_INLINE V low_bits(V value, int bits) {
  return value & hn::Set(d, (1 << bits) - 1);
}

HWY_INLINE void push_if(M full, V& state, std::uint16_t*& top) {
  store_words(low_bits(state, 16), full, top);
  top += hn::CountTrue(d, full);
  state = hn::IfThenElse(full, hn::ShiftRight<16>(state), state);
}

HWY_INLINE void refill(V& state, std::uint16_t*& top) {
  const M low = state < hn::Set(d, kLowest);
  top -= hn::CountTrue(d, low);
  state = hn::IfThenElse(low, hn::ShiftLeft<16>(state) | load_words(low, top), state);
}

HWY_INLINE void encode_symbols(V symbols, const Table& table, V& state, std::uint16_t*& top) {
  const V one = hn::Set(d, 1);
  const V entry = look_up(table.encode.data(), symbols);
  const V frequency = low_bits(entry, 16);
  push_if(state > hn::ShiftLeft<31 - kPrecision>(frequency) - one, state, top);
  // The quotient is below 2^20, so float division is within 1/4 of it. Half less is exact or one
  // too small.
  const hn::RebindToFloat<D> d_float;
  const V estimate =
      hn::ConvertTo(d, hn::ConvertTo(d_float, state) / hn::ConvertTo(d_float, frequency) -
                           hn::Set(d_float, 0.5F));
  const V rest = state - estimate * frequency;
  const V carry = hn::IfThenZeroElse(rest < frequency, hn::Set(d, 1 << kPrecision) - frequency);
  state = hn::ShiftLeft<kPrecision>(estimate) + rest + carry + hn::ShiftRight<16>(entry);
}

HWY_INLINE void push_bits(V value, int bits, V& state, std::uint16_t*& top) {
  push_if(state > hn::Set(d, (1 << (31 - bits)) - 1), state, top);
  state = hn::ShiftLeftSame(state, bits) | low_bits(value, bits);
}

HWY_INLINE V pop_bits(int bits, V& state, std::uint16_t*& top) {
  const V value = low_bits(state, bits);
  state = hn::ShiftRightSame(state, bits);
  refill(state, top);
  return value;
}

/// Zigzagged values use all 32 bits.
HWY_INLINE V shift_down(V value, int bits) {
  return hn::BitCast(d, hn::ShiftRightSame(hn::BitCast(d_unsigned, value), bits));
}

template <std::size_t Vectors>
HWY_INLINE void encode_raw(const std::array<V, 2 * Vectors>& group, int shift,
                           std::array<V, Vectors>& states, std::uint16_t*& top) {
  if (2 * shift <= kMostRawBitsAtOnce) {
#pragma GCC unroll 16
    for (std::size_t v = 0; v < Vectors; ++v) {
      push_bits(hn::ShiftLeftSame(group[Vectors + v], shift) | low_bits(group[v], shift), 2 * shift,
                states[v], top);
    }
    return;
  }
  for (int from = kMostRawBitsAtOnce; from >= 0; from -= kMostRawBitsAtOnce) {
    const int bits = std::min(shift - from, kMostRawBitsAtOnce);
    if (bits <= 0) continue;
#pragma GCC unroll 16
    for (std::size_t v = 0; v < 2 * Vectors; ++v) {
      push_bits(shift_down(group[v], from), bits, states[v % Vectors], top);
    }
  }
}

template <std::size_t Vectors>
HWY_INLINE void decode_raw(std::array<V, 2 * Vectors>& group, int shift,
                           std::array<V, Vectors>& states, std::uint16_t*& top) {
#pragma GCC unroll 16
  for (V& value : group) value = hn::ShiftLeftSame(value, shift);
  if (2 * shift <= kMostRawBitsAtOnce) {
#pragma GCC unroll 16
    for (int v = Vectors - 1; v >= 0; --v) {
      const V both = pop_bits(2 * shift, states[v], top);
      group[v] = group[v] | low_bits(both, shift);
      group[Vectors + v] = group[Vectors + v] | hn::ShiftRightSame(both, shift);
    }
    return;
  }
  for (int from = 0; from < shift; from += kMostRawBitsAtOnce) {
    const int bits = std::min(shift - from, kMostRawBitsAtOnce);
#pragma GCC unroll 16
    for (int v = 2 * Vectors - 1; v >= 0; --v) {
      group[v] = group[v] | hn::ShiftLeftSame(pop_bits(bits, states[v % Vectors], top), from);
    }
  }
}

template <int Vectors>
void encode_with(const std::int32_t* values, Classes classes, Coders& coders) {
  constexpr int kGroup = 2 * Vectors * kWidth;
  std::array<V, Vectors> states;
  for (V& state : states) state = hn::Set(d, kLowest);
  std::uint16_t* top = coders.top;
  Escapes* escapes = coders.escapes;
  const Tables tables;
  for (std::size_t block = classes.size(); block-- > 0;) {
    if (classes[block] == 0) continue;
    const Table& table = tables[classes[block]];
    const V escape = hn::Set(d, table.escape);
    const int shift = shift_of(classes[block]);
    std::uint64_t escaped = 0;
    for (int offset = kBlock - kGroup; offset >= 0; offset -= kGroup) {
      std::array<V, 2 * Vectors> group;
#pragma GCC unroll 16
      for (int v = 0; v < 2 * Vectors; ++v) {
        const V value = hn::LoadU(d, values + block * kBlock + offset + v * kWidth);
        group[v] = hn::ShiftLeft<1>(value) ^ hn::ShiftRight<31>(value);
      }
      if (shift > 0) {
        encode_raw(group, shift, states, top);
#pragma GCC unroll 16
        for (V& value : group) value = shift_down(value, shift);
      }
#pragma GCC unroll 16
      for (int v = 0; v < Vectors; ++v) {
#pragma GCC unroll 2
        for (int half = 2 * v; half < 2 * v + 2; ++half) {
          group[half] = hn::BitCast(
              d, hn::Min(hn::BitCast(d_unsigned, group[half]), hn::BitCast(d_unsigned, escape)));
          escaped |= std::uint64_t{mask_bits(group[half] == escape)} << (offset + half * kWidth);
        }
        const V pairs =
            hn::ShiftLeft<kSymbolBits>(hn::ConcatEven(d, group[2 * v + 1], group[2 * v])) |
            hn::ConcatOdd(d, group[2 * v + 1], group[2 * v]);
        encode_symbols(pairs, table, states[v], top);
      }
    }
    note_escapes(escapes, escaped, block);
  }
  for (int v = 0; v < Vectors; ++v) hn::Store(states[v], d, &coders.states[v * kWidth]);
  coders.top = top;
  coders.escapes = escapes;
}

template <int Vectors>
void decode_with(std::int32_t* values, Classes classes, Coders& coders) {
  constexpr int kGroup = 2 * Vectors * kWidth;
  constexpr hn::Repartition<std::uint16_t, D> d_pairs;
  std::array<V, Vectors> states;
  for (int v = 0; v < Vectors; ++v) states[v] = hn::Load(d, &coders.states[v * kWidth]);
  std::uint16_t* top = coders.top;
  Escapes* escapes = coders.escapes;
  const Tables tables;
  for (std::size_t block = 0; block < classes.size(); ++block, values += kBlock) {
    if (classes[block] == 0) {
#pragma GCC unroll 16
      for (int i = 0; i < kBlock; i += kWidth) hn::StoreU(hn::Zero(d), d, values + i);
      continue;
    }
    const Table& table = tables[classes[block]];
    const V escape = hn::Set(d, table.escape);
    const int shift = shift_of(classes[block]);
    std::uint64_t escaped = 0;
    for (int offset = 0; offset < kBlock; offset += kGroup) {
      std::array<V, 2 * Vectors> group;
#pragma GCC unroll 16
      for (int v = Vectors - 1; v >= 0; --v) {
        const V entry = look_up(table.decode.data(), low_bits(states[v], kPrecision));
        states[v] = low_bits(hn::ShiftRight<kSymbolBits>(entry), kPrecision) *
                        hn::ShiftRight<kPrecision>(states[v]) +
                    shift_down(entry, 21);
        refill(states[v], top);
        const auto pairs = hn::BitCast(d_pairs, entry & hn::Set(d, 0x1f001f));
        group[2 * v] = hn::PromoteTo(d, hn::LowerHalf(d_word, pairs));
        group[2 * v + 1] = hn::PromoteTo(d, hn::UpperHalf(d_word, pairs));
      }
#pragma GCC unroll 16
      for (int v = 0; v < 2 * Vectors; ++v) {
        escaped |= std::uint64_t{mask_bits(group[v] == escape)} << (offset + v * kWidth);
      }
      if (shift > 0) decode_raw(group, shift, states, top);
#pragma GCC unroll 16
      for (int v = 0; v < 2 * Vectors; ++v) {
        const V value = shift_down(group[v], 1) ^ hn::Neg(low_bits(group[v], 1));
        hn::StoreU(value, d, values + offset + v * kWidth);
      }
    }
    note_escapes(escapes, escaped, block);
    expect(top >= coders.bottom, "coded residuals end too early");
  }
  for (int v = 0; v < Vectors; ++v) hn::Store(states[v], d, &coders.states[v * kWidth]);
  coders.top = top;
  coders.escapes = escapes;
}

void encode(const std::int32_t* values, Classes classes, Coders& coders) {
  if (coders.lanes == 32) return encode_with<32 / kWidth>(values, classes, coders);
  if (coders.lanes == 16) return encode_with<16 / kWidth>(values, classes, coders);
  encode_blocks_scalar(values, classes, coders);
}

void decode(std::int32_t* values, Classes classes, Coders& coders) {
  if (coders.lanes == 32) return decode_with<32 / kWidth>(values, classes, coders);
  if (coders.lanes == 16) return decode_with<16 / kWidth>(values, classes, coders);
  decode_blocks_scalar(values, classes, coders);
}

#endif

}  // namespace wavepatch::detail::entropy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail::entropy {

HWY_EXPORT(classify);
HWY_EXPORT(encode);
HWY_EXPORT(decode);

void classify_blocks(const std::int32_t* values, std::span<std::uint8_t> classes) {
  HWY_DYNAMIC_DISPATCH(classify)(values, classes);
}

void encode_blocks(const std::int32_t* values, Classes classes, Coders& coders) {
  HWY_DYNAMIC_DISPATCH(encode)(values, classes, coders);
}

void decode_blocks(std::int32_t* values, Classes classes, Coders& coders) {
  HWY_DYNAMIC_DISPATCH(decode)(values, classes, coders);
}

}  // namespace wavepatch::detail::entropy
#endif
