#include <cstring>

#include "core/codec/entropy/rans.hpp"
#include "core/util/bytes.hpp"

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
using Group = std::array<std::uint32_t, Lanes>;

template <int Lanes>
void encode_raw(const Group<Lanes>& values, int from, int bits, Group<Lanes>& states,
                std::uint16_t*& top) {
  if (bits <= 0) return;
  for (int lane = 0; lane < Lanes; ++lane) {
    push_if(states[lane] >= 1U << (31 - bits), states[lane], top);
    states[lane] = states[lane] << bits | (values[lane] >> from & ((1U << bits) - 1));
  }
}

template <int Lanes>
void decode_raw(Group<Lanes>& values, int from, int bits, Group<Lanes>& states,
                std::uint16_t*& top) {
  if (bits <= 0) return;
  for (int lane = Lanes - 1; lane >= 0; --lane) {
    values[lane] |= (states[lane] & ((1U << bits) - 1)) << from;
    states[lane] >>= bits;
    refill(states[lane], top);
  }
}

template <int Lanes>
void encode(const std::int32_t* values, Classes classes, Coders& coders) {
  Group<Lanes> states;
  states.fill(kLowest);
  std::uint16_t* top = coders.top;
  const Tables tables;
  for (std::size_t block = classes.size(); block-- > 0;) {
    if (classes[block] == 0) continue;
    const Table& table = tables[classes[block]];
    const auto escape = static_cast<std::uint32_t>(table.escape);
    const int shift = shift_of(classes[block]);
    for (int offset = kBlock - Lanes; offset >= 0; offset -= Lanes) {
      const std::size_t first = block * kBlock + offset;
      Group<Lanes> group;
      for (int lane = Lanes - 1; lane >= 0; --lane) {
        group[lane] = zigzag(values[first + lane]);
        if (group[lane] >> shift >= escape) coders.escapes.push_back(first + lane);
      }
      encode_raw<Lanes>(group, kMostRawBitsAtOnce, shift - kMostRawBitsAtOnce, states, top);
      encode_raw<Lanes>(group, 0, std::min(shift, kMostRawBitsAtOnce), states, top);
      for (int lane = 0; lane < Lanes; ++lane) {
        const std::uint32_t entry = table.encode[std::min(group[lane] >> shift, escape)];
        const std::uint32_t frequency = entry & 0xffff;
        std::uint32_t& state = states[lane];
        push_if(state >= frequency << (31 - kPrecision), state, top);
        state = (state / frequency << kPrecision) + state % frequency + (entry >> 16);
      }
    }
  }
  std::copy(states.begin(), states.end(), coders.states.begin());
  coders.top = top;
}

template <int Lanes>
void decode(std::int32_t* values, Classes classes, Coders& coders) {
  Group<Lanes> states;
  std::copy_n(coders.states.begin(), Lanes, states.begin());
  std::uint16_t* top = coders.top;
  const Tables tables;
  for (std::size_t block = 0; block < classes.size(); ++block) {
    if (classes[block] == 0) {
      std::memset(values + block * kBlock, 0, kBlock * sizeof *values);
      continue;
    }
    const Table& table = tables[classes[block]];
    const auto escape = static_cast<std::uint32_t>(table.escape);
    const int shift = shift_of(classes[block]);
    for (std::size_t first = block * kBlock; first < (block + 1) * kBlock; first += Lanes) {
      Group<Lanes> group;
      for (int lane = Lanes - 1; lane >= 0; --lane) {
        std::uint32_t& state = states[lane];
        const std::uint32_t entry = table.decode[state & ((1 << kPrecision) - 1)];
        group[lane] = (entry & 0xff) << shift;
        state = (entry >> 8 & 0xfff) * (state >> kPrecision) + (entry >> 20);
        refill(state, top);
      }
      decode_raw<Lanes>(group, 0, std::min(shift, kMostRawBitsAtOnce), states, top);
      decode_raw<Lanes>(group, kMostRawBitsAtOnce, shift - kMostRawBitsAtOnce, states, top);
      for (int lane = 0; lane < Lanes; ++lane) {
        if (group[lane] >> shift == escape) coders.escapes.push_back(first + lane);
        values[first + lane] = unzigzag(group[lane]);
      }
    }
    expect(top >= coders.bottom, "coded residuals end too early");
  }
  std::copy(states.begin(), states.end(), coders.states.begin());
  coders.top = top;
}

template <class Work>
void with_lanes(int lanes, const Work& work) {
  if (lanes == 1) return work(std::integral_constant<int, 1>());
  if (lanes == 4) return work(std::integral_constant<int, 4>());
  if (lanes == 32) return work(std::integral_constant<int, 32>());
  work(std::integral_constant<int, 64>());
}

}  // namespace

void encode_blocks_scalar(const std::int32_t* values, Classes classes, Coders& coders) {
  with_lanes(coders.lanes, [&](auto lanes) { encode<lanes()>(values, classes, coders); });
}

void decode_blocks_scalar(std::int32_t* values, Classes classes, Coders& coders) {
  with_lanes(coders.lanes, [&](auto lanes) { decode<lanes()>(values, classes, coders); });
}

}  // namespace wavepatch::detail::entropy
