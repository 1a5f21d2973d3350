#pragma once

#include <optional>

#include "tests/fuzz/targets.hpp"

namespace wavepatch::fuzz {

/// Goes on after an Error, as a viewer would, and keeps it for the end.
class Attempts {
 public:
  void operator()(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::out_of_memory) throw;
      error_ = error;
    }
  }
  void finish() const {
    if (error_) fail(error_->kind(), error_->what());
  }

 private:
  std::optional<Error> error_;
};

}  // namespace wavepatch::fuzz
