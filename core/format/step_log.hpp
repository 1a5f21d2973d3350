#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

/// One line of the step log.
struct StepRecord {
  std::int64_t step = 0;
  double time = 0;
  /// Random, so that a step that is written again has new file names.
  std::uint64_t token = 0;
  std::uint64_t metadata_checksum = 0;

  /// Relative to the dataset.
  [[nodiscard]] std::string directory() const;
};

/// The number and the token, if `name` is that of a step's folder within `steps`.
std::optional<StepRecord> parse_folder_name(std::string_view name);

constexpr std::size_t kLogLineSize = 97;
constexpr std::int64_t kMostLogLines = INT32_MAX;

/// The default number of a new step.
std::int64_t number_after(const std::optional<std::int64_t>& last);

std::string log_name(std::uint64_t log);
/// A line's checksum includes its `index`, so that lines cannot change places unnoticed.
std::string format_line(const StepRecord& record, std::int64_t index);
std::optional<StepRecord> parse_line(std::string_view line, std::int64_t index);

/// The committed lines of a log. They have one width and rise by step, so finding one costs about
/// the same in a log of any length.
class StepLog {
 public:
  using Read = std::function<void(std::uint64_t offset, std::span<std::byte> out)>;

  StepLog() = default;
  StepLog(std::string path, std::int64_t size, Read read)
      : path_(std::move(path)), size_(size), read_(std::move(read)) {}

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] StepRecord at(std::int64_t index) const;
  [[nodiscard]] std::vector<StepRecord> all() const;
  /// Damage to other lines does not keep a step from being found.
  [[nodiscard]] std::optional<StepRecord> find(std::int64_t step) const;

 private:
  [[nodiscard]] std::vector<StepRecord> read_lines(std::int64_t first, std::int64_t count) const;
  [[nodiscard]] std::optional<StepRecord> search(std::int64_t step, std::int64_t first,
                                                 std::int64_t end) const;

  std::string path_;
  std::int64_t size_ = 0;
  Read read_;
};

}  // namespace wavepatch::detail
