#include <bit>
#include <cstring>

#include "core/codec/entropy/rans.hpp"
#include "core/util/bytes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/entropy/rans_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::entropy::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void classify(const std::int32_t* values, std::span<std::uint8_t> classes) {
  for (std::uint8_t& block_class : classes) {
    std::uint32_t sum = 0;
    for (int i = 0; i < kBlock; ++i) sum += zigzag(values[i]);
    block_class = static_cast<std::uint8_t>(std::bit_width(sum));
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

HWY_NOINLINE void note_escapes(std::uint64_t lanes, std::size_t first, bool rising,
                               std::vector<std::uint32_t>& escapes) {
  while (lanes != 0) {
    const int lane = rising ? std::countr_zero(lanes) : 63 - std::countl_zero(lanes);
    escapes.push_back(first + lane);
    lanes ^= std::uint64_t{1} << lane;
  }
}

template <int Vectors>
void encode_with(const std::int32_t* values, Classes classes, Coders& coders) {
  constexpr int kLanes = Vectors * kWidth;
  std::array<V, Vectors> states;
  for (V& state : states) state = hn::Set(d, kLowest);
  std::uint16_t* top = coders.top;
  const Tables tables;
  for (std::size_t block = classes.size(); block-- > 0;) {
    if (classes[block] == 0) continue;
    const Table& table = tables[classes[block]];
    const V escape = hn::Set(d, table.escape);
    const int shift = shift_of(classes[block]);
    std::uint64_t escaped = 0;
    for (int offset = kBlock - kLanes; offset >= 0; offset -= kLanes) {
      std::array<V, Vectors> group;
#pragma GCC unroll 16
      for (int v = 0; v < Vectors; ++v) {
        const V value = hn::LoadU(d, values + block * kBlock + offset + v * kWidth);
        group[v] = hn::ShiftLeft<1>(value) ^ hn::ShiftRight<31>(value);
      }
      for (int from = kMostRawBitsAtOnce; from >= 0; from -= kMostRawBitsAtOnce) {
        const int bits = std::min(shift - from, kMostRawBitsAtOnce);
        if (bits <= 0) continue;
#pragma GCC unroll 16
        for (int v = 0; v < Vectors; ++v) {
          push_if(states[v] > hn::Set(d, (1 << (31 - bits)) - 1), states[v], top);
          states[v] = hn::ShiftLeftSame(states[v], bits) |
                      low_bits(hn::ShiftRightSame(group[v], from), bits);
        }
      }
#pragma GCC unroll 16
      for (int v = 0; v < Vectors; ++v) {
        const V symbols = hn::Min(hn::ShiftRightSame(group[v], shift), escape);
        escaped |= std::uint64_t{mask_bits(symbols == escape)} << (offset + v * kWidth);
        encode_symbols(symbols, table, states[v], top);
      }
    }
    if (escaped != 0) note_escapes(escaped, block * kBlock, false, coders.escapes);
  }
  for (int v = 0; v < Vectors; ++v) hn::Store(states[v], d, &coders.states[v * kWidth]);
  coders.top = top;
}

template <int Vectors>
void decode_with(std::int32_t* values, Classes classes, Coders& coders) {
  constexpr int kLanes = Vectors * kWidth;
  std::array<V, Vectors> states;
  for (int v = 0; v < Vectors; ++v) states[v] = hn::Load(d, &coders.states[v * kWidth]);
  std::uint16_t* top = coders.top;
  const Tables tables;
  for (std::size_t block = 0; block < classes.size(); ++block, values += kBlock) {
    if (classes[block] == 0) {
      for (int i = 0; i < kBlock; i += kWidth) hn::StoreU(hn::Zero(d), d, values + i);
      continue;
    }
    const Table& table = tables[classes[block]];
    const V escape = hn::Set(d, table.escape);
    const int shift = shift_of(classes[block]);
    std::uint64_t escaped = 0;
    for (int offset = 0; offset < kBlock; offset += kLanes) {
      std::array<V, Vectors> group;
#pragma GCC unroll 16
      for (int v = Vectors - 1; v >= 0; --v) {
        const V entry = look_up(table.decode.data(), low_bits(states[v], kPrecision));
        const V symbols = low_bits(entry, 8);
        escaped |= std::uint64_t{mask_bits(symbols == escape)} << (offset + v * kWidth);
        group[v] = hn::ShiftLeftSame(symbols, shift);
        states[v] = low_bits(hn::ShiftRight<8>(entry), 12) * hn::ShiftRight<kPrecision>(states[v]) +
                    hn::ShiftRight<20>(entry);
        refill(states[v], top);
      }
      for (int from = 0; from < shift; from += kMostRawBitsAtOnce) {
        const int bits = std::min(shift - from, kMostRawBitsAtOnce);
#pragma GCC unroll 16
        for (int v = Vectors - 1; v >= 0; --v) {
          group[v] = group[v] | hn::ShiftLeftSame(low_bits(states[v], bits), from);
          states[v] = hn::ShiftRightSame(states[v], bits);
          refill(states[v], top);
        }
      }
#pragma GCC unroll 16
      for (int v = 0; v < Vectors; ++v) {
        const V value = hn::ShiftRight<1>(group[v]) ^ hn::Neg(low_bits(group[v], 1));
        hn::StoreU(value, d, values + offset + v * kWidth);
      }
    }
    if (escaped != 0) note_escapes(escaped, block * kBlock, true, coders.escapes);
    expect(top >= coders.bottom, "coded residuals end too early");
  }
  for (int v = 0; v < Vectors; ++v) hn::Store(states[v], d, &coders.states[v * kWidth]);
  coders.top = top;
}

void encode(const std::int32_t* values, Classes classes, Coders& coders) {
  if (coders.lanes == 64) return encode_with<64 / kWidth>(values, classes, coders);
  if (coders.lanes == 32) return encode_with<32 / kWidth>(values, classes, coders);
  encode_blocks_scalar(values, classes, coders);
}

void decode(std::int32_t* values, Classes classes, Coders& coders) {
  if (coders.lanes == 64) return decode_with<64 / kWidth>(values, classes, coders);
  if (coders.lanes == 32) return decode_with<32 / kWidth>(values, classes, coders);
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
