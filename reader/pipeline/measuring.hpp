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

/// The extent that a pipeline asks for of a grid's `part`. Nothing if that is empty.
std::optional<view::Measurement> requested_part(const ViewSession& session,
                                                const view::Measurement& part,
                                                const Request& request);

/// A requested part, for an output of this type.
DataSets read_plain(const ViewSession& session, const view::Measurement& part, DataType type,
                    const MemoryLimit& limit);

}  // namespace wavepatch::vtkio
