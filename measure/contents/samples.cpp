#include "measure/contents/samples.hpp"

#include <cmath>

#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::measure {

using namespace detail;

Samples::Samples(FieldInfo info) : stored_(std::move(info)) {
  stored_.tolerance.resize(stored_.components);
  packing_ = Packing::of(stored_);
}

Samples Samples::described_as(FieldInfo info) const {
  Samples copy(std::move(info));
  copy.layers = layers;
  return copy;
}

std::int64_t Samples::count() const {
  std::int64_t samples = 0;
  for (const Layer& layer : layers) samples += layer.boxes.volume();
  return samples * stored_.components;
}

const std::byte* Samples::read_stored(int layer, const Box& box, Buffer& buffer) const {
  std::byte* out = buffer.reserve(box.volume() * stored_.components * size_of(stored_.type));
  if (!box.empty()) layers[layer].read(box, out);
  return out;
}

const std::byte* Samples::read_values(int layer, const Box& box, Buffer& buffer) const {
  if (!packing_) return read_stored(layer, box, buffer);
  Buffer numbers;
  return as_values(read_stored(layer, box, numbers), box, buffer);
}

const std::byte* Samples::as_values(const std::byte* numbers, const Box& box,
                                    Buffer& buffer) const {
  if (!packing_) return numbers;
  const std::int64_t values = box.volume() * stored_.components;
  packing_->unpack(numbers, values, buffer.reserve(values * size_of(info().type)));
  return buffer.data();
}

Samples Samples::picked(std::span<const std::int64_t> chosen) const {
  Buffer buffer;
  const std::byte* from = read_stored(0, row_of(rows()), buffer);
  Bytes numbers(chosen.size() * stored_.components * size_of(stored_.type));
  with_width(size_of(stored_.type), [&]<class Word>(Word /*zero*/) {
    auto* to = reinterpret_cast<Word*>(numbers.data());
    for (int c = 0; c < stored_.components; ++c, from += rows() * sizeof(Word)) {
      for (const std::int64_t row : chosen) *to++ = load<Word>(from + row * sizeof(Word));
    }
  });
  Samples copy(stored_);
  copy.hold(std::move(numbers), std::ssize(chosen));
  return copy;
}

void Samples::hold(Bytes numbers, std::int64_t count) {
  const auto read = [held = std::make_shared<const Bytes>(std::move(numbers)), count,
                     width = size_of(stored_.type),
                     components = stored_.components](const Box& box, std::byte* out) {
    for (int c = 0; c < components; ++c, out += box.volume() * width)
      std::memcpy(out, held->data() + (c * count + box.lo[0]) * width, box.volume() * width);
  };
  layers = {{only_box(row_of(count)), read}};
}

BoxList only_box(const Box& box) {
  return box.empty() ? BoxList() : BoxList({box});
}

Distance distances_on(const Geometry& geometry, Centering centering) {
  return [geometry, centering](int axis, std::int64_t index) {
    const std::vector<double>& places = geometry.coordinates[axis];
    if (places.empty()) return std::abs(geometry.spacing[axis]);
    if (centering == Centering::point) return std::abs(places.at(index) - places.at(index - 1));
    return std::abs(places.at(index + 1) - places.at(index - 1)) / 2;
  };
}

Distance even_distances(const std::array<double, 3>& spacing) {
  return [spacing](int axis, std::int64_t /*index*/) { return std::abs(spacing[axis]); };
}

}  // namespace wavepatch::measure
