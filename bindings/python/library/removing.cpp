#include "bindings/python/library/calls.hpp"

namespace wavepatch::python {

Calls removing_calls() {
  return {};
}

}  // namespace wavepatch::python
