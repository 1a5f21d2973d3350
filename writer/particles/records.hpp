#pragma once

#include <span>

#include "writer/step/particle_work.hpp"

// Copies particles between the caller's arrays and packed records.
namespace wavepatch::detail {

/// Writes the records of the particles `chosen` from the segment, and returns their end.
std::byte* pack_records(const ParticleWork& work, const Segment& segment,
                        std::span<const std::uint16_t> chosen, std::byte* out);
/// The same for all of this rank's particles.
std::byte* pack_records(const ParticleWork& work, std::byte* out);

std::vector<Segment> segments_of(const ParticleWork& work, const std::byte* records,
                                 std::int64_t count);

/// Copies a segment's values of one column into `buffer`, and returns them.
std::byte* pack_column(const ParticleWork& work, const Segment& segment, std::size_t column,
                       Buffer& buffer);

/// Of this rank's values, without NaN, infinities and the fill value.
Interval scan_column(const ParticleWork& work, std::size_t column);

}  // namespace wavepatch::detail
