#pragma once

#include <string>

#include "wavepatch/output_step.hpp"

namespace wavepatch::python {

/// A box that is read on demand. The file has it packed from `offset` on, with the components of a
/// sample side by side.
OutputBox box_in_file(const Box& box, Type type, std::int64_t components, const std::string& file,
                      std::int64_t offset);

}  // namespace wavepatch::python
