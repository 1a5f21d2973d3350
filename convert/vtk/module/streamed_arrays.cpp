#include "convert/vtk/module/streamed_arrays.hpp"

namespace wavepatch::convert {

using namespace detail;

void StreamedArrays::add(adapt::ArrayShape shape, const Box& box, FileArray samples) {
  arrays_.push_back({std::move(shape), box, std::move(samples)});
}

void StreamedArrays::add_placeholders(adapt::GridPiece& piece) const {
  for (const Array& array : arrays_) {
    piece.arrays[array.shape].pointers.assign(array.shape.components, &array.zero);
    piece.shape.arrays.push_back(array.shape);
  }
  std::sort(piece.shape.arrays.begin(), piece.shape.arrays.end());
}

void StreamedArrays::replace_placeholders(OutputStep& step) {
  const auto replace = [this](OutputBox& output) {
    if (output.pointers.empty()) return;
    const auto array = std::ranges::find_if(
        arrays_, [&](const Array& one) { return &one.zero == output.pointers[0]; });
    if (array == arrays_.end()) return;
    output.pointers.clear();
    output.source = [this, from = &*array, corner = output.memory.array.value().lo](Box box,
                                                                                    void* out) {
      for (int axis = 0; axis < 3; ++axis) {
        box.lo[axis] += from->box.lo[axis] - corner[axis];
        box.hi[axis] += from->box.lo[axis] - corner[axis];
      }
      copy(*from, box, static_cast<std::byte*>(out));
    };
  };
  for (OutputGrid& grid : step.grids) {
    for (OutputField& field : grid.fields) std::ranges::for_each(field.boxes, replace);
  }
}

void StreamedArrays::copy(const Array& array, const Box& box, std::byte* out) {
  constexpr std::int64_t kBandBytes = 16 << 20;
  const std::size_t width = size_of(array.shape.type);
  if (band_array_ != &array || !band_.contains(box)) {
    const auto box_bytes = static_cast<std::int64_t>(box.volume() * width * array.shape.components);
    band_array_ = nullptr;
    band_ = box;
    band_.hi[0] = std::min(array.box.hi[0], box.hi[0] + kBandBytes / box_bytes * box.size()[0]);
    views_ = array.samples.load(band_, buffer_);
    band_array_ = &array;
  }
  for (const ConstView& component : views_) {
    copy_box(component, packed_view(out, box, width), box, width);
    out += box.volume() * width;
  }
}

}  // namespace wavepatch::convert
