#pragma once

#include "wavepatch/pipeline/host.hpp"

// Data that does not depend on the view, for the reader's own output and its side outputs alike.
namespace wavepatch::vtkio {

/// What one process may take.
struct MemoryLimit {
  double bytes = 0;
  /// Levels and regions are then to be had only by turning it off.
  bool is_progressive = false;
  /// This process's, if it is progressive.
  view::Piece piece{};
};

/// Throws unless `bytes` fit, offering a level or fraction that does.
void require_memory(const ViewSession& session, const view::Measurement& part, double bytes,
                    const MemoryLimit& limit);

/// What a pipeline asks for of `part`: of a grid an extent of its level, and otherwise a piece.
/// Nothing if that is empty.
std::optional<view::Measurement> requested_part(const ViewSession& session, view::Measurement part,
                                                const Request& request);

/// A requested part as one data set.
DataSets read_plain(const ViewSession& session, const view::Measurement& part, bool rectilinear,
                    const MemoryLimit& limit);

}  // namespace wavepatch::vtkio
