#include "writer/async/background.hpp"

#include <cstdio>
#include <future>
#include <utility>

#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::detail {

bool threads_may_communicate(const Ranks& ranks) {
  if (ranks.size() == 1) return true;
  std::uint64_t without = ranks.communicator()->allows_threads() ? 0 : 1;
  ranks.sum({&without, 1});
  return without == 0;
}

void Background::start(const Ranks& ranks, std::function<void(const Ranks&)> together,
                       std::function<void()> alone) {
  // No thread starts its work before every rank has one.
  std::promise<bool> go;
  ranks.agree({});
  // Made here: MPI may let only one thread at a time make a communicator, and the caller's could be
  // waiting in one for a rank that waits for this thread.
  Ranks copy = together ? ranks.duplicate() : Ranks();
  failure_ = {};
  finishing_ = false;
  ended_ = false;
  interrupted_ = false;
  std::function<bool()> is_interrupted;
  if (is_interruptible()) is_interrupted = [this] { return interrupted_.load(); };
  Failure starting;
  starting.guard([&] {
    ranks.all_do([&] {
      thread_ = std::thread([this, copy, together = std::move(together), alone = std::move(alone),
                             is_interrupted, may_go = go.get_future()]() mutable {
        if (!may_go.get()) return;
        const DefaultFloatEnvironment environment;
        const Interruptible interruptible(std::move(is_interrupted));
        if (together) failure_.guard([&] { copy.together([&] { together(copy); }); });
        // A failure so far is the same on all ranks.
        const bool mine_to_report = copy.rank() == 0 || !failure_.error();
        copy = Ranks();
        failure_.guard(alone);
        unreported_ = mine_to_report && failure_.error();
        const std::lock_guard lock(mutex_);
        ended_ = true;
        changed_.notify_all();
      });
      // A rank that exits without MPI_Finalize must not wait for a thread that waits for others.
      if (communicator_) {
        at_shutdown_ = communicator_->before_shutdown([this] { join_and_report(); });
      } else {
        at_exit_.emplace([this] { join_and_report(); });
      }
    });
  });
  copy = Ranks();  // The thread has the only copy now, and frees it.
  go.set_value(!starting.error());
  if (!starting.error()) return;
  join();

  throw Error(*starting.error());
}

void Background::join() {
  if (thread_.joinable()) thread_.join();
  at_shutdown_.reset();
  at_exit_.reset();
}

void Background::join_and_report() {
  join();
  if (!std::exchange(unreported_, false) || !failure_.error()) return;
  std::ignore = std::fprintf(stderr, "wavepatch: the last asynchronous step failed: %s\n",
                             failure_.error()->what());
  fail_at_exit();
}

Failure Background::finish() {
  at_exit_.reset();  // Another thread may exit while this one waits.
  {
    const std::lock_guard lock(mutex_);
    finishing_ = true;
  }
  changed_.notify_all();
  const auto ends_soon = [&] {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, kInterruptionInterval, [&] { return ended_; });
  };
  while (thread_.joinable() && !ends_soon()) interrupted_ = interruption_is_wanted();
  join();
  unreported_ = false;
  return failure_;
}

bool Background::pause(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  return !changed_.wait_for(lock, time, [&] { return finishing_; });
}

}  // namespace wavepatch::detail
