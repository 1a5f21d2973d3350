#pragma once

#include <algorithm>

#include "core/format/step_log.hpp"

// Git, FTP and editors give text files CRLF line ends, a byte order mark or another final newline.
// That is undone before checksums are compared, so any other change is still damage.
namespace wavepatch::detail {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// JSON escapes the carriage returns of its strings, so none in the text is its own.
inline Bytes json_as_written(Bytes text) {
  if (text_of(text).starts_with(kByteOrderMark)) {
    text.erase(text.begin(), text.begin() + std::ssize(kByteOrderMark));
  }
  std::erase(text, std::byte{'\r'});
  while (text_of(text).ends_with("\n\n")) text.pop_back();
  return text;
}

/// Where the lines are in a log's file.
struct LogShape {
  /// Enough of the file's start to tell.
  static constexpr std::size_t kHeadSize = kByteOrderMark.size() + kLogLineSize + 1;

  static LogShape of(std::string_view head) {
    const std::size_t start = head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
    const std::size_t end = std::min(start + kLogLineSize - 1, head.size());
    return {start, kLogLineSize + (head.substr(end).starts_with("\r\n") ? 1 : 0)};
  }

  [[nodiscard]] bool is_as_written() const { return start == 0 && width == kLogLineSize; }

  /// Reads whole lines of `file` as they were written, at the offsets that they had then.
  [[nodiscard]] StepLog::Read as_written(StepLog::Read file) const {
    if (is_as_written()) return file;
    return [*this, file = std::move(file)](std::uint64_t offset, std::span<std::byte> out) {
      const std::size_t lines = out.size() / kLogLineSize;
      Bytes stored(lines * width);
      file(start + offset / kLogLineSize * width, stored);
      for (std::size_t i = 0; i < lines; ++i) {
        const ByteSpan line = ByteSpan(stored).subspan(i * width, width);
        const std::span<std::byte> to = out.subspan(i * kLogLineSize, kLogLineSize);
        std::copy_n(line.begin(), kLogLineSize, to.begin());
        if (width == kLogLineSize) continue;
        to.back() = text_of(line).ends_with("\r\n") ? std::byte{'\n'} : std::byte{0};
      }
    };
  }

  std::size_t start = 0;
  std::size_t width = kLogLineSize;
};

}  // namespace wavepatch::detail
