#include "convert/pipeline/signal_watch.hpp"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <tuple>

#include "wavepatch/support/process.hpp"

namespace wavepatch::convert {
namespace {

/// A handler can do little more than set a flag, so a thread looks at that.
constexpr std::chrono::milliseconds kLookForSignal{20};
/// Work may be waiting for a server, or for a rank that has died.
constexpr std::chrono::milliseconds kTimeToNotice{500};
constexpr std::chrono::seconds kTimeToUnwind{10};

std::atomic<int> received_signal = 0;
std::atomic<bool> unwinding = false;

struct Watch {
  std::mutex mutex;
  std::condition_variable changed;
  bool work_has_ended = false;
  std::list<std::function<void()>> tidying;
};

Watch& the_watch() {
  static Watch watch;
  return watch;
}

void note_signal(int number) {
  received_signal = number;
}

bool take_notice_of_signal() {
  if (received_signal != 0) unwinding = true;
  return unwinding;
}

void watch_for_signals() {
  Watch& watch = the_watch();
  std::unique_lock lock(watch.mutex);
  const auto ended = [&] { return watch.work_has_ended; };
  while (received_signal == 0 && !ended()) watch.changed.wait_for(lock, kLookForSignal, ended);
  const int number = received_signal;
  if (number == 0) return;
  if (watch.tidying.empty()) {
    watch.changed.wait_for(lock, kTimeToNotice, ended);
    if (unwinding) watch.changed.wait_for(lock, kTimeToUnwind, ended);
  }
  for (const std::function<void()>& tidy : watch.tidying) tidy();
  std::ignore = std::signal(number, SIG_DFL);
  std::ignore = std::raise(number);
  std::_Exit(128 + number);  // The first process of a container survives its own signals.
}

}  // namespace

SignalWatch::SignalWatch() : interruptible_(take_notice_of_signal) {
  the_watch().work_has_ended = false;
  watcher_ = std::thread(watch_for_signals);
  caught_ = detail::catch_ending_signals(note_signal);
}

SignalWatch::~SignalWatch() {
  caught_.reset();
  {
    const std::lock_guard lock(the_watch().mutex);
    the_watch().work_has_ended = true;
  }
  the_watch().changed.notify_all();
  watcher_.join();
}

OnInterruption::OnInterruption(std::function<void()> tidy) {
  Watch& watch = the_watch();
  const std::lock_guard lock(watch.mutex);
  place_ = watch.tidying.insert(watch.tidying.begin(), std::move(tidy));
}

OnInterruption::~OnInterruption() {
  const std::lock_guard lock(the_watch().mutex);
  the_watch().tidying.erase(place_);
}

void stop_if_interrupted() {
  if (take_notice_of_signal()) throw detail::Interrupted();
}

void without_interruption(const std::function<void()>& work) {
  const std::lock_guard lock(the_watch().mutex);
  stop_if_interrupted();
  work();
}

}  // namespace wavepatch::convert
