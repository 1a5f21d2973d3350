#pragma once

#include <array>
#include <string_view>

#include "wavepatch/support/text.hpp"

// Each enumeration's names, in the order of its values: the same in files, options and messages.
namespace wavepatch::detail {

template <class Enum>
struct Names;

template <>
struct Names<Type> {
  static constexpr std::array all{"int8",   "uint8", "int16",  "uint16",  "int32",
                                  "uint32", "int64", "uint64", "float32", "float64"};
};
template <>
struct Names<Centering> {
  static constexpr std::array all{"point", "cell"};
};
template <>
struct Names<Codec> {
  static constexpr std::array all{"interp", "zfp", "none"};
};
/// The codec of a field that a later version wrote. The rest of its step is readable.
constexpr auto kUnknownCodec = static_cast<Codec>(Names<Codec>::all.size());
template <>
struct Names<Order> {
  static constexpr std::array all{"hilbert", "morton", "row"};
};
template <>
struct Names<Layout> {
  static constexpr std::array all{"level", "patch"};
};

template <>
struct Names<Meaning> {
  static constexpr std::array all{"number", "complex", "character", "text"};
};

template <class Enum>
bool is_valid(Enum value) {
  return static_cast<std::size_t>(value) < Names<Enum>::all.size();
}

template <class Enum>
std::string_view name_of(Enum value) {
  return is_valid(value) ? Names<Enum>::all[static_cast<std::size_t>(value)] : "invalid";
}

/// Such as "level|patch".
template <class Enum>
std::string choices() {
  std::string text;
  for (const char* name : Names<Enum>::all) text += concat(text.empty() ? "" : "|", name);
  return text;
}

template <class Enum>
Enum parse_enum(std::string_view name, ErrorKind unknown = ErrorKind::invalid_argument) {
  for (std::size_t i = 0; i < Names<Enum>::all.size(); ++i) {
    if (name == Names<Enum>::all[i]) return static_cast<Enum>(i);
  }
  fail(unknown, quote(name), " is not one of ", choices<Enum>());
}

}  // namespace wavepatch::detail
