#pragma once

#include <memory>
#include <mutex>

#include "core/format/dataset_files.hpp"
#include "core/format/line_ends.hpp"

namespace wavepatch::detail {

/// All that is in a log's file, whatever the manifest counts.
struct LogFile {
  /// Gives whole lines as they were written. `files` outlives it.
  StepLog::Read read{};
  std::int64_t lines = 0;
  bool ends_within_a_line = false;
  bool is_as_written = true;
};

inline LogFile open_log_file(DatasetFiles& files, const std::string& name) {
  const std::uint64_t size = files.size_of(name);
  LogShape shape;
  StepLog::Read read;
  if (size >= kLogLineSize) {
    read = files.open_log(name, size);
    Bytes head(std::min<std::uint64_t>(size, LogShape::kHeadSize));
    read(0, head);
    shape = LogShape::of(text_of(head));
  }
  const std::uint64_t lines = (size - shape.start) / shape.width;
  return {[=, path = files.locate(name), whole = shape.as_written(read)](std::uint64_t offset,
                                                                         std::span<std::byte> out) {
            if (offset + out.size() > lines * kLogLineSize) {
              fail(ErrorKind::damaged, quote(path), " is cut short: it ends before line ",
                   (offset + out.size()) / kLogLineSize);
            }
            whole(offset, out);
          },
          static_cast<std::int64_t>(lines), (size - shape.start) % shape.width != 0,
          shape.is_as_written()};
}

/// For a log that should have these `lines`. It saves a web server two requests, by looking at the
/// file's size and line ends only when a line is not in its place.
inline StepLog::Read open_log_lines(DatasetFiles& files, const std::string& name,
                                    std::int64_t lines) {
  struct Examined {
    std::mutex mutex;
    std::optional<LogFile> file;
  };
  return [&files, name, read = files.open_log(name, lines * kLogLineSize),
          examined = std::make_shared<Examined>()](std::uint64_t offset, std::span<std::byte> out) {
    read(offset, out);
    const auto index = static_cast<std::int64_t>(offset / kLogLineSize);
    if (parse_line(text_of(out).substr(0, kLogLineSize), index)) return;
    const std::lock_guard lock(examined->mutex);
    if (!examined->file) examined->file = open_log_file(files, name);
    if (!examined->file->is_as_written) examined->file->read(offset, out);
  };
}

}  // namespace wavepatch::detail
