#pragma once

#include "wavepatch/view.hpp"

// Data that does not depend on the view, as the readers in ParaView give it.
namespace wavepatch::vtkio {

/// What one process may take.
struct MemoryLimit {
  double bytes = 0;
  /// Levels and regions are then to be had only by turning it off.
  bool is_progressive = false;
  /// This process's, if it is progressive.
  view::Piece piece{};
};

/// Throws, offering a level or fraction that fits.
[[noreturn]] void refuse_size(const ViewSession& session, const view::Measurement& part,
                              double bytes, const MemoryLimit& limit);

inline void require_memory(const ViewSession& session, const view::Measurement& part, double bytes,
                           const MemoryLimit& limit) {
  if (bytes > limit.bytes) refuse_size(session, part, bytes, limit);
}

/// VTK's extents include their ends.
std::array<int, 6> to_extent(const Box& box);
Box from_extent(const int* extent);

/// The points of a grid's `part` in the indices of its level, and their spacing.
struct LevelExtent {
  Box points;
  view::Vector spacing{};
};
LevelExtent level_extent(const ViewSession& session, const view::Measurement& part);

/// What a pipeline asks for of `part`: of a grid the `points` of its level, and otherwise a piece.
/// Nothing if that is empty.
std::optional<view::Measurement> requested_part(const ViewSession& session, view::Measurement part,
                                                const Box& points, const view::Piece& piece);

}  // namespace wavepatch::vtkio
