#include <cmath>

#include "core/codec/exact.hpp"
#include "core/codec/interp.hpp"
#include "core/codec/patch_codec.hpp"
#include "core/codec/scan.hpp"
#include "core/codec/wavelet.hpp"

namespace wavepatch::detail {
namespace {

std::size_t total_size(const LevelStreams& streams) {
  std::size_t size = 0;
  for (const Bytes& stream : streams) size += stream.size();
  return size;
}

/// A subnormal step would have no reciprocal.
bool can_quantise(Type type, double tolerance) {
  return is_float(type) && tolerance > (type == Type::float32 ? 0x1p-124 : 0x1p-1020);
}

LevelStreams encode_component(const LossyInput& input, Codec codec, Scratch& scratch) {
  const PatchShape& shape = input.shape;
  const std::size_t width = size_of(shape.type);
  const std::size_t raw_size = shape.samples(0) * width;
  LevelStreams streams(shape.base_level + 1);
  if (repeats({input.samples, raw_size}, width)) {
    put(streams.back(), Method::constant);
    put_bytes(streams.back(), input.samples, width);
    return streams;
  }
  if (codec == Codec::none) {
    encode_exact(Method::plain, shape, input.samples, streams, scratch);
    return streams;
  }

  const bool lossy = can_quantise(shape.type, input.tolerance) && !input.range.empty();
  if (lossy) {
    const bool wavelet = codec == Codec::zfp && suits_wavelet(input);
    const std::int64_t exceptions =
        (wavelet ? encode_wavelet : encode_interp)(input, streams, scratch);
    if (exceptions <= shape.samples(0) / 32 + 4 && total_size(streams) < raw_size * 5 / 8 + 64) {
      return streams;
    }
  }
  // A tolerance near the values' precision makes a lossy stream larger than a lossless one.
  LevelStreams exact(streams.size());
  encode_exact(Method::exact, shape, input.samples, exact, scratch);
  return lossy && total_size(streams) < total_size(exact) ? std::move(streams) : std::move(exact);
}

Interval magnitude_range(const PatchShape& shape, std::span<const Interval> ranges,
                         Scratch& scratch) {
  double largest = 0;
  for (const Interval& range : ranges) largest = std::max({largest, -range.min, range.max});
  // Scaling by a power of two keeps the squares from overflowing and changes no digit.
  const double scale = std::ldexp(1.0, largest > 0 ? -std::max(std::ilogb(largest), -1000) : 0);
  const std::int64_t count = shape.samples(0);
  auto* squares = scratch.stages[0].reserve<double>(count);
  std::fill_n(squares, count, 0.0);
  with_type(shape.type, [&]<class T>(T /*zero*/) {
    const bool has_fill = shape.fill.has_value();
    const T fill = from_bits<T>(shape.fill.value_or(0));
    for (std::size_t c = 0; c < ranges.size(); ++c) {
      const T* samples = scratch.components[c].data<T>();
      for (std::int64_t i = 0; i < count; ++i) {
        const double value = static_cast<double>(samples[i]) * scale;
        squares[i] += has_fill && samples[i] == fill ? HUGE_VAL : value * value;
      }
    }
  });
  const Interval range = scan_range(Type::float64, scratch.stages[0].data(), count, std::nullopt);
  if (range.empty()) return range;
  const auto root = [&](double square) {
    return std::min(std::sqrt(square) / scale, std::numeric_limits<double>::max());
  };
  return {root(range.min), root(range.max)};
}

}  // namespace

int choose_base_level(const GridInfo& grid) {
  constexpr std::int64_t kMostBaseSamples = 512;
  Index3 size{};
  for (int axis = 0; axis < 3; ++axis) {
    size[axis] = grid.geometry.points[axis] > 1 ? grid.patch[axis] : 1;
  }
  int level = 0;
  while (level < grid.max_level() && volume(size_at_level(size, level)) > kMostBaseSamples) ++level;
  return level;
}

std::byte* component_buffer(const PatchShape& shape, int component, Scratch& scratch) {
  if (std::ssize(scratch.components) <= component) scratch.components.resize(component + 1);
  return scratch.components[component].reserve(shape.samples(0) * size_of(shape.type));
}

EncodedPatch encode_patch(const PatchShape& shape, Codec codec, std::span<const double> tolerances,
                          Scratch& scratch) {
  EncodedPatch patch;
  patch.chunks.resize(shape.base_level + 1);
  for (std::size_t c = 0; c < tolerances.size(); ++c) {
    const std::byte* samples = scratch.components[c].data();
    const Interval range = scan_range(shape.type, samples, shape.samples(0), shape.fill);
    patch.ranges.push_back(range);
    LevelStreams streams = encode_component({shape, samples, tolerances[c], range}, codec, scratch);
    if (tolerances.size() == 1) {
      patch.chunks = std::move(streams);
      continue;
    }
    for (int level = 0; level <= shape.base_level; ++level) {
      put_sized(patch.chunks[level], streams[level]);
    }
  }
  if (tolerances.size() > 1) {
    patch.ranges.push_back(magnitude_range(shape, patch.ranges, scratch));
    for (Bytes& chunk : patch.chunks) {
      if (all_zero(chunk)) chunk.clear();
    }
  }
  // Chunks are kept until the step is written, so spare capacity would double the memory.
  for (Bytes& chunk : patch.chunks) chunk.shrink_to_fit();
  return patch;
}

}  // namespace wavepatch::detail
