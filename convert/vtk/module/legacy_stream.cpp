#include "convert/vtk/module/legacy_stream.hpp"

#include <algorithm>
#include <cmath>

#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/support/buffer.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::uint64_t kBlockBytes = 1 << 16;
/// VTK's reader has buffers of 256 bytes.
constexpr std::size_t kLongestWord = 255;

bool is_blank(int c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

[[noreturn]] void refuse_value(std::string_view word, std::uint64_t place, std::uint64_t count,
                               std::string_view kind) {
  if (word.empty())
    fail(ErrorKind::damaged, "the file is cut short after ", place, " of its ", count, " values");
  fail(ErrorKind::damaged, "value ", place + 1, " of ", count, " is ", quote(word.substr(0, 40)),
       ", which is no ", kind, comma_advice(word));
}

template <class T>
std::optional<T> value_of(std::string_view word) {
  const std::optional<T> value = parse_number<T>(word);
  if constexpr (std::is_same_v<T, float>) {
    // Programs print doubles into arrays of float, also those that are too small for one.
    const double wide = value ? 1 : parse_number<double>(word).value_or(1);
    if (std::abs(wide) < 1) return static_cast<float>(wide);
  }
  return value;
}

}  // namespace

bool LegacyStream::refill() {
  seek(position());
  if (block_start_ >= size_) return false;
  block_.resize(std::min(kBlockBytes, size_ - block_start_));
  file_.read(block_start_, block_);
  return true;
}

void LegacyStream::seek(std::uint64_t offset) {
  if (offset >= block_start_ && offset < block_start_ + block_.size()) {
    at_ = offset - block_start_;
    return;
  }
  block_.clear();
  block_start_ = offset;
  at_ = 0;
}

std::string_view LegacyStream::word() {
  word_.clear();
  while (is_blank(peek())) ++at_;
  for (int c = peek(); c >= 0 && !is_blank(c) && word_.size() < kLongestWord; c = peek()) {
    word_ += static_cast<char>(c);
    ++at_;
  }
  return word_;
}

std::string LegacyStream::next_keyword() {
  const std::uint64_t before = position();
  std::string keyword = lower_case(word());
  seek(before);
  return keyword;
}

std::string LegacyStream::line() {
  std::string text;
  for (int c = peek(); c >= 0; c = peek()) {
    ++at_;
    if (c == '\n') break;
    if (text.size() < kBlockBytes) text += static_cast<char>(c);
  }
  return std::string(trimmed(text));
}

std::string LegacyStream::required_word() {
  if (word().empty()) fail(ErrorKind::damaged, "the file is cut short");
  return word_;
}

std::int64_t LegacyStream::count() {
  const std::string text = required_word();
  const std::int64_t value = parse_number<std::int64_t>(text).value_or(-1);
  if (value < 0 || value > std::int64_t{1} << 48)
    fail(ErrorKind::damaged, quote(text.substr(0, 40)), " stands in place of a count");
  return value;
}

void LegacyStream::require_bytes(std::uint64_t bytes) const {
  if (bytes <= size_ - position()) return;
  fail(ErrorKind::damaged,
       "the file is cut short: ", counted(std::min<std::uint64_t>(bytes, INT64_MAX), "byte"),
       " should follow, and ", size_ - position(), " do");
}

std::uint8_t LegacyStream::byte() {
  require_bytes(1);
  const int value = peek();
  ++at_;
  return static_cast<std::uint8_t>(value);
}

void LegacyStream::skip_bytes(std::uint64_t bytes) {
  require_bytes(bytes);
  seek(position() + bytes);
}

void LegacyStream::skip_text_numbers(std::uint64_t count) {
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::string_view text = word();
    const bool starts_as_number = !text.empty() && text[0] >= '+' && text[0] <= '9';
    if (!starts_as_number && !parse_number<double>(text)) refuse_value(text, i, count, "number");
  }
}

void LegacyStream::read_numbers(bool is_binary, Type type, std::uint64_t count,
                                const ByteSink& sink) {
  with_type(type, [&]<class T>(T /*zero*/) {
    if (is_binary) require_bytes(count * sizeof(T));
    std::vector<T> values;
    for (std::uint64_t first = 0; first < count; first += values.size()) {
      values.resize(std::min(kBlockBytes, count - first));
      const std::span bytes = std::as_writable_bytes(std::span(values));
      if (is_binary) {
        file_.read(position(), bytes);
        skip_bytes(bytes.size());
        for (std::size_t at = 0; at < bytes.size(); at += sizeof(T))
          std::ranges::reverse(bytes.subspan(at, sizeof(T)));
      }
      for (std::size_t i = 0; !is_binary && i < values.size(); ++i) {
        const std::optional<T> value = value_of<T>(word());
        if (!value) refuse_value(word_, first + i, count, to_string(type));
        values[i] = *value;
      }
      sink(first * sizeof(T), bytes);
    }
  });
}

}  // namespace wavepatch::convert
