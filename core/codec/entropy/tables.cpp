#include "core/codec/entropy/tables.hpp"

#include <numeric>
#include <vector>

namespace wavepatch::detail::entropy {
namespace {

struct Distribution {
  int bytes;
  /// Of the symbols from 1, in 2048ths. Symbol 0 has the rest.
  std::vector<int> frequencies;
};

// Part of the format. Fitted to the residuals of turbulence, climate, combustion and CT fields.
std::vector<Distribution> distributions() {
  // clang-format off
  return {
      {1, {32}},
      {2, {29, 21, 1}},
      {3, {46, 46, 3, 3, 1, 1, 1}},
      {5, {93, 93, 6, 6, 2, 2, 1, 1, 1, 1, 1}},
      {8, {158, 158, 14, 14, 4, 4, 2, 2, 1, 1, 1, 1, 1, 1, 1}},
      {12, {227, 227, 34, 34, 11, 11, 5, 5, 3, 3, 2, 2, 1, 1, 1, 1, 1, 1, 5}},
      {17, {310, 310, 86, 86, 29, 29, 14, 14, 7, 7, 4, 4, 3, 3, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
            8}},
      {24, {290, 290, 150, 150, 79, 79, 43, 43, 25, 25, 14, 14, 10, 10, 7, 7, 4, 4, 3, 3, 2, 2, 2,
            2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 7}},
      {30, {222, 222, 143, 143, 103, 103, 74, 74, 52, 52, 38, 38, 28, 28, 21, 21, 16, 16, 12, 12, 8,
            8, 6, 6, 5, 5, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
            1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 10}},
      {30, {243, 188, 158, 136, 119, 100, 82, 68, 56, 47, 40, 32, 27, 22, 19, 16, 14, 12, 10, 9, 8,
            6, 6, 5, 4, 4, 3, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
            1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 9}},
  };
  // clang-format on
}

std::vector<Table> make_tables() {
  std::vector<Table> tables;
  for (Distribution& distribution : distributions()) {
    std::vector<int>& frequencies = distribution.frequencies;
    const int others = std::accumulate(frequencies.begin(), frequencies.end(), 0);
    frequencies.insert(frequencies.begin(), (1 << kPrecision) - others);
    const auto symbols = static_cast<int>(frequencies.size());

    Table& table = tables.emplace_back();
    table.bytes = distribution.bytes;
    // No value in a block of class c reaches 2^c, so the first tables need no escape.
    table.escape = symbols == 1 << tables.size() ? symbols : symbols - 1;
    for (int symbol = 0, start = 0; symbol < symbols; start += frequencies[symbol++]) {
      table.encode[symbol] = frequencies[symbol] | start << 16;
      for (int offset = 0; offset < frequencies[symbol]; ++offset) {
        table.decode[start + offset] = symbol | frequencies[symbol] << 8 | offset << 20;
      }
    }
  }
  return tables;
}

}  // namespace

Tables::Tables() {
  static const std::vector<Table> tables = make_tables();
  first_ = tables.data();
}

}  // namespace wavepatch::detail::entropy
