#pragma once

#include <cstddef>
#include <functional>

namespace wavepatch::detail {

/// The cores that this process may run on.
int available_cores();
/// For an option in which 0 stands for all cores.
inline int threads_or_all(int threads) {
  return threads > 0 ? threads : available_cores();
}
/// A default for options that count threads, where 0 means all cores.
int threads_within_limits();

/// Calls `work(item, worker)` for each item below `count` on up to `threads` threads, the caller's
/// among them. After a failure no new item starts, and the first exception is thrown again.
/// It can be interrupted. An interruptible caller of several threads only watches them.
void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t, int)>& work);

}  // namespace wavepatch::detail
