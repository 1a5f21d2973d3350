#pragma once

#include <vtkErrorCode.h>

#include <optional>
#include <string>
#include <utility>

#include "reader/vtk/progressive_view.hpp"
#include "reader/vtk/timeline.hpp"
#include "vtkWavePatchReader.h"

struct vtkWavePatchReader::Internals {
  std::optional<wavepatch::vtkio::Timeline> timeline;
  bool listing_arrays = false;
  bool rectilinear = false;
  /// So that one cause is not reported for every stage.
  std::string last_error;

  // Of the step that Select() chose.
  std::int64_t step = -1;
  double time = 0;
  std::optional<wavepatch::vtkio::MeshLoader> loader;

  wavepatch::detail::Focus focus;
  std::optional<wavepatch::vtkio::ProgressiveView> view;
  std::int64_t view_step = -1;
  /// The reader's time when Refine() last ran; any later change may call for more passes.
  vtkMTimeType refined_at = 0;
  bool failed = false;
  /// What focus.patches was found for.
  std::string value_query;

  /// Bytes read and memory in use on the other ranks, as of the last pass.
  std::array<double, 2> on_other_ranks{};
  std::string status;

  [[nodiscard]] bool is_showing_selection() const {
    return view && loader && view_step == step && view->loader().grid.name == loader->grid.name;
  }

  [[nodiscard]] std::array<double, 2> on_this_rank() {
    const wavepatch::ReadStatistics read =
        timeline ? timeline->dataset().statistics() : wavepatch::ReadStatistics{};
    return {static_cast<double>(read.bytes_read),
            static_cast<double>(read.cached_bytes) + (view ? view->bytes() : 0)};
  }
};

/// VTK does not expect exceptions; this turns them into its error events.
template <class Work>
bool vtkWavePatchReader::Attempt(const Work& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    if (std::exchange(this->State->last_error, error.what()) != error.what())
      vtkErrorMacro(<< error.what());
    this->SetErrorCode(vtkErrorCode::FileFormatError);
    return false;
  }
}
