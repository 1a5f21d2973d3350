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

/// Minus infinity, which selects the first step, if none is.
double requested_time(vtkInformation* output);
view::Piece requested_piece(vtkInformation* output);
void set_output_type(vtkInformation* output, int type);

/// For an output that is split by pieces, and not by extents.
void describe_pieces(vtkInformation* output);

/// Gives a partitioned output as many partitions on every rank, with null for those that a rank
/// lacks. ParaView matches the ranks' partitions by index when it gathers what they draw.
void pad_partitions(vtkInformation* output);

/// The whole extent of an output that is one image or rectilinear grid.
class WholeExtents {
 public:
  void describe(const ViewSession* session, const view::Measurement& part, vtkInformation* output);
  /// Filters do not hear of a whole extent that changes with time, and go on asking for an old one.
  void follow(vtkInformation* output) const;

 private:
  std::vector<Box> announced_;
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
