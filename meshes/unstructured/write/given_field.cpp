#include "meshes/unstructured/write/given_field.hpp"

#include <cmath>

#include "core/codec/bound.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/declare/declare_field.hpp"

namespace wavepatch::detail {

GivenField::GivenField(const FieldInfo& info, const OutputTableField* given, std::int64_t count)
    : info_(info) {
  in_context([&] { return describe_field({}, info.name); },
             [&] {
               for (std::size_t a = 0; given != nullptr && a < given->arrays.size(); ++a) {
                 const RowArray& array = given->arrays[a];
                 if (array.count < 0 || array.count > kMostRows)
                   reject("an array cannot have ", array.count, " values");
                 if (array.count == 0) continue;
                 Memory memory;
                 if (array.stride) memory.strides = {*array.stride, 0, 0};
                 arrays_.push_back({count_, count_ + array.count,
                                    checked_views(info, array.type, array.pointers,
                                                  {{}, {array.count, 1, 1}}, memory)});
                 count_ += array.count;
               }
               if (count_ == count) return;
               reject("it has ", counted(count_, "value"), " for ",
                      counted(count, to_string(info.centering)));
             });
}

void GivenField::gather(int component, std::span<const std::uint32_t> sources,
                        std::byte* out) const {
  with_width(size_of(info_.type), [&]<class Word>(Word /*zero*/) {
    for (std::size_t i = 0; i < sources.size();) {
      const Array& array = *std::ranges::upper_bound(arrays_, sources[i], {}, &Array::end);
      const std::byte* const values = array.components[component].first;
      const std::int64_t stride = array.components[component].strides[0];
      const auto first = static_cast<std::uint32_t>(array.first);
      const auto size = static_cast<std::uint32_t>(array.end - array.first);
      for (; i < sources.size() && sources[i] - first < size; ++i)
        std::memcpy(out + i * sizeof(Word), values + (sources[i] - first) * stride, sizeof(Word));
    }
  });
}

Bytes GivenField::gather(std::span<const std::uint32_t> sources) const {
  const std::size_t each = sources.size() * size_of(info_.type);
  Bytes values(each * info_.components);
  for (int c = 0; c < info_.components; ++c) gather(c, sources, values.data() + c * each);
  return values;
}

void GivenField::append(Bytes values) {
  const std::size_t width = size_of(info_.type);
  const Bytes& kept = appended_.emplace_back(std::move(values));
  const auto count = static_cast<std::int64_t>(kept.size() / width / info_.components);
  arrays_.push_back(
      {count_, count_ + count,
       checked_views(info_, info_.type, {kept.data()}, {{}, {count, 1, 1}}, {.planar = true})});
  count_ += count;
}

template <class Visit>
void GivenField::for_each_stretch(const Visit& visit) const {
  constexpr std::int64_t kStretch = 4096;
  with_float(info_.type, [&]<class T>(T /*zero*/) {
    std::vector<T> values;
    for (const Array& array : arrays_) {
      for (std::int64_t first = 0; first < array.end - array.first; first += kStretch) {
        values.resize(std::min(kStretch, array.end - array.first - first));
        for (int c = 0; c < info_.components; ++c) {
          const ConstView view = array.components[c];
          for (std::int64_t i = 0; i < std::ssize(values); ++i)
            values[i] = load<T>(view.first + (first + i) * view.strides[0]);
          visit(array.first + first, c, values);
        }
      }
    }
  });
}

std::vector<std::array<double, 3>> GivenField::as_points() const {
  std::vector<std::array<double, 3>> points(count_);
  for_each_stretch([&](std::int64_t point, int axis, const auto& values) {
    for (const double value : values) points[point++][axis] = value;
  });
  return points;
}

GivenField::Survey GivenField::survey() const {
  Survey found;
  for_each_stretch([&](std::int64_t /*first*/, int /*axis*/, const auto& values) {
    found.hash = checksum(std::as_bytes(std::span(values)), found.hash);
    if (std::ranges::count_if(values, [](auto value) { return !std::isfinite(value); }) > 0)
      found.is_finite = false;
  });
  return found;
}

}  // namespace wavepatch::detail
