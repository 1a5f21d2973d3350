#include "writer/tables/records.hpp"

#include <numeric>

#include "core/codec/scan.hpp"
#include "wavepatch/support/strided_view.hpp"
#include "writer/tables/scattered_copy.hpp"

namespace wavepatch::detail {
namespace {

/// Columns that lie side by side in the caller's memory too, as the members of a struct do.
struct Stretch {
  Strided from;
  std::size_t offset;
  std::size_t bytes;
};

std::vector<Stretch> stretches_of(const TableWork& work, const Segment& segment) {
  std::vector<Stretch> stretches;
  for (std::size_t c = 0; c < work.columns.size(); ++c) {
    const Strided& from = segment.columns[c];
    if (c == 0 || from.stride != stretches.back().from.stride ||
        from.first != stretches.back().from.first + stretches.back().bytes) {
      stretches.push_back({from, work.columns[c].offset, 0});
    }
    stretches.back().bytes += work.columns[c].width;
  }
  return stretches;
}

}  // namespace

std::byte* pack_records(const TableWork& work, const Segment& segment,
                        std::span<const std::uint16_t> chosen, std::byte* out) {
  // Few enough that all stretches find their rows in the cache.
  constexpr std::size_t kBlock = 128;
  const std::vector<Stretch> stretches = stretches_of(work, segment);
  while (!chosen.empty()) {
    const std::size_t count = std::min(kBlock, chosen.size());
    for (const Stretch& stretch : stretches) {
      copy_scattered(stretch.from, stretch.bytes, chosen, count, out + stretch.offset,
                     work.record_bytes);
    }
    chosen = chosen.subspan(count);
    out += count * work.record_bytes;
  }
  return out;
}

std::byte* pack_records(const TableWork& work, std::byte* out) {
  std::vector<std::uint16_t> all(Segment::kLongest);
  std::iota(all.begin(), all.end(), 0);
  for (const Segment& segment : work.segments) {
    out = pack_records(work, segment, std::span(all).first(segment.count), out);
  }
  return out;
}

std::vector<Segment> segments_of(const TableWork& work, const std::byte* records,
                                 std::int64_t count) {
  const auto stride = static_cast<std::int64_t>(work.record_bytes);
  std::vector<Segment> segments;
  for (std::int64_t start = 0; start < count; start += Segment::kLongest) {
    segments.push_back({start, std::min(Segment::kLongest, count - start), {}});
    for (const Column& column : work.columns) {
      segments.back().columns.push_back({records + start * stride + column.offset, stride});
    }
  }
  return segments;
}

std::byte* pack_column(const TableWork& work, const Segment& segment, std::size_t column,
                       Buffer& buffer) {
  const std::size_t width = work.columns[column].width;
  const Box line{{}, {segment.count, 1, 1}};
  const Strided& from = segment.columns[column];
  std::byte* values = buffer.reserve(segment.count * width);
  copy_box({from.first, {}, {from.stride, 0, 0}}, packed_view(values, line, width), line, width);
  return values;
}

Interval scan_column(const TableWork& work, std::size_t column) {
  const ColumnCoding& coding = work.columns[column].coding;
  Buffer buffer;
  Interval range;
  for (const Segment& segment : work.segments) {
    range.include(scan_range(coding.type, pack_column(work, segment, column, buffer), segment.count,
                             coding.fill));
  }
  return range;
}

}  // namespace wavepatch::detail
