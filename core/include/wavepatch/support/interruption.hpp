#pragma once

#include <chrono>
#include <exception>
#include <functional>

#include "wavepatch/error.hpp"

// Lets a front end stop a long call, as for Ctrl-C. Loops and waits ask at places where they can
// give up cleanly, so nothing runs in a signal handler.
namespace wavepatch::detail {

/// How long a wait may go without asking.
constexpr std::chrono::milliseconds kInterruptionInterval{20};

/// Not an Error, so that no reader takes it for damage or tries again.
class Interrupted : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override;
};

/// While it lives, calls on this thread end with Interrupted once `is_wanted` returns true, which
/// it must then go on doing. It is called often, and only on this thread. If it is empty, they
/// cannot be interrupted.
class Interruptible {
 public:
  explicit Interruptible(std::function<bool()> is_wanted);
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;

 private:
  std::function<bool()> is_wanted_;
  const std::function<bool()>* outer_;
};

bool is_interruptible();
bool interruption_is_wanted();
void check_interruption();
void sleep_interruptibly(std::chrono::duration<double> time);

/// Ranks share failures as Errors. True if this one began as Interrupted, on any rank.
bool was_interruption(const Error& error);

}  // namespace wavepatch::detail
