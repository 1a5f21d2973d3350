#pragma once

#include <tuple>

#include "wavepatch/adapt/grid_layout.hpp"
#include "wavepatch/adapt/request.hpp"

// How far neighbours may differ on a face of points that they share.
namespace wavepatch::adapt {

struct Mismatch {
  double gap = 0;
  std::string message;
  /// The largest fraction of a value that any gap is.
  double fraction = 0;
};

/// The widest, by the piece's place in Input::grids, its float array and the component.
using Mismatches = std::map<std::tuple<std::size_t, ArrayShape, int>, Mismatch>;

/// A few units in the last place of a float of that size.
double round_off(Type type, double size);

/// Throws for a mismatch that exceeds both the field's tolerance and the round-off of its largest
/// values. It reads the arrays only if some rank has a mismatch. Collective.
void check_faces(const detail::Ranks& ranks, const std::vector<AssembledGrid>& grids,
                 const StepRequest& request, const std::vector<GridPiece>& pieces,
                 const Mismatches& mismatches);

}  // namespace wavepatch::adapt
