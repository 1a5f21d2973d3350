#include "idx/write/window.hpp"

namespace wavepatch::idx {

void with_shared_window(const detail::Ranks& /*ranks*/, std::int64_t /*bytes*/,
                        const std::function<void(const Window&)>& /*work*/) {
  detail::fail(ErrorKind::unsupported,
               "writing IDX from several ranks needs MPI, which this wavepatch was built without");
}

}  // namespace wavepatch::idx
