#pragma once

#include "wavepatch/support/names.hpp"
#include "wavepatch/write_options.hpp"

namespace wavepatch::detail {

template <>
struct Names<Mode> {
  static constexpr std::array all{"create", "append", "overwrite"};
};
template <>
struct Names<Repeat> {
  static constexpr std::array all{"refuse", "replace", "rewind"};
};
template <>
struct Names<Distribution> {
  static constexpr std::array all{"balanced", "published", "greedy"};
};
template <>
struct Names<Aggregation> {
  static constexpr std::array all{"bytes", "patches"};
};

}  // namespace wavepatch::detail
