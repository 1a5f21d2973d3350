#include "wavepatch/support/strided_view.hpp"

#include <cstring>

#include "core/geometry/rows.hpp"

namespace wavepatch::detail {

void copy_box(const ConstView& from, const View& to, const Box& box, std::size_t sample_bytes) {
  if (box.empty()) return;
  const Index3 size = box.size();
  const auto width = static_cast<std::int64_t>(sample_bytes);
  const std::int64_t from_stride = from.strides[0];
  const std::int64_t to_stride = to.strides[0];
  if (from_stride == width && to_stride == width && size[0] > 1) {
    return copy_rows({from.at(box.lo), box.lo, from.strides}, {to.at(box.lo), box.lo, to.strides},
                     size[0] * width, size[1], size[2]);
  }
  with_width(sample_bytes, [&]<class Word>(Word /*zero*/) {
    const std::int64_t length = size[0];
    for (std::int64_t z = box.lo[2]; z < box.hi[2]; ++z) {
      for (std::int64_t y = box.lo[1]; y < box.hi[1]; ++y) {
        const std::byte* source = from.at({box.lo[0], y, z});
        std::byte* target = to.at({box.lo[0], y, z});
        for (std::int64_t x = 0; x < length; ++x) {
          std::memcpy(target + x * to_stride, source + x * from_stride, sizeof(Word));
        }
      }
    }
  });
}

void fill_box(SampleBits value, const View& to, const Box& box, std::size_t sample_bytes) {
  if (box.empty()) return;
  // Copies of the first row are far faster than single samples.
  const Box row{box.lo, {box.hi[0], box.lo[1] + 1, box.lo[2] + 1}};
  copy_box({reinterpret_cast<const std::byte*>(&value), {}, {}}, to, row, sample_bytes);
  const ConstView filled{to.at(box.lo), box.lo, {to.strides[0], 0, 0}};
  copy_box(filled, to, {{box.lo[0], box.lo[1] + 1, box.lo[2]}, {box.hi[0], box.hi[1], row.hi[2]}},
           sample_bytes);
  copy_box(filled, to, {{box.lo[0], box.lo[1], row.hi[2]}, box.hi}, sample_bytes);
}

}  // namespace wavepatch::detail
