#include "writer/async/await_files.hpp"

#include <algorithm>

namespace wavepatch::detail {

bool await_files(const StepFiles& files, const Part& part, Background& background) {
  using namespace std::chrono_literals;
  // Ends the wait for a rank that can neither finish nor remove its file.
  constexpr auto kPatience = 30min;
  for (const NamedFile& file : list_files(part)) {
    for (auto waited = 0ms;;) {
      const StepFiles::State state = files.state_of(file.name);
      if (state == StepFiles::State::whole) break;
      const auto pause = std::clamp(waited / 8, 1ms, 500ms);
      waited += pause;
      const bool hopeless = state == StepFiles::State::abandoned || waited > kPatience;
      if (hopeless || !background.pause(pause)) return false;
    }
  }
  return true;
}

}  // namespace wavepatch::detail
