#pragma once

#include <atomic>
#include <functional>

// A batch script learns only the exit status, so a step that is lost unnoticed has to show there.
namespace wavepatch::detail {

/// From now on, an exit with status 0 becomes one with status 1.
void fail_at_exit();
/// What fail_at_exit() sets.
std::atomic<bool>& exit_will_fail();

/// Runs `action` when this process exits, unless the hook has been destroyed by then.
class ExitHook {
 public:
  explicit ExitHook(std::function<void()> action);
  ~ExitHook();
  ExitHook(const ExitHook&) = delete;
  ExitHook& operator=(const ExitHook&) = delete;
};

}  // namespace wavepatch::detail
