#include <cstring>

#include "core/codec/entropy/rans.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail::entropy {
namespace {

// Both are free of branches, which would be mispredicted on every few symbols.
inline void push_if(bool full, std::uint32_t& state, std::uint16_t*& top) {
  *top = static_cast<std::uint16_t>(state);
  top += static_cast<int>(full);
  state >>= 16 * static_cast<int>(full);
}

inline void refill(std::uint32_t& state, std::uint16_t*& top) {
  const auto low = static_cast<std::uint32_t>(state < kLowest);
  state = state << (16 * low) | (top[-1] & (0U - low));
  top -= low;
}

template <int Lanes>
using States = std::array<std::uint32_t, Lanes>;
template <int Lanes>
using Group = std::array<std::uint32_t, 2 * Lanes>;

inline std::uint32_t low_bits(std::uint32_t value, int bits) {
  return value & ((1U << bits) - 1);
}

inline void push_bits(std::uint32_t value, int bits, std::uint32_t& state, std::uint16_t*& top) {
  push_if(state >= 1U << (31 - bits), state, top);
  state = state << bits | low_bits(value, bits);
}

inline std::uint32_t pop_bits(int bits, std::uint32_t& state, std::uint16_t*& top) {
  const std::uint32_t value = low_bits(state, bits);
  state >>= bits;
  refill(state, top);
  return value;
}

template <int Lanes>
void encode_raw(const Group<Lanes>& group, int shift, States<Lanes>& states, std::uint16_t*& top) {
  if (2 * shift <= kMostRawBitsAtOnce) {
    for (int i = 0; i < Lanes; ++i) {
      push_bits(group[Lanes + i] << shift | low_bits(group[i], shift), 2 * shift, states[i], top);
    }
    return;
  }
  for (int from = kMostRawBitsAtOnce; from >= 0; from -= kMostRawBitsAtOnce) {
    const int bits = std::min(shift - from, kMostRawBitsAtOnce);
    if (bits <= 0) continue;
    for (int i = 0; i < 2 * Lanes; ++i) push_bits(group[i] >> from, bits, states[i % Lanes], top);
  }
}

template <int Lanes>
void decode_raw(Group<Lanes>& group, int shift, States<Lanes>& states, std::uint16_t*& top) {
  for (std::uint32_t& value : group) value <<= shift;
  if (2 * shift <= kMostRawBitsAtOnce) {
    for (int i = Lanes - 1; i >= 0; --i) {
      const std::uint32_t both = pop_bits(2 * shift, states[i], top);
      group[i] |= low_bits(both, shift);
      group[Lanes + i] |= both >> shift;
    }
    return;
  }
  for (int from = 0; from < shift; from += kMostRawBitsAtOnce) {
    const int bits = std::min(shift - from, kMostRawBitsAtOnce);
    for (int i = 2 * Lanes; i-- > 0;) group[i] |= pop_bits(bits, states[i % Lanes], top) << from;
  }
}

template <int Lanes>
void encode(const std::int32_t* values, Classes classes, Coders& coders) {
  States<Lanes> states;
  states.fill(kLowest);
  std::uint16_t* top = coders.top;
  const Tables tables;
  for (std::size_t block = classes.size(); block-- > 0;) {
    if (classes[block] == 0) continue;
    const Table& table = tables[classes[block]];
    const auto escape = static_cast<std::uint32_t>(table.escape);
    const int shift = shift_of(classes[block]);
    std::uint64_t escaped = 0;
    for (int offset = kBlock - 2 * Lanes; offset >= 0; offset -= 2 * Lanes) {
      Group<Lanes> group;
      for (int i = 0; i < 2 * Lanes; ++i) group[i] = zigzag(values[block * kBlock + offset + i]);
      if (shift > 0) encode_raw<Lanes>(group, shift, states, top);
      for (int i = 0; i < 2 * Lanes; ++i) {
        group[i] = std::min(group[i] >> shift, escape);
        escaped |= static_cast<std::uint64_t>(group[i] == escape) << (offset + i);
      }
      for (int i = 0; i < Lanes; ++i) {
        const std::uint32_t entry = table.encode[group[2 * i] << kSymbolBits | group[2 * i + 1]];
        const std::uint32_t frequency = low_bits(entry, 16);
        std::uint32_t& state = states[i];
        push_if(state >= frequency << (31 - kPrecision), state, top);
        state = (state / frequency << kPrecision) + state % frequency + (entry >> 16);
      }
    }
    note_escapes(coders.escapes, escaped, block);
  }
  std::copy(states.begin(), states.end(), coders.states.begin());
  coders.top = top;
}

template <int Lanes>
void decode(std::int32_t* values, Classes classes, Coders& coders) {
  States<Lanes> states;
  std::copy_n(coders.states.begin(), Lanes, states.begin());
  std::uint16_t* top = coders.top;
  const Tables tables;
  for (std::size_t block = 0; block < classes.size(); ++block, values += kBlock) {
    if (classes[block] == 0) {
      std::memset(values, 0, kBlock * sizeof *values);
      continue;
    }
    const Table& table = tables[classes[block]];
    const auto escape = static_cast<std::uint32_t>(table.escape);
    const int shift = shift_of(classes[block]);
    for (int offset = 0; offset < kBlock; offset += 2 * Lanes) {
      Group<Lanes> group;
      for (int i = Lanes - 1; i >= 0; --i) {
        std::uint32_t& state = states[i];
        const std::uint32_t entry = table.decode[low_bits(state, kPrecision)];
        group[2 * i] = low_bits(entry, kSymbolBits);
        group[2 * i + 1] = low_bits(entry >> 16, kSymbolBits);
        state = low_bits(entry >> kSymbolBits, kPrecision) * (state >> kPrecision) + (entry >> 21);
        refill(state, top);
      }
      if (shift > 0) decode_raw<Lanes>(group, shift, states, top);
      std::copy(group.begin(), group.end(), values + offset);
    }
    // Apart from the coders, since these loops are vectorised and escapes are rare.
    std::uint32_t any = 0;
    for (int i = 0; i < kBlock; ++i) {
      any |= static_cast<std::uint32_t>(static_cast<std::uint32_t>(values[i]) >> shift == escape);
      values[i] = unzigzag(values[i]);
    }
    std::uint64_t escaped = 0;
    for (int i = 0; any != 0 && i < kBlock; ++i) {
      escaped |= static_cast<std::uint64_t>(zigzag(values[i]) >> shift == escape) << i;
    }
    note_escapes(coders.escapes, escaped, block);
    expect(top >= coders.bottom, "coded residuals end too early");
  }
  std::copy(states.begin(), states.end(), coders.states.begin());
  coders.top = top;
}

template <class Work>
void with_lanes(int lanes, const Work& work) {
  if (lanes == 1) return work(std::integral_constant<int, 1>());
  if (lanes == 4) return work(std::integral_constant<int, 4>());
  if (lanes == 16) return work(std::integral_constant<int, 16>());
  work(std::integral_constant<int, 32>());
}

}  // namespace

void encode_blocks_scalar(const std::int32_t* values, Classes classes, Coders& coders) {
  with_lanes(coders.lanes, [&](auto lanes) { encode<lanes()>(values, classes, coders); });
}

void decode_blocks_scalar(std::int32_t* values, Classes classes, Coders& coders) {
  with_lanes(coders.lanes, [&](auto lanes) { decode<lanes()>(values, classes, coders); });
}

}  // namespace wavepatch::detail::entropy
