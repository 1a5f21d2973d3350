#pragma once

#include "wavepatch/amr_geometry.hpp"
#include "wavepatch/support/strided_view.hpp"

// From the samples of one refinement to those of a finer one. A sample takes the value of the cell
// that it lies in, and along a nodal axis that of the nearest sample.

namespace wavepatch::detail {

/// The coarser samples whose values the samples in `fine` take.
Box coarser_samples(const Box& fine, const Index3& ratio, const Nodal& nodal);

/// Fills `box` of `to`, which is in the finer indices.
void repeat_coarser(const ConstView& from, const View& to, const Box& box, const Index3& ratio,
                    const Nodal& nodal, std::size_t sample_bytes);

}  // namespace wavepatch::detail
