#include "core/geometry/rows.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/geometry/rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::int64_t kLine = 64;
constexpr std::int64_t kRowsAhead = 24;

HWY_INLINE void copy_line(const std::byte* source, std::byte* target) {
  const hn::CappedTag<std::uint8_t, kLine> d;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < kLine; at += hn::Lanes(d)) {
    hn::StoreU(hn::LoadU(d, reinterpret_cast<const std::uint8_t*>(source) + at), d,
               reinterpret_cast<std::uint8_t*>(target) + at);
  }
}

void copy_all(const ConstView from, const View to, std::int64_t bytes, std::int64_t rows,
              std::int64_t planes) {
  // A patch's rows are so short that calling the C library costs as much as copying them.
  const bool by_lines = bytes >= kLine && bytes <= 16 * kLine;
  // The processor does not foresee the jumps between short rows of a large array.
  const ConstView sparse = from.strides[1] == bytes ? to : from;
  std::int64_t y_ahead = kRowsAhead % rows;
  std::int64_t z_ahead = kRowsAhead / rows;
  for (std::int64_t z = 0; z < planes; ++z) {
    const std::byte* source = from.first + z * from.strides[2];
    std::byte* target = to.first + z * to.strides[2];
    for (std::int64_t y = 0; y < rows; ++y) {
      const std::byte* in = source + y * from.strides[1];
      std::byte* out = target + y * to.strides[1];
      const std::byte* ahead = z_ahead < planes ? sparse.first + y_ahead * sparse.strides[1] +
                                                      z_ahead * sparse.strides[2]
                                                : in;
      if (++y_ahead == rows) {
        y_ahead = 0;
        ++z_ahead;
      }
      __builtin_prefetch(ahead + bytes - 1);
      if (!by_lines) {
        std::memcpy(out, in, bytes);
        continue;
      }
      for (std::int64_t at = 0; at + kLine < bytes; at += kLine) {
        __builtin_prefetch(ahead + at);
        copy_line(in + at, out + at);
      }
      __builtin_prefetch(ahead + bytes - kLine);
      copy_line(in + bytes - kLine, out + bytes - kLine);
    }
  }
}

}  // namespace wavepatch::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail {

HWY_EXPORT(copy_all);

void copy_rows(const ConstView& from, const View& to, std::int64_t bytes, std::int64_t rows,
               std::int64_t planes) {
  HWY_DYNAMIC_DISPATCH(copy_all)(from, to, bytes, rows, planes);
}

}  // namespace wavepatch::detail
#endif
