#pragma once

#include <mpi.h>

#include <functional>

namespace wavepatch::detail {

/// Runs `action` at the start of MPI_Finalize, while MPI still works, unless the hook has been
/// destroyed by then. Later hooks run first. Without a running MPI it does nothing.
class FinalizeHook {
 public:
  /// What `action` throws is dropped, since MPI_Finalize cannot pass it on.
  explicit FinalizeHook(std::function<void()> action);
  ~FinalizeHook();
  FinalizeHook(const FinalizeHook&) = delete;
  FinalizeHook& operator=(const FinalizeHook&) = delete;

 private:
  std::function<void()> action_;
  int key_ = MPI_KEYVAL_INVALID;
};

}  // namespace wavepatch::detail
