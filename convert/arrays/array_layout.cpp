#include "convert/arrays/array_layout.hpp"

#include <algorithm>

namespace wavepatch::convert {

using namespace detail;

double array_bytes(const ArrayLayout& layout) {
  double bytes = static_cast<double>(size_of(layout.type)) * layout.components;
  for (const std::int64_t samples : layout.size) bytes *= static_cast<double>(samples);
  return bytes;
}

std::string describe_array_size(const ArrayLayout& layout) {
  const double bytes = array_bytes(layout);
  return concat(layout.size, ' ', layout.type,
                layout.components > 1 ? concat(" with ", layout.components, " components") : "",
                " take ",
                bytes < 0x1p63 ? concat(static_cast<std::uint64_t>(bytes)) : concat(bytes));
}

void check_data_size(const ArrayLayout& layout, std::uint64_t file_size) {
  const std::uint64_t present = file_size - layout.header_bytes;
  if (array_bytes(layout) == static_cast<double>(present)) return;
  reject("its size is wrong: it has ", present, " bytes of data, but ",
         describe_array_size(layout));
}

void read_array_bytes(const File& file, const ArrayLayout& layout, std::uint64_t at,
                      std::span<std::byte> out) {
  constexpr std::uint64_t kMarkerPairBytes = 8;
  const std::uint64_t length = layout.subrecord_bytes;
  if (length == 0) return file.read(layout.header_bytes + at, out);
  while (!out.empty()) {
    const std::size_t count = std::min<std::uint64_t>(out.size(), length - at % length);
    file.read(layout.header_bytes + at + at / length * kMarkerPairBytes, out.first(count));
    out = out.subspan(count);
    at += count;
  }
}

std::vector<ConstView> load_box(const File& file, const ArrayLayout& layout, const Box& box,
                                Buffer& buffer) {
  struct Axis {
    int number;  // 3 is the component.
    std::int64_t first, count, length;
  };
  std::array<Axis, 4> axes{Axis{3, 0, layout.components, layout.components}};
  for (int a = 0; a < 3; ++a) axes[a + 1] = {a, box.lo[a], box.size()[a], layout.size[a]};
  if (layout.fortran_order) std::reverse(axes.begin(), axes.end());

  const auto width = static_cast<std::int64_t>(size_of(layout.type));
  std::array<std::int64_t, 4> strides{};
  std::int64_t bytes = width;
  std::int64_t run_bytes = width;
  bool contiguous = true;
  for (const Axis& axis : axes) {
    strides[axis.number] = bytes;
    bytes *= axis.count;
    if (contiguous) run_bytes = bytes;
    contiguous = contiguous && axis.count == axis.length;
  }

  std::byte* samples = buffer.reserve(bytes);
  for (std::int64_t at = 0; at < bytes; at += run_bytes) {
    std::int64_t offset = 0;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      offset = offset * axis->length + axis->first + at / strides[axis->number] % axis->count;
    }
    read_array_bytes(file, layout, offset * width, {samples + at, samples + at + run_bytes});
  }
  for (std::int64_t at = 0; layout.big_endian && at < bytes; at += width) {
    std::reverse(samples + at, samples + at + width);
  }
  std::vector<ConstView> views(layout.components);
  for (int c = 0; c < layout.components; ++c) {
    views[c] = {samples + c * strides[3], box.lo, {strides[0], strides[1], strides[2]}};
  }
  return views;
}

}  // namespace wavepatch::convert
