#include "meshes/amr/read/averaging.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "core/geometry/patch_grid.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {
namespace {

template <class T>
T* tuple_at(const PackedSamples& samples, const Index3& at) {
  const Box& box = samples.box;
  const Index3 size = box.size();
  return reinterpret_cast<T*>(samples.first) +
         samples.components *
             (at[0] - box.lo[0] + size[0] * (at[1] - box.lo[1] + size[1] * (at[2] - box.lo[2])));
}

template <class From, class To>
void average_as(const PackedSamples& from, const PackedSamples& to, const Index3& below,
                const Index3& above) {
  for_each_index(to.box, [&](const Index3& at) {
    Box near;
    for (int axis = 0; axis < 3; ++axis) {
      near.lo[axis] = std::clamp(at[axis] - below[axis], from.box.lo[axis], from.box.hi[axis] - 1);
      near.hi[axis] =
          std::clamp(at[axis] + above[axis], from.box.lo[axis], from.box.hi[axis] - 1) + 1;
    }
    for (int c = 0; c < to.components; ++c) {
      double sum = 0;
      double count = 0;
      for_each_index(near, [&](const Index3& source) {
        const auto value = static_cast<double>(tuple_at<From>(from, source)[c]);
        sum += std::isnan(value) ? 0 : value;
        count += std::isnan(value) ? 0 : 1;
      });
      tuple_at<To>(to, at)[c] =
          count > 0 ? static_cast<To>(sum / count) : std::numeric_limits<To>::quiet_NaN();
    }
  });
}

template <class T>
void interpolate_as(const PackedSamples& from, const PackedSamples& to, const Box& box,
                    const Index3& ratio) {
  for_each_index(box, [&](const Index3& at) {
    const Box near = points_around({at, {at[0] + 1, at[1] + 1, at[2] + 1}}, ratio);
    for (int c = 0; c < to.components; ++c) {
      double sum = 0;
      for_each_index(near, [&](const Index3& source) {
        double weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
          weight *= 1 - static_cast<double>(std::abs(source[axis] * ratio[axis] - at[axis])) /
                            static_cast<double>(ratio[axis]);
        }
        sum += weight * tuple_at<T>(from, source)[c];
      });
      tuple_at<T>(to, at)[c] = static_cast<T>(sum);
    }
  });
}

}  // namespace

void average_neighbours(const PackedSamples& from, const PackedSamples& to, const Index3& below,
                        const Index3& above) {
  with_type(from.type, [&]<class From>(From /*zero*/) {
    to.type == from.type ? average_as<From, From>(from, to, below, above)
                         : average_as<From, double>(from, to, below, above);
  });
}

void interpolate_points(const PackedSamples& from, const PackedSamples& to, const Box& box,
                        const Index3& ratio) {
  (to.type == Type::float32 ? interpolate_as<float> : interpolate_as<double>)(from, to, box, ratio);
}

Box points_around(const Box& box, const Index3& ratio) {
  constexpr Nodal kAll{true, true, true};
  return samples_on(coarsened(cells_under(box, kAll), ratio), kAll);
}

}  // namespace wavepatch::detail
