#include "core/codec/bands.hpp"
#include "core/codec/exact.hpp"
#include "core/codec/excerpts.hpp"
#include "core/codec/interp.hpp"
#include "core/codec/logarithms.hpp"
#include "core/codec/palette.hpp"
#include "core/codec/patch_codec.hpp"
#include "core/codec/wavelet.hpp"

namespace wavepatch::detail {
namespace {

void fill_level(SampleBits value, const LevelInput& input, DecodedComponent& out) {
  const std::int64_t count = input.shape.samples(input.level);
  if (input.destination != nullptr) return input.destination->fill(value, 0, count);
  with_width(size_of(input.shape.type), [&]<class Word>(Word /*zero*/) {
    std::fill_n(out.work.reserve<Word>(count), count, static_cast<Word>(value));
  });
}

void decode_component(const LevelInput& input, ByteSpan stream, DecodedComponent& out,
                      Scratch& scratch) {
  const bool is_base = input.coarser == nullptr;
  out.is_patched = false;
  out.header = is_base ? MethodHeader{} : input.coarser->header;
  if (is_base && stream.empty()) {
    return fill_level(gap_value(input.shape.type, input.shape.fill), input, out);
  }
  ByteReader in(stream);
  if (is_base) out.header.method = in.get<Method>();
  switch (out.header.method) {
    case Method::constant: {
      const std::size_t width = size_of(input.shape.type);
      SampleBits value = 0;
      std::memcpy(&value, is_base ? in.take(width).data() : input.coarser->samples(), width);
      fill_level(value, input, out);
      break;
    }
    case Method::plain:
    case Method::exact:
      decode_exact(input, in, out, scratch);
      break;
    case Method::interp:
      decode_interp(input, in, out, scratch);
      break;
    case Method::bands:
      decode_bands(input, in, out, scratch);
      break;
    case Method::logarithms:
      decode_logarithms(input, in, out, scratch);
      break;
    case Method::palette:
      decode_palette(input, in, out, scratch);
      break;
    case Method::wavelet:
      decode_wavelet({input.shape, input.level, input.coarser}, in, out, scratch);
      if (input.destination != nullptr) {
        input.destination->copy(out.samples(), 0, input.shape.samples(input.level));
      }
      break;
    case Method::excerpts:
      decode_excerpts(input, in, out, scratch);
      break;
    default:
      reject_method(out.header.method);
  }
  expect(in.done(), "a chunk is longer than its contents");
}

}  // namespace

ConstView DecodedLevel::view(int component, const Box& box, Type type) const {
  return packed_view(components[component].samples(), box.at_level(level), size_of(type));
}

std::size_t DecodedLevel::footprint() const {
  std::size_t bytes = sizeof *this;
  for (const DecodedComponent& component : components) {
    bytes += sizeof component + component.work.footprint() + component.patched.footprint();
    if (component.header.palette) bytes += component.header.palette->size();
  }
  return bytes;
}

void decode_level(const PatchShape& shape, ByteSpan chunk, const DecodedLevel* coarser,
                  DecodedLevel& out, Scratch& scratch, std::span<const Destination> destinations) {
  out.level = coarser != nullptr ? coarser->level - 1 : shape.base_level;
  const bool framed = out.components.size() > 1 && !chunk.empty();
  ByteReader in(chunk);
  for (std::size_t c = 0; c < out.components.size(); ++c) {
    const LevelInput input{shape, out.level, coarser != nullptr ? &coarser->components[c] : nullptr,
                           destinations.empty() ? nullptr : &destinations[c]};
    decode_component(input, framed ? in.sized() : chunk, out.components[c], scratch);
  }
}

void coarsen_level(const PatchShape& shape, const DecodedLevel& finer, DecodedLevel& out,
                   Scratch& scratch) {
  out.level = finer.level + 1;
  const Box patch{{}, shape.size};
  const Box box = patch.at_level(out.level);
  const std::size_t width = size_of(shape.type);
  for (int c = 0; c < std::ssize(out.components); ++c) {
    DecodedComponent& component = out.components[c];
    component.header = finer.components[c].header;
    component.is_patched = false;
    if (component.header.method == Method::wavelet) {
      coarsen_wavelet(shape, out.level, finer.components[c], component, scratch);
    } else {
      copy_box(subsampled(finer.view(c, patch, shape.type), 1),
               packed_view(component.work.reserve(box.volume() * width), box, width), box, width);
    }
  }
}

}  // namespace wavepatch::detail
