#include "wavepatch/support/text.hpp"

#include <utf8.h>
#include <cmath>

namespace wavepatch::detail {
namespace {

/// The length of the UTF-8 character that starts `text`, or 0 if it is not valid.
std::size_t character_length(std::string_view text) {
  const std::string_view start = text.substr(0, 4);
  const char* const valid_end = utf8::find_invalid(start.data(), start.data() + start.size());
  const char* next = start.data();
  if (next != valid_end) utf8::unchecked::next(next);
  return next - start.data();
}

}  // namespace

void append(std::string& text, const Index3& size) {
  text += concat(size[0], " x ", size[1], " x ", size[2]);
}

void append(std::string& text, const Box& box) {
  for (int axis = 0; axis < 3; ++axis) {
    text += concat(axis > 0 ? "," : "", box.lo[axis], ':', box.hi[axis]);
  }
}

std::string quote(std::string_view text) {
  std::string quoted = "'";
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t length = character_length(text);
    if (length == 0 || lead < 0x20 || lead == 0x7f) {
      quoted += "\\x" + hex(lead).substr(14);
    } else {
      quoted += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return quoted + "'";
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string as_utf8(std::string_view text) {
  std::string valid;
  utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  return valid;
}

bool is_utf8(std::string_view text) {
  return utf8::is_valid(text.begin(), text.end());
}

std::string hex(std::uint64_t value) {
  std::string digits(16, '0');
  for (int i = 15; i >= 0; --i, value >>= 4) digits[i] = "0123456789abcdef"[value & 15];
  return digits;
}

std::optional<std::uint64_t> parse_hex(std::string_view digits) {
  std::uint64_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
  return hex(value) == digits ? std::optional(value) : std::nullopt;
}

std::vector<std::int64_t> parse_sizes(std::string_view text) {
  std::vector<std::int64_t> sizes;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(",x", start), text.size());
    const auto size = parse_number<std::int64_t>(trimmed(text.substr(start, end - start)));
    if (!size || sizes.size() == 3) reject(quote(text), " is not a size such as 64,64,32");
    sizes.push_back(*size);
    start = end + 1;
  }
  return sizes;
}

std::string significant(double value, int digits) {
  std::array<char, 64> text{};
  // Whole numbers of ordinary size read better than 1.2e+03.
  const bool whole = std::abs(value) >= std::pow(10.0, digits) - 0.5 && std::abs(value) < 1e9;
  const auto format = whole ? std::chars_format::fixed : std::chars_format::general;
  return {
      text.data(),
      std::to_chars(text.data(), text.data() + text.size(), value, format, whole ? 0 : digits).ptr};
}

std::string byte_size(double bytes) {
  constexpr std::array kUnits{"B", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return concat(significant(bytes, 3), ' ', kUnits[unit]);
}

}  // namespace wavepatch::detail
