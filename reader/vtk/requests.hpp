#pragma once

#include <vtkInformation.h>

#include "wavepatch/view.hpp"

// What VTK's pipeline asks of an output, and what the output tells it.
namespace wavepatch::vtkio {

/// Minus infinity, which selects the first step, if no time is requested.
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

}  // namespace wavepatch::vtkio
