#pragma once

#include <string>

#include "convert/arrays/encoded_samples.hpp"

namespace wavepatch::convert {

/// The words, lines and numbers of a legacy VTK file, from first to last.
class LegacyStream {
 public:
  explicit LegacyStream(const detail::File& file, std::uint64_t offset = 0)
      : file_(file), size_(file.size()), block_start_(offset) {}

  [[nodiscard]] std::uint64_t position() const { return block_start_ + at_; }

  /// Empty at the end of the file. It is valid until the next call.
  std::string_view word();
  /// In lower case. The stream stays where it is.
  std::string next_keyword();
  /// The rest of the line, without white space at its ends.
  std::string line();

  // All these throw if the file ends first.
  std::string required_word();
  std::int64_t count();
  std::uint8_t byte();
  void skip_bytes(std::uint64_t bytes);
  void skip_text_numbers(std::uint64_t count);
  /// The sink gets them in this machine's byte order.
  void read_numbers(bool is_binary, Type type, std::uint64_t count, const ByteSink& sink);

 private:
  /// The next byte, or -1.
  int peek() { return at_ < block_.size() || refill() ? std::to_integer<int>(block_[at_]) : -1; }
  bool refill();
  void seek(std::uint64_t offset);
  void require_bytes(std::uint64_t bytes) const;

  const detail::File& file_;
  std::uint64_t size_;
  detail::Bytes block_;
  std::uint64_t block_start_;
  std::size_t at_ = 0;
  std::string word_;
};

}  // namespace wavepatch::convert
