#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "wavepatch/error.hpp"

namespace wavepatch::detail {

/// A server gave no usable answer, even after retries. That says nothing about the data, and asking
/// for something else is of no use.
class Outage : public Error {
 public:
  explicit Outage(const std::string& message) : Error(ErrorKind::io, message) {}
};

/// Lets threads that queue behind a failing request share its failure, where each would otherwise
/// sit through the time-outs in its turn. Thread-safe.
class Outages {
 public:
  [[noreturn]] void raise(const std::string& message) {
    const std::lock_guard lock(mutex_);
    ++count_;
    last_ = message;
    throw Outage(message);
  }

  /// Returns what `wait` does, unless there has been an outage meanwhile.
  template <class Wait>
  auto unless_during(const Wait& wait) {
    std::unique_lock lock(mutex_);
    const std::uint64_t before = count_;
    lock.unlock();
    auto turn = wait();
    lock.lock();
    if (count_ != before) throw Outage(last_);
    return turn;
  }

  std::unique_lock<std::mutex> lock(std::mutex& mutex) {
    return unless_during([&] { return std::unique_lock(mutex); });
  }

 private:
  std::mutex mutex_;
  std::uint64_t count_ = 0;
  std::string last_;
};

}  // namespace wavepatch::detail
