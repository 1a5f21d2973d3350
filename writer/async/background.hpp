#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "writer/async/exit_status.hpp"
#include "writer/ranks/finalize_hook.hpp"
#include "writer/ranks/ranks.hpp"

namespace wavepatch::detail {

/// True if a second thread may communicate on all ranks while the caller's does. Collective.
bool threads_may_communicate(const Ranks& ranks);

/// The thread that finishes an asynchronous step.
class Background {
 public:
  /// With `uses_mpi`, MPI_Finalize waits for the work too; without, the end of the process does.
  explicit Background(bool uses_mpi) : uses_mpi_(uses_mpi) {}
  /// Lets the work end by itself.
  ~Background() { end_unasked(); }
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
  void end_unasked();

  bool uses_mpi_;
  std::thread thread_;
  Failure failure_;
  /// Nobody has heard of the failure, and it is this rank's to tell.
  bool untold_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool finishing_ = false;
  bool ended_ = false;
  std::atomic<bool> interrupted_ = false;
  std::optional<FinalizeHook> at_finalize_;
  std::optional<ExitHook> at_exit_;
};

}  // namespace wavepatch::detail
