#include "wavepatch/support/parallel.hpp"

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/process.hpp"

namespace wavepatch::detail {

int available_cores() {
#ifdef __linux__
  // MPI launchers and batch systems bind a process to a few of the node's cores.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

/// Batch systems may limit the address space, and each thread reserves up to
/// 140 MB of it for its stack and its heap, however little it uses.
int threads_within_limits() {
  constexpr std::uint64_t kBytesPerThread = 256 << 20;
  const std::optional<std::uint64_t> limit = address_space_limit();
  if (!limit) return 0;
  return static_cast<int>(
      std::clamp<std::uint64_t>(*limit / kBytesPerThread, 1, available_cores()));
}

void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t, int)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto run = [&](int worker) {
    const DefaultFloatEnvironment environment;
    try {
      for (std::size_t item = next++; item < count && !failed; item = next++) {
        check_interruption();
        work(item, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  const auto workers = static_cast<int>(std::min<std::size_t>(threads, count));
  // Only the caller can hear of an interruption. If it worked too, it might be deaf behind a lock
  // that a helper holds while it waits for a server.
  const bool watching = workers > 1 && is_interruptible();
  std::atomic<bool> interrupted = false;
  std::mutex mutex;
  std::condition_variable helper_ended;
  std::size_t ended = 0;
  const auto run_watched = [&](int worker) {
    const Interruptible interruptible([&] { return interrupted.load(); });
    run(worker);
    const std::lock_guard lock(mutex);
    ++ended;
    helper_ended.notify_one();
  };
  const auto wait_for_helpers = [&](std::size_t all) {
    std::unique_lock lock(mutex);
    return helper_ended.wait_for(lock, kInterruptionInterval, [&] { return ended == all; });
  };

  if (watching) check_interruption();
  std::vector<std::thread> helpers;
  helpers.reserve(workers);
  for (int worker = watching ? 0 : 1; worker < workers; ++worker) {
    try {
      helpers.push_back(watching ? std::thread(run_watched, worker) : std::thread(run, worker));
    } catch (const std::system_error&) {
      break;  // The threads that did start do all the work.
    }
  }
  if (watching && !helpers.empty()) {
    while (!wait_for_helpers(helpers.size())) interrupted = interruption_is_wanted();
  } else {
    run(0);
  }
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wavepatch::detail
