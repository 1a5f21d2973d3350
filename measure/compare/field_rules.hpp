#pragma once

#include "measure/compare/findings.hpp"
#include "measure/errors/rules.hpp"

namespace wavepatch::measure {

/// For two fields of those inputs, the original first.
Rules rules_for(const Both<const Samples*>& fields, const Both<const Input*>& inputs);

}  // namespace wavepatch::measure
