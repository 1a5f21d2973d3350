#pragma once

#include "core/util/names.hpp"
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

void check_options(const WriteOptions& options);
void check_options(const FieldOptions& options);

/// "A,B" or "A,B,C"; "AxBxC" is taken too.
std::vector<std::int64_t> parse_sizes(std::string_view text);

}  // namespace wavepatch::detail
