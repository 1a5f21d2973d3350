#pragma once

#include <vtkInformation.h>

#include "wavepatch/view.hpp"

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

/// What one process may take.
struct MemoryLimit {
  double bytes = 0;
  /// Levels and regions are then to be had only by turning it off.
  bool is_progressive = false;
};

/// Throws, offering a level or fraction that fits, if `bytes` do not.
void require_memory(const ViewSession& session, const view::Measurement& part, double bytes,
                    const MemoryLimit& limit);

/// Fills an output that is one data set with its requested extent or piece of `part`. Returns the
/// bytes that it takes.
double read_plain(const Selected& selected, view::Measurement part, bool rectilinear,
                  const MemoryLimit& limit, vtkInformation* output);

}  // namespace wavepatch::vtkio
