#pragma once

#include "measure/errors/whole_fields.hpp"
#include "measure/sweep/round_trip.hpp"

namespace wavepatch::measure {

/// Through the middle of a grid, a block, a variable or the coarsest refinement. Of a large one it
/// shows a part.
Slice slice_of_patches(const Mesh& mesh, const Samples& field, const std::vector<Patch>& patches,
                       RoundTrip& round_trip);

/// The rows that are nearest to a plane through the middle of their places.
Slice slice_of_rows(const FieldPair& pair, const std::vector<std::array<double, 3>>& places);

/// For a pointwise tolerance, under which linear scales would show only the few largest values.
void make_relative(Slice& slice, double tolerance);

}  // namespace wavepatch::measure
