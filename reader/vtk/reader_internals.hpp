#pragma once

#include <vtkErrorCode.h>
#include <vtkTimeStamp.h>

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "reader/vtk/measuring.hpp"
#include "reader/vtk/ranks.hpp"
#include "reader/vtk/requests.hpp"
#include "vtkWavePatchReader.h"
#include "wavepatch/support/mesh_choice.hpp"
#include "wavepatch/support/timeline.hpp"

struct vtkWavePatchReader::Internals {
  std::optional<wavepatch::vtkio::Timeline> timeline;
  bool listing_arrays = false;
  /// For point, cell and particle arrays: some were named before any was listed, so only those are
  /// wanted.
  std::optional<std::array<bool, 3>> chosen_early;
  wavepatch::vtkio::MeshChoice mesh;
  /// Progressive is on, and the data is not small.
  bool is_picture = false;
  /// So that one cause is not reported for every stage.
  std::string last_error;
  /// Those that it has warned of.
  std::set<std::string> unreadable_meshes;

  /// What the output shows. Side outputs may be at other steps.
  wavepatch::vtkio::Selected current;

  // Of an output that is not a picture.
  wavepatch::vtkio::WholeExtents extents;
  std::optional<wavepatch::view::Measurement> part_shown;
  double part_bytes = 0;

  // Of a picture.
  std::vector<wavepatch::view::Drawing> drawings;
  std::optional<double> time_drawn;
  bool saving = false;
  /// What all ranks can spare for the picture while it is being saved.
  std::optional<double> saving_budget;
  bool has_warned_of_blur = false;
  wavepatch::view::Piece piece;
  vtkTimeStamp changed_at;
  /// How often the picture has changed.
  std::int64_t changes = 0;
  bool failed = false;

  /// Bytes read in all and for this step, files opened, chunks decoded, and bytes of memory.
  using Usage = std::array<std::uint64_t, 5>;
  /// As of the last picture.
  Usage on_other_ranks{};
  std::uint64_t read_before_step = 0;
  std::string status;

  [[nodiscard]] int output_type(bool partitioned) const {
    if (!mesh.particles.empty()) return VTK_POLY_DATA;
    if (partitioned) return VTK_PARTITIONED_DATA_SET;
    return mesh.rectilinear ? VTK_RECTILINEAR_GRID : VTK_IMAGE_DATA;
  }

  /// Null if none has been read.
  [[nodiscard]] const wavepatch::view::Picture* picture() const {
    return is_picture && current.session ? current.session->shown() : nullptr;
  }

  void picture_has_changed() {
    changed_at.Modified();
    ++changes;
  }

  [[nodiscard]] Usage on_this_rank() {
    if (!timeline) return {};
    const wavepatch::ReadStatistics read = timeline->dataset().statistics();
    const double shown = picture() != nullptr ? picture()->bytes : is_picture ? 0 : part_bytes;
    return {read.bytes_read, read.bytes_read - read_before_step, read.files_opened,
            read.chunks_decoded, read.cached_bytes + static_cast<std::uint64_t>(shown)};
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
