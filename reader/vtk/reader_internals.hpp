#pragma once

#include <vtkErrorCode.h>

#include <optional>
#include <string>
#include <utility>

#include "reader/vtk/particle_view.hpp"
#include "reader/vtk/progressive_view.hpp"
#include "reader/vtk/timeline.hpp"
#include "vtkWavePatchReader.h"

namespace wavepatch::vtkio {
/// Allocating more would succeed, and the process would be killed while filling it.
double free_memory();
}  // namespace wavepatch::vtkio

struct vtkWavePatchReader::Internals {
  std::optional<wavepatch::vtkio::Timeline> timeline;
  bool listing_arrays = false;
  /// For point, cell and particle arrays: some were named before any was listed, so only those are
  /// wanted.
  std::optional<std::array<bool, 3>> chosen_early;
  bool rectilinear = false;
  /// Empty where a grid is read.
  std::string set_name;
  /// So that one cause is not reported for every stage.
  std::string last_error;

  /// The whole extents of the steps since the last change of a property.
  std::vector<wavepatch::Box> announced;

  // Of the step that Select() chose.
  std::int64_t step = -1;
  double time = 0;
  std::optional<wavepatch::vtkio::MeshLoader> loader;
  std::optional<wavepatch::vtkio::ParticleLoader> particles;

  wavepatch::detail::Focus focus;
  std::optional<wavepatch::vtkio::ProgressiveView> view;
  std::optional<wavepatch::vtkio::ParticleView> particle_view;
  std::int64_t view_step = -1;
  /// The reader's time when Refine() last ran; any later change may call for more passes.
  vtkMTimeType refined_at = 0;
  bool failed = false;
  /// What focus.patches was found for.
  std::string value_query;

  /// Those that changed the output.
  std::int64_t passes = 0;

  /// Of the last uniform output.
  std::optional<int> level;
  std::optional<double> fraction;
  double level_bytes = 0;

  /// Bytes read in all and for this step, files opened, and bytes of memory.
  using Usage = std::array<std::uint64_t, 4>;
  /// As of the last output in pieces.
  Usage on_other_ranks{};
  std::uint64_t read_before_step = 0;
  std::string status;

  [[nodiscard]] bool shows_bare_grid() const { return rectilinear && view && view->is_bare_grid(); }
  [[nodiscard]] bool is_showing_selection() const {
    if (view_step != step) return false;
    if (particles) return particle_view && particle_view->loader().set.info().name == set_name;
    return view && loader && view->loader().grid.name == loader->grid.name;
  }

  [[nodiscard]] Usage on_this_rank() {
    if (!timeline) return {};
    const wavepatch::ReadStatistics read = timeline->dataset().statistics();
    const double shown = view            ? view->bytes()
                         : particle_view ? particle_view->bytes()
                                         : level_bytes;
    return {read.bytes_read, read.bytes_read - read_before_step, read.files_opened,
            read.cached_bytes + static_cast<std::uint64_t>(shown)};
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
