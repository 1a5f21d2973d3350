#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <vector>
#include "wavepatch/error.hpp"
#include "wavepatch/types.hpp"

// Text for messages and metadata. Nothing here depends on the locale.
namespace wavepatch::detail {

void append(std::string& text, const Index3& size);
void append(std::string& text, const Box& box);

template <class T>
void append(std::string& text, const T& part) {
  if constexpr (std::is_enum_v<T>) {
    text += to_string(part);
  } else if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, char>) {
    std::array<char, 32> digits{};
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
  } else {
    text += part;
  }
}

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn]] void fail(ErrorKind kind, const Parts&... parts) {
  throw Error(kind, concat(parts...));
}

template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  fail(ErrorKind::invalid_argument, parts...);
}

/// Runs `work`, and puts `context()` before the message of any Error that it throws.
template <class Context, class Work>
auto in_context(const Context& context, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(error.kind(), context(), ": ", error.what());
  }
}

/// In quotes, with control characters and invalid UTF-8 escaped so that a terminal shows them.
std::string quote(std::string_view text);
/// Without white space at either end.
std::string_view trimmed(std::string_view text);
bool is_utf8(std::string_view text);
/// With U+FFFD in place of what is not UTF-8.
std::string as_utf8(std::string_view text);
std::string hex(std::uint64_t value);
std::optional<std::uint64_t> parse_hex(std::string_view digits);
/// Such as "1.23 MB".
std::string byte_size(double bytes);
std::string significant(double value, int digits);

/// The number that is the whole of `text`, if there is one.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  T value{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

/// "A,B" or "A,B,C"; "AxBxC" is taken too.
std::vector<std::int64_t> parse_sizes(std::string_view text);

/// The quoted names of `items`, for "there is no X, only ..." messages.
template <class Items>
std::string list_names(const Items& items) {
  constexpr int kMostShown = 20;
  std::string text;
  int shown = 0;
  for (const auto& item : items) {
    if (shown == kMostShown) return text + ", ...";
    text += (shown++ > 0 ? ", " : "") + quote(item.name);
  }
  return shown > 0 ? text : "none";
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

/// Such as "3 steps".
inline std::string counted(std::int64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace wavepatch::detail
