#include "meshes/amr/read/resampling.hpp"

#include <cstring>
#include <vector>

#include "wavepatch/support/boxes.hpp"

namespace wavepatch::detail {
namespace {

std::int64_t coarser_index(std::int64_t fine, std::int64_t ratio, bool nodal) {
  return floor_divide(fine + (nodal ? ratio / 2 : 0), ratio);
}

}  // namespace

Box coarser_samples(const Box& fine, const Index3& ratio, const Nodal& nodal) {
  Box coarse;
  for (int axis = 0; axis < 3; ++axis) {
    coarse.lo[axis] = coarser_index(fine.lo[axis], ratio[axis], nodal[axis]);
    coarse.hi[axis] = coarser_index(fine.hi[axis] - 1, ratio[axis], nodal[axis]) + 1;
  }
  return coarse;
}

void repeat_coarser(const ConstView& from, const View& to, const Box& box, const Index3& ratio,
                    const Nodal& nodal, std::size_t sample_bytes) {
  std::vector<std::int64_t> offsets;
  for (std::int64_t x = box.lo[0]; x < box.hi[0]; ++x) {
    offsets.push_back((coarser_index(x, ratio[0], nodal[0]) - from.corner[0]) * from.strides[0]);
  }
  with_width(sample_bytes, [&]<class Word>(Word /*zero*/) {
    for (std::int64_t z = box.lo[2]; z < box.hi[2]; ++z) {
      for (std::int64_t y = box.lo[1]; y < box.hi[1]; ++y) {
        const std::byte* row = from.at({from.corner[0], coarser_index(y, ratio[1], nodal[1]),
                                        coarser_index(z, ratio[2], nodal[2])});
        std::byte* target = to.at({box.lo[0], y, z});
        for (std::size_t x = 0; x < offsets.size(); ++x) {
          std::memcpy(target + static_cast<std::int64_t>(x) * to.strides[0], row + offsets[x],
                      sizeof(Word));
        }
      }
    }
  });
}

}  // namespace wavepatch::detail
