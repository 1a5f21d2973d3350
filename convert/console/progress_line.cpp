#include "wavepatch/convert/progress_line.hpp"

#include <algorithm>
#include <iostream>

#include "convert/pipeline/signal_watch.hpp"
#include "wavepatch/support/process.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {

using namespace std::chrono_literals;

ProgressLine::ProgressLine(std::string activity, bool speak, bool forced)
    : activity_(std::move(activity)),
      enabled_(speak && (forced || detail::standard_error_is_terminal())),
      next_(std::chrono::steady_clock::now() + (forced ? 0ms : 400ms)) {}

ProgressLine::~ProgressLine() {
  if (width_ > 0) std::cerr << '\r' + std::string(width_, ' ') + '\r';
}

void ProgressLine::show(double fraction) {
  stop_if_interrupted();
  if (!enabled_ || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + 100ms;
  constexpr int kBarWidth = 30;
  const int filled = std::clamp(static_cast<int>(fraction * kBarWidth), 0, kBarWidth);
  const std::string line = detail::concat(activity_, " [", std::string(filled, '#'),
                                          std::string(kBarWidth - filled, '.'), "] ",
                                          static_cast<int>(fraction * 100), '%');
  width_ = std::max(width_, line.size());
  std::cerr << '\r' + line;
}

}  // namespace wavepatch::convert
