#pragma once

#include <chrono>
#include <string>

namespace wavepatch::convert {

/// A line on standard error with an estimate of the time left. It appears once work has taken a
/// while, and is wiped at the end.
class ProgressLine {
 public:
  /// It shows only if `speak` is set, and only in a terminal unless `forced`.
  ProgressLine(std::string activity, bool speak, bool forced);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  /// Throws if a signal has asked the process to end.
  void show(double fraction);

 private:
  std::string activity_;
  bool enabled_;
  std::size_t width_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point next_;
};

}  // namespace wavepatch::convert
