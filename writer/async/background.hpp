#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "wavepatch/support/exit_status.hpp"

#include "wavepatch/support/ranks.hpp"

namespace wavepatch::detail {

/// True if a second thread may communicate on all ranks while the caller's does. Collective.
bool threads_may_communicate(const Ranks& ranks);

/// The thread that finishes an asynchronous step.
class Background {
 public:
  /// The shutdown of `communicator` waits for the work. Without one, the end of the process does.
  explicit Background(CommunicatorPtr communicator) : communicator_(std::move(communicator)) {}
  /// Lets the work end by itself.
  ~Background() { join_and_report(); }
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  /// Runs `together`, if given, with a copy of `ranks`, and if that succeeds, `alone`. Collective.
  void start(const Ranks& ranks, std::function<void(const Ranks&)> together,
             std::function<void()> alone);
  /// Cuts every pause() short, waits for the work, and returns how it went. An interruption
  /// of the caller is passed on to the work.
  Failure finish();
  /// For the work. False if finish() has been called.
  bool pause(std::chrono::milliseconds time);

 private:
  void join();
  /// Joins. A failure that finish() has not returned is printed, and fails the process at its end.
  void join_and_report();

  CommunicatorPtr communicator_;
  std::thread thread_;
  Failure failure_;
  /// No caller has got the failure yet, and this rank has to report it.
  bool unreported_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool finishing_ = false;
  bool ended_ = false;
  std::atomic<bool> interrupted_ = false;
  std::shared_ptr<void> at_shutdown_;
  std::optional<ExitHook> at_exit_;
};

}  // namespace wavepatch::detail
