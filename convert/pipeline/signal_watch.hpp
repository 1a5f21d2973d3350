#pragma once

#include <functional>
#include <list>
#include <memory>
#include <thread>

#include "wavepatch/support/interruption.hpp"

namespace wavepatch::convert {

/// While one exists, a signal that asks the process to end does so only after tidying up. If there
/// is an OnInterruption, that is all the tidying. Otherwise the work is interrupted, and gets a
/// moment to unwind. The process then ends by that signal.
class SignalWatch {
 public:
  SignalWatch();
  ~SignalWatch();
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;

 private:
  std::shared_ptr<void> caught_;
  detail::Interruptible interruptible_;
  std::thread watcher_;
};

/// Something to do, on another thread, if a signal ends the process while this exists. Later ones
/// come first.
class OnInterruption {
 public:
  explicit OnInterruption(std::function<void()> tidy);
  ~OnInterruption();
  OnInterruption(const OnInterruption&) = delete;
  OnInterruption& operator=(const OnInterruption&) = delete;

 private:
  std::list<std::function<void()>>::iterator place_;
};

/// Throws if such a signal has come. Any thread may call it.
void stop_if_interrupted();
/// A signal takes effect before `work` or after it.
void without_interruption(const std::function<void()>& work);

}  // namespace wavepatch::convert
