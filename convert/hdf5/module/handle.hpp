#pragma once

#include <hdf5.h>

#include <utility>

#include "wavepatch/support/text.hpp"

namespace wavepatch::convert::hdf5 {

/// Keeps the library from printing errors. That is a setting of each thread.
void silence_library();

/// Throws an Error with the cause of the library's latest failure.
[[noreturn]] void fail_with_cause();

template <class Result>
Result checked(Result result) {
  if (result < 0) fail_with_cause();
  return result;
}

/// Owns one of the library's identifiers.
class Handle {
 public:
  Handle() = default;
  /// Throws if the call that returned it has failed.
  explicit Handle(hid_t id) : id_(checked(id)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }

  // NOLINTNEXTLINE(google-explicit-constructor): it is passed to the library as its identifier.
  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_ = -1;
};

}  // namespace wavepatch::convert::hdf5
