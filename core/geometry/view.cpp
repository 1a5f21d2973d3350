#include "core/geometry/view.hpp"

#include <cstring>

namespace wavepatch::detail {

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
          std::memcpy(target, source, length * sizeof(Word));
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
