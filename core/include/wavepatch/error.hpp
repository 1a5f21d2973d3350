#pragma once

#include <stdexcept>
#include <string>

#include "wavepatch/version.h"

namespace wavepatch {

/// Sorted by what the user has to do about it.
enum class ErrorKind {
  invalid_argument,  ///< Correct the call or the input.
  not_found,         ///< No such dataset, step, grid or field.
  exists,            ///< Ask for appending or overwriting, or choose another name.
  io,                ///< The system refused: a full disk, permissions, a failed message.
  damaged,           ///< Stored data is missing or does not match its checksum.
  unsupported,       ///< Written by a newer version, or past a stated limit.
  out_of_memory,
  stale,  ///< A writer has replaced the step since it was listed: refresh the dataset.
  busy,   ///< Another writer has the dataset open, or has taken it over.
};

/// The one exception that wavepatch throws. `what()` names the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace wavepatch
