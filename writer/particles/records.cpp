#include "writer/particles/records.hpp"

#include <numeric>

#include "core/codec/scan.hpp"
#include "core/geometry/view.hpp"

namespace wavepatch::detail {
namespace {

/// Columns that lie side by side in the caller's memory too, as the members of a struct do.
struct Stretch {
  Strided from;
  std::size_t offset;
  std::size_t bytes;
};

std::vector<Stretch> stretches_of(const ParticleWork& work, const Segment& segment) {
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

/// Copies from both ends in moves of a fixed size, which may overlap: faster than the C library.
template <std::size_t kMove>
void copy_stretch(Stretch stretch, std::span<const std::uint16_t> chosen, std::byte* out,
                  std::size_t record_bytes) {
  const std::size_t last = stretch.bytes - kMove;
  for (const std::uint16_t index : chosen) {
    const std::byte* from = stretch.from.at(index);
    for (std::size_t at = 0; at < last; at += kMove) std::memcpy(out + at, from + at, kMove);
    std::memcpy(out + last, from + last, kMove);
    out += record_bytes;
  }
}

}  // namespace

std::byte* pack_records(const ParticleWork& work, const Segment& segment,
                        std::span<const std::uint16_t> chosen, std::byte* out) {
  // Few enough that all stretches find their particles in the cache.
  constexpr std::size_t kBlock = 16;
  const std::vector<Stretch> stretches = stretches_of(work, segment);
  while (!chosen.empty()) {
    const auto block = chosen.first(std::min(kBlock, chosen.size()));
    chosen = chosen.subspan(block.size());
    for (const Stretch& stretch : stretches) {
      for (const std::uint16_t next : chosen.first(std::min(kBlock, chosen.size()))) {
        __builtin_prefetch(stretch.from.at(next));
        __builtin_prefetch(stretch.from.at(next) + stretch.bytes / 2);
        __builtin_prefetch(stretch.from.at(next) + stretch.bytes - 1);
      }
      const auto copy = stretch.bytes >= 16  ? copy_stretch<16>
                        : stretch.bytes >= 8 ? copy_stretch<8>
                        : stretch.bytes >= 4 ? copy_stretch<4>
                                             : copy_stretch<1>;
      copy(stretch, block, out + stretch.offset, work.record_bytes);
    }
    out += block.size() * work.record_bytes;
  }
  return out;
}

std::byte* pack_records(const ParticleWork& work, std::byte* out) {
  std::vector<std::uint16_t> all(Segment::kLongest);
  std::iota(all.begin(), all.end(), 0);
  for (const Segment& segment : work.segments) {
    out = pack_records(work, segment, std::span(all).first(segment.count), out);
  }
  return out;
}

std::vector<Segment> segments_of(const ParticleWork& work, const std::byte* records,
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

Interval scan_column(const ParticleWork& work, std::size_t column) {
  const auto& [field, offset, width, coding, relative] = work.columns[column];
  Buffer buffer;
  Interval range;
  for (const Segment& segment : work.segments) {
    const Box line{{}, {segment.count, 1, 1}};
    const Strided& from = segment.columns[column];
    std::byte* values = buffer.reserve(segment.count * width);
    copy_box({from.first, {}, {from.stride, 0, 0}}, packed_view(values, line, width), line, width);
    range.include(scan_range(coding.type, values, segment.count, coding.fill));
  }
  return range;
}

}  // namespace wavepatch::detail
