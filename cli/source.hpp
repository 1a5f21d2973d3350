#pragma once

#include <functional>
#include <vector>

#include "core/geometry/view.hpp"
#include "core/util/buffer.hpp"
#include "wavepatch/info.hpp"

namespace wavepatch::cli {

/// One step of the input, cut down to what was asked for, in indices that start at 0.
struct Source {
  /// Its tolerances are the errors that the samples already have.
  StepInfo info;
  /// Reads a box of a field into the buffer, and returns a view per component.
  std::function<std::vector<detail::ConstView>(int grid, int field, const Box&, detail::Buffer&)>
      load;
};

}  // namespace wavepatch::cli
