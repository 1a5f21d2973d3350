#pragma once

#include <vtkInformation.h>

#include "wavepatch/support/measuring.hpp"

// Outputs that do not depend on the view, for the reader and its side outputs alike.
namespace wavepatch::vtkio {

/// The chosen mesh and fields of one step.
struct Selected {
  double time = 0;
  std::int64_t step = -1;
  std::uint64_t token = 0;
  /// The dataset's bytes_read before the step was opened.
  std::uint64_t read_before = 0;
  view::Content content{};
  /// Null if the step lacks the mesh.
  std::shared_ptr<ViewSession> session{};
};

/// Fills an output that is one data set with its requested extent or piece of `part`. Returns the
/// bytes that it takes.
double read_plain(const Selected& selected, view::Measurement part, bool rectilinear,
                  const MemoryLimit& limit, vtkInformation* output);

}  // namespace wavepatch::vtkio
