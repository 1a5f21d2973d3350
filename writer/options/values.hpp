#pragma once

#include <algorithm>

#include "wavepatch/options.hpp"
#include "wavepatch/support/sample.hpp"
#include "writer/options/checks.hpp"

// How an option of each type is read from text and written as text.
namespace wavepatch::detail {

template <class T>
void parse_into(T& value, std::string_view text) {
  if constexpr (std::is_enum_v<T>) {
    value = parse_enum<T>(text);
  } else if constexpr (std::is_same_v<T, bool>) {
    value = text == "on" || text == "true" || text == "1";
    if (!value && text != "off" && text != "false" && text != "0") {
      reject(quote(text), " is neither on nor off");
    }
  } else {
    const std::optional<T> number = parse_number<T>(text);
    if (!number) reject(quote(text), " is not a ", std::is_integral_v<T> ? "whole " : "", "number");
    value = *number;
  }
}

inline void parse_into(Index3& patch, std::string_view text) {
  const std::vector<std::int64_t> edges = parse_sizes(text);
  for (std::size_t axis = 0; axis < 3; ++axis)
    patch[axis] = edges[std::min(axis, edges.size() - 1)];
}

inline void parse_into(std::optional<Index3>& size, std::string_view text) {
  parse_into(size.emplace(), text);
}

inline void parse_into(std::optional<Number>& fill, std::string_view text) {
  if (const auto whole = parse_number<std::int64_t>(text)) {
    fill = *whole;
  } else if (const auto large = parse_number<std::uint64_t>(text)) {
    fill = *large;
  } else {
    parse_into(fill.emplace().emplace<double>(), text);
  }
}

template <class T>
std::string value_text(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(name_of(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "on" : "off";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return concat(value);
  } else if constexpr (std::is_same_v<T, Index3>) {
    return value == Index3{} ? "0" : concat(value[0], ',', value[1], ',', value[2]);
  } else if constexpr (std::is_same_v<T, Number>) {
    return to_text(value);
  } else {
    return value ? value_text(*value) : "";
  }
}

template <class T>
constexpr NamedOption::Form form_of() {
  using enum NamedOption::Form;
  if (std::is_enum_v<T>) return choice;
  if (std::is_same_v<T, bool>) return on_off;
  if (std::is_arithmetic_v<T>) return std::is_integral_v<T> ? whole_number : number;
  return std::is_same_v<T, std::optional<Number>> ? sample : sizes;
}

/// Completes `option` with what follows from the `member` that it sets.
template <class T, class Options>
NamedOption option_for(T Options::*member, NamedOption option) {
  option.form = form_of<T>();
  option.of_field = std::is_same_v<Options, FieldOptions>;
  if constexpr (std::is_enum_v<T>) {
    option.choices.assign(Names<T>::all.begin(), Names<T>::all.end());
    option.placeholder = choices<T>();
  }
  option.set = [member, name = option.name](std::string_view text, WriteOptions& write,
                                            FieldOptions& field) {
    auto& target = std::get<Options&>(std::tie(write, field));
    in_context([&] { return name; },
               [&] {
                 Options changed = target;
                 parse_into(changed.*member, text);
                 check_options(changed);
                 target = std::move(changed);
               });
  };
  option.get = [member](const WriteOptions& write, const FieldOptions& field) {
    return value_text(std::get<const Options&>(std::tie(write, field)).*member);
  };
  return option;
}

}  // namespace wavepatch::detail
