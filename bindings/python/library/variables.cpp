#include "bindings/python/library/calls.hpp"

namespace wavepatch::python {

Calls variable_calls() {
  return {};
}

}  // namespace wavepatch::python
