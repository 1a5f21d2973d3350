#include "writer/mpi/finalize_hook.hpp"

#include <utility>

#include "wavepatch/mpi.hpp"
#include "wavepatch/support/ranks.hpp"
#include "writer/mpi/status.hpp"

namespace wavepatch::detail {

FinalizeHook::FinalizeHook(std::function<void()> action) : action_(std::move(action)) {
  if (!mpi_is_running()) return;
  // MPI_Finalize first deletes the attributes of MPI_COMM_SELF.
  const auto on_delete = [](MPI_Comm /*self*/, int key, void* value, void* /*state*/) {
    auto& hook = *static_cast<FinalizeHook*>(value);
    hook.key_ = MPI_KEYVAL_INVALID;
    // Taken out first, since it may destroy the hook.
    if (const auto due = std::exchange(hook.action_, nullptr)) Failure().guard(due);
    return MPI_Comm_free_keyval(&key);
  };
  check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key_, nullptr));
  check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, key_, this));
}

FinalizeHook::~FinalizeHook() {
  action_ = nullptr;
  if (key_ != MPI_KEYVAL_INVALID) MPI_Comm_delete_attr(MPI_COMM_SELF, key_);
}

}  // namespace wavepatch::detail
