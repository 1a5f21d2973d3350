#include "wavepatch/support/interruption.hpp"

#include <algorithm>
#include <string_view>
#include <thread>
#include <utility>

namespace wavepatch::detail {
namespace {

thread_local const std::function<bool()>* innermost_interruptible = nullptr;

}  // namespace

const char* Interrupted::what() const noexcept {
  return "the call was interrupted";
}

Interruptible::Interruptible(std::function<bool()> is_wanted)
    : is_wanted_(std::move(is_wanted)),
      outer_(std::exchange(innermost_interruptible, &is_wanted_)) {}

Interruptible::~Interruptible() {
  innermost_interruptible = outer_;
}

bool is_interruptible() {
  return innermost_interruptible != nullptr && *innermost_interruptible;
}

bool interruption_is_wanted() {
  return is_interruptible() && (*innermost_interruptible)();
}

void check_interruption() {
  if (interruption_is_wanted()) throw Interrupted();
}

void sleep_interruptibly(std::chrono::duration<double> time) {
  const auto slice = is_interruptible() ? kInterruptionInterval : time;
  for (; time.count() > 0; time -= slice) {
    check_interruption();
    std::this_thread::sleep_for(std::min(time, slice));
  }
}

bool was_interruption(const Error& error) {
  return error.kind() == ErrorKind::io &&
         std::string_view(error.what()).ends_with(Interrupted().what());
}

}  // namespace wavepatch::detail
