#pragma once

#include <span>

#include "writer/step/table_work.hpp"

// Copies rows between the caller's arrays and packed records.
namespace wavepatch::detail {

/// Writes the records of the rows `chosen` from the segment, and returns their end.
std::byte* pack_records(const TableWork& work, const Segment& segment,
                        std::span<const std::uint16_t> chosen, std::byte* out);
/// The same for all of this rank's rows.
std::byte* pack_records(const TableWork& work, std::byte* out);

std::vector<Segment> segments_of(const TableWork& work, const std::byte* records,
                                 std::int64_t count);

/// Copies a segment's values of one column into `buffer`, and returns them.
std::byte* pack_column(const TableWork& work, const Segment& segment, std::size_t column,
                       Buffer& buffer);

/// Of this rank's values, without NaN, infinities and the fill value.
Interval scan_column(const TableWork& work, std::size_t column);

}  // namespace wavepatch::detail
