#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "wavepatch/support/sample.hpp"
#include "wavepatch/types.hpp"

namespace wavepatch::detail {

/// One component of a strided array.
template <class Byte>
struct BasicView {
  Byte* first = nullptr;  ///< The sample at `corner`.
  Index3 corner{};
  Index3 strides{};  ///< In bytes.

  [[nodiscard]] Byte* at(const Index3& index) const {
    return first + (index[0] - corner[0]) * strides[0] + (index[1] - corner[1]) * strides[1] +
           (index[2] - corner[2]) * strides[2];
  }
  // NOLINTNEXTLINE(google-explicit-constructor): adds const, as a pointer does.
  operator BasicView<const std::byte>() const { return {first, corner, strides}; }
};
using View = BasicView<std::byte>;
using ConstView = BasicView<const std::byte>;

inline Index3 packed_strides(const Index3& size, std::size_t sample_bytes) {
  const auto x = static_cast<std::int64_t>(sample_bytes);
  return {x, x * size[0], x * size[0] * size[1]};
}

template <class Byte>
BasicView<Byte> packed_view(Byte* data, const Box& box, std::size_t sample_bytes) {
  return {data, box.lo, packed_strides(box.size(), sample_bytes)};
}

/// A view per component of the caller's array for `box`. `pointers` has one entry for all
/// components, or one for each. Throws if the description is impossible.
template <class Byte>
std::vector<BasicView<Byte>> component_views(std::span<Byte* const> pointers, const Box& box,
                                             const Memory& memory, std::size_t sample_bytes,
                                             int components) {
  const Box array = memory.array.value_or(box);
  if (!array.contains(box)) reject("the array ", array, " does not contain the box ", box);
  const bool separate = pointers.size() != 1;
  if (separate && pointers.size() != static_cast<std::size_t>(components)) {
    reject("there are ", pointers.size(), " pointers for ", components, " components");
  }
  if (memory.planar && memory.strides && !separate && components > 1) {
    reject("planar components with strides need a pointer each");
  }
  const bool interleaved = !separate && !memory.planar;
  const Index3 strides = memory.strides.value_or(
      packed_strides(array.size(), sample_bytes * (interleaved ? components : 1)));
  const std::size_t component_stride = sample_bytes * (interleaved ? 1 : array.volume());

  std::vector<BasicView<Byte>> views;
  for (int c = 0; c < components; ++c) {
    Byte* pointer = pointers[separate ? c : 0];
    if (pointer == nullptr) reject("the pointer for the box ", box, " is null");
    views.push_back({pointer + (separate ? 0 : c * component_stride), array.lo, strides});
  }
  return views;
}

void copy_box(const ConstView& from, const View& to, const Box& box, std::size_t sample_bytes);
void fill_box(SampleBits value, const View& to, const Box& box, std::size_t sample_bytes);

/// Every 2^levels-th sample of `fine`, whose corner is a multiple of that, in coarse indices.
inline ConstView subsampled(ConstView fine, int levels) {
  for (int axis = 0; axis < 3; ++axis) {
    fine.corner[axis] >>= levels;
    fine.strides[axis] *= std::int64_t{1} << levels;
  }
  return fine;
}

}  // namespace wavepatch::detail
