#pragma once

#include <algorithm>

#include "convert/libraries/array_file.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/text.hpp"

// What the modules for NetCDF and HDF5 do alike. It is inline, since they are not linked to the
// converter.
namespace wavepatch::convert {

/// Higher levels take several times as long on floats, and save only a few percent.
constexpr int kDeflateLevel = 1;

/// Bytes that are not UTF-8 are taken as Latin-1, which older programs write and which keeps them
/// all.
inline std::string utf8_or_latin1(std::string_view bytes) {
  if (detail::is_utf8(bytes)) return std::string(bytes);
  std::string text;
  for (const char c : bytes) {
    const auto code = static_cast<unsigned char>(c);
    if (code >= 0x80) text += static_cast<char>(0xc0 | code >> 6);
    text += static_cast<char>(code >= 0x80 ? code & 0xbf : code);
  }
  return text;
}

/// True if a compound of two floats with these names is a complex number.
inline bool are_complex_parts(const std::string& first, const std::string& second) {
  const std::string real = detail::lower_case(first);
  const std::string imaginary = detail::lower_case(second);
  return (real == "r" || real == "re" || real == "real") &&
         (imaginary == "i" || imaginary == "im" || imaginary == "imag");
}

/// Names the packed `values` of an enumeration as the CF conventions do.
inline void add_flags(const std::vector<std::string>& names, const void* values,
                      ArrayEntry& entry) {
  std::string meanings;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string word = utf8_or_latin1(names[i]);
    std::ranges::replace(word, ' ', '_');
    meanings.append(i > 0 ? " " : "").append(word);
  }
  entry.attributes.emplace("flag_meanings", meanings);
  entry.attributes.emplace("flag_values",
                           detail::attribute_from_samples(entry.type, values, {std::ssize(names)}));
}

}  // namespace wavepatch::convert
