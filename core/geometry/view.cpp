#include "core/geometry/view.hpp"

#include <cstring>

namespace wavepatch::detail {
namespace {

constexpr std::size_t kLine = 64;
constexpr std::int64_t kRowsAhead = 8;

/// The processor does not foresee the jumps between short rows of a large array.
inline void prefetch(const std::byte* row, std::size_t bytes) {
  for (std::size_t at = 0; at < std::min(bytes, 8 * kLine); at += kLine)
    __builtin_prefetch(row + at);
}

/// A patch's rows are so short that calling the C library costs as much as copying them.
inline void copy_row(const std::byte* source, std::byte* target, std::size_t bytes) {
  if (bytes < kLine || bytes > 16 * kLine) {
    std::memcpy(target, source, bytes);
    return;
  }
  for (std::size_t at = 0; at + kLine < bytes; at += kLine)
    std::memcpy(target + at, source + at, kLine);
  std::memcpy(target + bytes - kLine, source + bytes - kLine, kLine);
}

}  // namespace

void copy_box(const ConstView& from, const View& to, const Box& box, std::size_t sample_bytes) {
  if (box.empty()) return;
  with_width(sample_bytes, [&]<class Word>(Word /*zero*/) {
    const std::int64_t length = box.size()[0];
    const std::int64_t from_stride = from.strides[0];
    const std::int64_t to_stride = to.strides[0];
    const bool contiguous = from_stride == sizeof(Word) && to_stride == sizeof(Word);
    for (std::int64_t z = box.lo[2]; z < box.hi[2]; ++z) {
      for (std::int64_t y = box.lo[1]; y < box.hi[1]; ++y) {
        const std::byte* source = from.at({box.lo[0], y, z});
        std::byte* target = to.at({box.lo[0], y, z});
        if (contiguous) {
          if (y + kRowsAhead < box.hi[1]) {
            prefetch(source + kRowsAhead * from.strides[1], length * sizeof(Word));
            prefetch(target + kRowsAhead * to.strides[1], length * sizeof(Word));
          }
          copy_row(source, target, length * sizeof(Word));
          continue;
        }
        for (std::int64_t x = 0; x < length; ++x) {
          std::memcpy(target + x * to_stride, source + x * from_stride, sizeof(Word));
        }
      }
    }
  });
}

void fill_box(SampleBits value, const View& to, const Box& box, std::size_t sample_bytes) {
  copy_box({reinterpret_cast<const std::byte*>(&value), {}, {}}, to, box, sample_bytes);
}

}  // namespace wavepatch::detail
