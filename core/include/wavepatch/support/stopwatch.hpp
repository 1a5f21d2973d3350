#pragma once

#include <chrono>
#include <utility>

namespace wavepatch::detail {

class Stopwatch {
 public:
  /// Seconds since the last lap or the start.
  double lap() {
    const Clock::time_point previous = std::exchange(last_, Clock::now());
    return std::chrono::duration<double>(last_ - previous).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

}  // namespace wavepatch::detail
