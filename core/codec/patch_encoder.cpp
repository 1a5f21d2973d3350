#include <cmath>

#include "core/codec/bands.hpp"
#include "core/codec/exact.hpp"
#include "core/codec/interp.hpp"
#include "core/codec/logarithms.hpp"
#include "core/codec/magnitudes.hpp"
#include "core/codec/palette.hpp"
#include "core/codec/patch_codec.hpp"
#include "core/codec/scan.hpp"
#include "core/codec/wavelet.hpp"

namespace wavepatch::detail {
namespace {

bool is_lossy(const LossyInput& input, double pointwise) {
  // A subnormal step would have no reciprocal.
  const double least = input.shape.type == Type::float32 ? 0x1p-124 : 0x1p-1020;
  return is_float(input.shape.type) && (input.tolerance > least || pointwise > 0);
}

/// Returns how many different values had to be stored as exceptions.
std::int64_t encode_lossy(const LossyInput& input, Codec codec, LevelStreams& streams,
                          Scratch& scratch) {
  if (codec == Codec::zfp && suits_wavelet(input)) return encode_wavelet(input, streams, scratch);
  const std::optional<std::int64_t> exceptions = encode_bands(input, streams, scratch);
  return exceptions ? *exceptions : encode_interp(input, streams, scratch);
}

LevelStreams encode_lossless(const PatchShape& shape, const std::byte* samples, Scratch& scratch) {
  LevelStreams exact(shape.base_level + 1);
  encode_exact(Method::exact, shape, samples, exact, scratch);
  std::optional<LevelStreams> palette = encode_palette(shape, samples, scratch);
  // It has to pay for coarse reads, which take in the whole palette.
  const bool pays = palette && total_size(*palette) < total_size(exact) - total_size(exact) / 8;
  return pays ? std::move(*palette) : std::move(exact);
}

LevelStreams encode_component(const LossyInput& input, Codec codec, double pointwise,
                              Scratch& scratch) {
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

  std::optional<std::int64_t> exceptions;
  if (is_lossy(input, pointwise) && !input.range.empty()) {
    exceptions = pointwise > 0 ? encode_logarithms(input, pointwise, streams, scratch)
                               : encode_lossy(input, codec, streams, scratch);
  }
  if (exceptions && *exceptions <= shape.samples(0) / 32 + 4 &&
      total_size(streams) < raw_size * 5 / 8 + 64) {
    return streams;
  }
  // A tolerance near the values' precision makes a lossy stream larger than a lossless one.
  LevelStreams exact = encode_lossless(shape, input.samples, scratch);
  const bool is_smaller = exceptions && total_size(streams) < total_size(exact);
  return is_smaller ? std::move(streams) : std::move(exact);
}

/// Narrows the input's range to the samples that lie in `valid`.
void leave_out_outliers(const Interval& valid, LossyInput& input) {
  if (input.range.min >= valid.min && input.range.max <= valid.max) return;
  const PatchShape& shape = input.shape;
  const Interval limits = with_float(shape.type, [&]<class T>(T /*zero*/) {
    constexpr T kInfinity = std::numeric_limits<T>::infinity();
    return Interval{std::nextafter(static_cast<T>(valid.min), -kInfinity),
                    std::nextafter(static_cast<T>(valid.max), kInfinity)};
  });
  input.range =
      scan_range_inside(shape.type, {input.samples, shape.samples(0)}, shape.fill, limits);
  input.has_outliers = true;
}

/// Both zeros count as a fill value of 0, and runs of them are cheap only if their bits are the
/// same.
void unify_zeros(const PatchShape& shape, std::byte* samples) {
  with_float(shape.type, [&]<class T>(T /*zero*/) {
    const T fill = Bound<T>::fill_of(shape);
    if (fill != 0) return;
    for (T& sample : std::span(reinterpret_cast<T*>(samples), shape.samples(0))) {
      sample = sample == 0 ? fill : sample;
    }
  });
}

/// From a few samples and the range if those show that there are no markers, and else from all.
Extremes extremes_of(const LossyInput& input) {
  const PatchShape& shape = input.shape;
  const std::int64_t count = shape.samples(0);
  Extremes extremes;
  with_float(shape.type, [&]<class T>(T /*zero*/) {
    std::array<T, 64> few{};
    // The stride is odd, so that it does not stay in one column.
    const std::int64_t stride = (count / std::ssize(few) * 15 / 16) | 1;
    for (std::int64_t i = 0; i < std::ssize(few); ++i) {
      few[i] = reinterpret_cast<const T*>(input.samples)[std::min(i * stride, count - 1)];
    }
    extremes.scan(shape.type, {std::as_bytes(std::span(few)).data(), std::ssize(few)}, shape.fill);
  });
  if (input.range.empty()) return extremes;
  if (input.range.min < input.range.max && !extremes.rule_out_markers(input.range)) {
    extremes.scan(shape.type, {input.samples, count}, shape.fill);
  }
  extremes.include(input.range.min);
  extremes.include(input.range.max);
  return extremes;
}

bool is_nearly_constant(const LossyInput& input) {
  const double width = input.range.max - input.range.min;
  if (input.has_outliers || !(width > 0 && width < 2 * input.tolerance)) return false;
  return with_float(input.shape.type, [&]<class T>(T /*zero*/) {
    return none_missing(reinterpret_cast<const T*>(input.samples), input.shape.samples(0),
                        Bound<T>(input));
  });
}

/// The base stream of a constant that can stand for all samples, or nothing.
Bytes constant_stream(const LossyInput& input, const Interval& whole_field) {
  return with_float(input.shape.type, [&]<class T>(T /*zero*/) {
    const Bound<T> bound(input);
    const bool has_lowest = input.range.min <= whole_field.min;
    const bool has_highest = input.range.max >= whole_field.max;
    T value = bound.lowest + (bound.highest - bound.lowest) / 2;
    if (has_lowest) value = bound.lowest;
    if (has_highest) value = bound.highest;
    Bytes stream;
    if (!(has_lowest && has_highest) && value != bound.fill &&
        value - bound.lowest < bound.tolerance && bound.highest - value < bound.tolerance) {
      put(stream, Method::constant);
      put(stream, value);
    }
    return stream;
  });
}

Bytes with_stream_replaced(ByteSpan chunk, std::size_t components, std::size_t component,
                           ByteSpan stream) {
  if (components == 1) return {stream.begin(), stream.end()};
  Bytes replaced;
  ByteReader in(chunk);
  for (std::size_t c = 0; c < components; ++c) {
    const ByteSpan old = chunk.empty() ? chunk : in.sized();
    put_sized(replaced, c == component ? stream : old);
  }
  return all_zero(replaced) ? Bytes() : replaced;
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
                          Scratch& scratch, std::span<const Interval> valid_ranges,
                          double pointwise) {
  std::vector<const std::byte*> components;
  EncodedPatch patch;
  patch.chunks.resize(shape.base_level + 1);
  for (std::size_t c = 0; c < tolerances.size(); ++c) {
    const std::byte* samples = scratch.components[c].data();
    const Interval range = scan_range(shape.type, samples, shape.samples(0), shape.fill);
    patch.ranges.push_back(range);
    components.push_back(samples);
    LossyInput input{shape, samples, pointwise > 0 ? 0 : tolerances[c], range};
    if (codec != Codec::none && is_lossy(input, pointwise)) {
      unify_zeros(shape, scratch.components[c].data());
      // A marker of the whole field is one in each patch too, since the rest is no wider there.
      leave_out_outliers(valid_ranges.empty()
                             ? patch.extremes.emplace_back(extremes_of(input)).valid_range()
                             : valid_ranges[c],
                         input);
      if (is_nearly_constant(input)) patch.nearly_constant.push_back(static_cast<int>(c));
    }
    LevelStreams streams = encode_component(input, codec, pointwise, scratch);
    if (tolerances.size() == 1) {
      patch.chunks = std::move(streams);
      continue;
    }
    for (int level = 0; level <= shape.base_level; ++level) {
      put_sized(patch.chunks[level], streams[level]);
    }
  }
  if (tolerances.size() > 1) {
    patch.ranges.push_back(magnitude_range(shape.type, components, shape.samples(0), shape.fill,
                                           patch.ranges, scratch.stages[0]));
    for (Bytes& chunk : patch.chunks) {
      if (all_zero(chunk)) chunk.clear();
    }
  }
  // Chunks are kept until the step is written, so spare capacity would double the memory.
  for (Bytes& chunk : patch.chunks) chunk.shrink_to_fit();
  return patch;
}

void flatten_patch(const PatchShape& shape, std::span<const double> tolerances,
                   std::span<const Interval> valid_ranges, EncodedPatch& patch) {
  for (const int c : std::exchange(patch.nearly_constant, {})) {
    const Bytes base =
        constant_stream({shape, nullptr, tolerances[c], patch.ranges[c]}, valid_ranges[c]);
    for (int level = 0; !base.empty() && level <= shape.base_level; ++level) {
      patch.chunks[level] = with_stream_replaced(patch.chunks[level], tolerances.size(), c,
                                                 level == shape.base_level ? base : ByteSpan());
    }
  }
}

}  // namespace wavepatch::detail
