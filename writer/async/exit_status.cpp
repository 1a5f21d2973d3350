#include "wavepatch/support/exit_status.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "wavepatch/support/process.hpp"

namespace wavepatch::detail {
namespace {

struct ExitActions {
  std::mutex mutex;
  /// With the process that each belongs to, since a forked child has none of its threads.
  std::map<const ExitHook*, std::pair<std::int64_t, std::function<void()>>> by_hook;
};

void run_exit_actions();

ExitActions& exit_actions() {
  // Never destroyed, since a static writer may outlive any other static.
  static auto* const actions = [] {
    std::ignore = std::atexit(run_exit_actions);
    return new ExitActions;
  }();
  return *actions;
}

void run_exit_actions() {
  std::unique_lock lock(exit_actions().mutex);
  const auto due = std::exchange(exit_actions().by_hook, {});
  lock.unlock();
  for (const auto& [hook, action] : due) {
    if (action.first == process_id()) action.second();
  }
}

}  // namespace

std::atomic<bool>& exit_will_fail() {
  static std::atomic<bool> flag = false;
  return flag;
}

void fail_at_exit() {
  static const std::int64_t process = process_id();
  if (exit_will_fail().exchange(true)) return;
#ifdef __GLIBC__
  // glibc lets a handler call exit(), and still runs the other handlers and flushes all files.
  const auto change_status = [](int status, void* /*argument*/) {
    if (status == 0 && exit_will_fail() && process_id() == process) std::exit(EXIT_FAILURE);
  };
  on_exit(change_status, nullptr);
#else
  std::atexit([] {
    if (!exit_will_fail() || process_id() != process) return;
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  });
#endif
}

ExitHook::ExitHook(std::function<void()> action) {
  const std::lock_guard lock(exit_actions().mutex);
  exit_actions().by_hook[this] = {process_id(), std::move(action)};
}

ExitHook::~ExitHook() {
  const std::lock_guard lock(exit_actions().mutex);
  exit_actions().by_hook.erase(this);
}

}  // namespace wavepatch::detail
