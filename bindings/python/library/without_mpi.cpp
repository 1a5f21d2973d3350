#include "bindings/python/library/communicator.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::python {

CommunicatorPtr communicator_from(std::optional<int> handle) {
  if (handle) detail::fail(ErrorKind::unsupported, "this library was built without MPI");
  return nullptr;
}

}  // namespace wavepatch::python
