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

/// An option that command lines, configuration files and other languages set by name.
struct NamedOption {
  std::string name;
  /// The form of its value, such as "level|patch".
  std::string value;
  std::string help;
  /// Whether it is one of FieldOptions, or of WriteOptions.
  bool of_field = false;
  /// Throws an Error that names the option if the text is no value for it.
  std::function<void(std::string_view, WriteOptions&, FieldOptions&)> set;
};

const std::vector<NamedOption>& named_options();

void check_options(const WriteOptions& options);
void check_options(const FieldOptions& options);

// For other languages: named_options(), and those for callers who place boxes themselves. An
// underscore stands for a hyphen. Each throws if there is no such option.
bool is_field_option(std::string_view name);
/// Each also throws if the option belongs to the other, where it would have no effect.
void set_option(WriteOptions& options, std::string_view name, std::string_view value);
void set_option(FieldOptions& options, std::string_view name, std::string_view value);

/// "A,B" or "A,B,C"; "AxBxC" is taken too.
std::vector<std::int64_t> parse_sizes(std::string_view text);

}  // namespace wavepatch::detail
