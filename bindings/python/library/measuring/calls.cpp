#include "bindings/python/library/calls.hpp"

namespace wavepatch::python {

Calls measuring_calls() {
  return {};
}

}  // namespace wavepatch::python
