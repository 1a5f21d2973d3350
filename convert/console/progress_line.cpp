#include "wavepatch/convert/progress_line.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

#include "convert/pipeline/signal_watch.hpp"
#include "wavepatch/support/process.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {

using namespace std::chrono_literals;

namespace {

/// From the pace so far. It is empty while that says little.
std::string time_left(double seconds_so_far, double fraction) {
  if (fraction <= 0 || fraction >= 1 || (seconds_so_far < 2 && fraction < 0.05)) return "";
  const double left = std::min(seconds_so_far * (1 - fraction) / fraction, 1e9);
  const auto seconds = static_cast<std::int64_t>(std::ceil(left));
  const std::int64_t minutes = (seconds + 30) / 60;
  if (seconds < 100) return detail::concat(", about ", seconds, " s left");
  if (minutes < 100) return detail::concat(", about ", minutes, " min left");
  return detail::concat(", about ", minutes / 60, " h ", minutes % 60, " min left");
}

}  // namespace

ProgressLine::ProgressLine(std::string activity, bool speak, bool forced)
    : activity_(std::move(activity)),
      enabled_(speak && (forced || detail::standard_error_is_terminal())),
      next_(std::chrono::steady_clock::now() + (forced ? 0ms : 400ms)) {}

ProgressLine::~ProgressLine() {
  if (width_ > 0) std::cerr << '\r' + std::string(width_, ' ') + '\r';
}

void ProgressLine::show(double fraction) {
  stop_if_interrupted();
  const bool ends_line = fraction >= 1 && width_ > 0;
  if (!enabled_ || (std::chrono::steady_clock::now() < next_ && !ends_line)) return;
  next_ = std::chrono::steady_clock::now() + 100ms;
  constexpr int kBarWidth = 30;
  const int filled = std::clamp(static_cast<int>(fraction * kBarWidth), 0, kBarWidth);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  std::string line = detail::concat(
      activity_, " [", std::string(filled, '#'), std::string(kBarWidth - filled, '.'), "] ",
      static_cast<int>(fraction * 100), '%', time_left(elapsed.count(), fraction));
  width_ = std::max(width_, line.size());
  line.resize(width_, ' ');  // Over what is left of a longer one.
  std::cerr << '\r' + line;
}

}  // namespace wavepatch::convert
