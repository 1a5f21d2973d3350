#include "core/format/step_log.hpp"

#include <cmath>

#include "core/format/manifest.hpp"
#include "wavepatch/support/checksum.hpp"

namespace wavepatch::detail {
namespace {

std::string padded(const std::string& text, std::size_t width, char padding = ' ') {
  return std::string(width - std::min(width, text.size()), padding) + text;
}

}  // namespace

std::string StepRecord::directory() const {
  return concat("steps/", padded(concat(step), 6, '0'), '-', hex(token));
}

std::optional<StepRecord> parse_folder_name(std::string_view name) {
  const std::size_t dash = name.find('-');
  const StepRecord record{.step = parse_number<std::int64_t>(name.substr(0, dash)).value_or(0),
                          .token = parse_hex(name.substr(dash + 1)).value_or(0)};
  return record.directory() == concat("steps/", name) ? std::optional(record) : std::nullopt;
}

std::int64_t number_after(const std::optional<std::int64_t>& last) {
  if (last == INT64_MAX) reject("no number follows that of the last step, ", *last);
  return last.value_or(-1) + 1;
}

std::string log_name(std::uint64_t log) {
  return concat("steps-", hex(log), ".txt");
}

std::string format_line(const StepRecord& record, std::int64_t index) {
  const std::string body = concat(padded(concat(record.step), 20), padded(concat(record.time), 25),
                                  ' ', hex(record.token), ' ', hex(record.metadata_checksum), ' ');
  return concat(body, hex(checksum(bytes_of(body), index)), '\n');
}

std::optional<StepRecord> parse_line(std::string_view line, std::int64_t index) {
  if (line.size() != kLogLineSize || line.back() != '\n' ||
      line.substr(80, 16) != hex(checksum(bytes_of(line.substr(0, 80)), index))) {
    return std::nullopt;
  }
  const auto step = parse_number<std::int64_t>(trimmed(line.substr(0, 20)));
  const auto time = parse_number<double>(trimmed(line.substr(20, 25)));
  const auto token = parse_hex(line.substr(46, 16));
  const auto metadata_checksum = parse_hex(line.substr(63, 16));
  if (!step || !time || !token || !metadata_checksum) return std::nullopt;
  if (*step < 0 || !std::isfinite(*time)) return std::nullopt;
  return StepRecord{*step, *time, *token, *metadata_checksum};
}

std::vector<StepRecord> StepLog::read_lines(std::int64_t first, std::int64_t count) const {
  constexpr std::int64_t kLinesPerRead = 1 << 14;
  std::vector<StepRecord> records;
  for (std::int64_t index = first; index < first + count;) {
    Bytes text(std::min(kLinesPerRead, first + count - index) * kLogLineSize);
    read_(index * kLogLineSize, text);
    for (std::size_t at = 0; at < text.size(); at += kLogLineSize, ++index) {
      const auto record = parse_line(text_of(text).substr(at, kLogLineSize), index);
      if (!record) {
        fail(ErrorKind::damaged, quote(path_), " is damaged in line ", index + 1, kRepairHint);
      }
      records.push_back(*record);
    }
  }
  return records;
}

StepRecord StepLog::at(std::int64_t index) const {
  return read_lines(index, 1)[0];
}

std::vector<StepRecord> StepLog::all() const {
  return read_lines(0, size_);
}

std::optional<StepRecord> StepLog::find(std::int64_t step) const {
  return search(step, 0, size_);
}

std::optional<StepRecord> StepLog::search(std::int64_t step, std::int64_t first,
                                          std::int64_t end) const {
  if (first >= end) return std::nullopt;
  const std::int64_t middle = first + (end - first) / 2;
  StepRecord record;
  try {
    record = at(middle);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged) throw;
    try {
      Bytes line(kLogLineSize);
      read_(middle * kLogLineSize, line);
    } catch (const Error&) {
      end = middle + 1;  // The log is cut short, perhaps by billions of lines.
    }
    for (const auto& [from, to] : {std::pair(first, middle), std::pair(middle + 1, end)}) {
      try {
        if (auto found = search(step, from, to)) return found;
      } catch (const Error&) {
        continue;  // The step may still be in the other half.
      }
    }
    throw;
  }
  if (record.step == step) return record;
  return step < record.step ? search(step, first, middle) : search(step, middle + 1, end);
}

}  // namespace wavepatch::detail
