#include "core/util/parallel.hpp"

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "core/util/float_environment.hpp"

namespace wavepatch::detail {

int available_cores() {
#ifdef __linux__
  // MPI launchers and batch systems bind a process to a few of the node's cores.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t, int)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto run = [&](int worker) {
    const DefaultFloatEnvironment environment;
    try {
      for (std::size_t item = next++; item < count && !failed; item = next++) work(item, worker);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  const auto workers = static_cast<int>(std::min<std::size_t>(threads, count));
  std::vector<std::thread> helpers;
  helpers.reserve(workers);
  for (int worker = 1; worker < workers; ++worker) {
    try {
      helpers.emplace_back(run, worker);
    } catch (const std::system_error&) {
      break;  // The threads that did start do all the work.
    }
  }
  run(0);
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wavepatch::detail
