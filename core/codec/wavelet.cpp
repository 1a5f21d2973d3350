#include "core/codec/wavelet.hpp"

#include "core/codec/bound.hpp"
#include "core/codec/entropy/residuals.hpp"
#include "core/codec/exceptions.hpp"
#include "core/codec/inpainting.hpp"
#include "core/codec/lifting.hpp"
#include "core/codec/scan.hpp"
#include "core/codec/zfp_band.hpp"

namespace wavepatch::detail {
namespace {

/// zfp leaves most of its tolerance unused, and correcting a few samples is cheaper than that.
constexpr int kLooserBits = 4;

/// The base level is one band. Finer levels are seven, at the odd positions of one or more axes.
template <class T>
std::vector<ZfpBand> bands_of(T* samples, const PatchShape& shape, int level, int exponent) {
  const Index3 size = size_at_level(shape.size, level);
  const Index3 strides = packed_strides(size, 1);
  // An error in a coarse band spreads over many samples.
  exponent -= level;
  if (level == shape.base_level) return {{shape.type, samples, size, strides, exponent}};
  std::vector<ZfpBand> bands;
  for (int odd_axes = 1; odd_axes < 8; ++odd_axes) {
    ZfpBand band{shape.type, nullptr, {}, {}, exponent};
    T* first = samples;
    for (int axis = 0; axis < 3; ++axis) {
      const int odd = odd_axes >> axis & 1;
      band.size[axis] = (size[axis] + 1 - odd) / 2;
      band.strides[axis] = 2 * strides[axis];
      first += odd * strides[axis];
    }
    band.first = first;
    if (volume(band.size) > 0) bands.push_back(band);
  }
  return bands;
}

/// Copies every 2^levels-th sample of an array of `size` into a packed one.
template <class T>
T* take_subsamples(const T* fine, const Index3& size, int levels, Buffer& coarse) {
  const Box box{{}, size_at_level(size, levels)};
  const ConstView from =
      packed_view(reinterpret_cast<const std::byte*>(fine), {{}, size}, sizeof(T));
  std::byte* to = coarse.reserve(box.volume() * sizeof(T));
  copy_box(subsampled(from, levels), packed_view(to, box, sizeof(T)), box, sizeof(T));
  return coarse.data<T>();
}

/// Reads the bands of a level into `out` and undoes the transform.
template <class T>
T* reconstruct(ByteReader& in, const PatchShape& shape, int level, int exponent,
               const Buffer* coarser, Buffer& out, Scratch& scratch) {
  const Index3 size = size_at_level(shape.size, level);
  T* samples = out.reserve<T>(volume(size));
  for (const ZfpBand& band : bands_of(samples, shape, level, exponent)) {
    get_band(in, band, scratch.coded);
  }
  if (coarser == nullptr) return samples;
  const Box low_pass{{}, size_at_level(size, 1)};
  View even{out.data(), {}, packed_strides(size, sizeof(T))};
  for (std::int64_t& stride : even.strides) stride *= 2;
  copy_box(packed_view(coarser->data(), low_pass, sizeof(T)), even, low_pass, sizeof(T));
  inverse_wavelet(samples, size);
  return samples;
}

/// `corrections` may be null for none.
template <class T>
void finish(const T* filtered, const std::int32_t* corrections, std::int64_t count,
            const MethodHeader& header, T* samples) {
  const auto step = static_cast<T>(header.step);
  const auto lowest = static_cast<T>(header.lowest);
  const auto highest = static_cast<T>(header.highest);
  for (std::int64_t i = 0; i < count; ++i) {
    const T correction = corrections != nullptr ? static_cast<T>(corrections[i]) * step : 0;
    samples[i] = clamped(filtered[i] + correction, lowest, highest);
  }
}

template <class T>
void find_corrections(const T* original, const T* filtered, std::int64_t count,
                      const Bound<T>& bound, std::int32_t* corrections) {
  const T scale = 1 / bound.quantiser_step();
  const T fill = bound.fill;
  for (std::int64_t i = 0; i < count; ++i) {
    const T steps = (original[i] - filtered[i]) * scale;
    const bool usable = (2 * std::abs(steps) < kResidualLimit) & (original[i] != fill);
    corrections[i] = static_cast<std::int32_t>(usable ? steps + std::copysign(T{0.5}, steps) : 0);
  }
}

/// The decoder clamps, so the ends of the range come back exactly if their corrections are rounded
/// outwards. Returns how many of those are not 0.
template <class T>
std::int64_t round_ends_outwards(const T* original, const T* filtered, std::int64_t count,
                                 const Bound<T>& bound, std::int32_t* corrections) {
  constexpr std::int64_t kBlock = 2048;
  const T scale = 1 / bound.quantiser_step();
  std::int64_t corrected = 0;
  for (std::int64_t first = 0; first < count; first += kBlock) {
    const std::int64_t size = std::min(kBlock, count - first);
    const Interval range =
        scan_range(type_of<T>(), reinterpret_cast<const std::byte*>(original + first), size, {});
    if (range.min > bound.lowest && range.max < bound.highest) continue;
    for (std::int64_t i = first; i < first + size; ++i) {
      if (original[i] != bound.lowest && original[i] != bound.highest) continue;
      const int outwards = original[i] == bound.lowest ? -1 : 1;
      const T steps = (original[i] - filtered[i]) * scale * outwards;
      const bool needed = steps > 0 && 2 * steps < kResidualLimit;
      corrections[i] = needed ? static_cast<std::int32_t>(steps + 1) * outwards : 0;
      corrected += needed ? 1 : 0;
    }
  }
  return corrected;
}

/// A flat area at an end of the range needs no corrections if zfp's errors leave it beyond the end.
template <class T>
void push_ends_outwards(T* samples, std::int64_t count, const Bound<T>& bound) {
  for (T& sample : std::span(samples, count)) {
    if (sample == bound.lowest) sample -= bound.tolerance;
    if (sample == bound.highest) sample += bound.tolerance;
  }
}

template <class T>
void put_bands(const LossyInput& input, int exponent, bool push_ends, LevelStreams& streams,
               Scratch& scratch) {
  const PatchShape& shape = input.shape;
  T* samples = scratch.stages[0].reserve<T>(shape.samples(0));
  std::memcpy(samples, input.samples, shape.samples(0) * sizeof(T));
  if (!none_missing(samples, shape.samples(0), Bound<T>(input))) {
    inpaint(samples, shape.size, Bound<T>(input));
  }
  if (push_ends) push_ends_outwards(samples, shape.samples(0), Bound<T>(input));
  for (int level = 0; level <= shape.base_level; ++level) {
    const Index3 size = size_at_level(shape.size, level);
    if (level < shape.base_level) forward_wavelet(samples, size);
    for (const ZfpBand& band : bands_of(samples, shape, level, exponent)) {
      put_band(streams[level], band, scratch.coded);
    }
    samples = take_subsamples(samples, size, 1, scratch.stages[(level + 1) % 2]);
  }
}

struct Outcome {
  std::int64_t exceptions = 0;
  std::int64_t corrections_at_ends = 0;
};

template <class T>
Outcome encode_once(const LossyInput& input, bool push_ends, LevelStreams& streams,
                    Scratch& scratch) {
  const PatchShape& shape = input.shape;
  const Bound<T> bound(input);
  const MethodHeader header{.lowest = bound.lowest,
                            .highest = bound.highest,
                            .step = bound.quantiser_step(),
                            .zfp_exponent = std::ilogb(bound.tolerance) + kLooserBits};
  Bytes& base = streams[shape.base_level];
  put(base, Method::wavelet);
  put(base, static_cast<std::int16_t>(header.zfp_exponent));
  put(base, std::array<T, 3>{bound.lowest, bound.highest, static_cast<T>(header.step)});
  const std::size_t header_size = base.size();
  put_bands<T>(input, header.zfp_exponent, push_ends, streams, scratch);

  const T* original = reinterpret_cast<const T*>(input.samples);
  Outcome outcome;
  for (int level = shape.base_level; level >= 0; --level) {
    const bool is_base = level == shape.base_level;
    ByteReader in(ByteSpan(streams[level]).subspan(is_base ? header_size : 0));
    const Buffer* coarser = is_base ? nullptr : &scratch.stages[(level + 1) % 2];
    T* decoded = reconstruct<T>(in, shape, level, header.zfp_exponent, coarser,
                                scratch.stages[level % 2], scratch);
    const std::int64_t count = shape.samples(level);
    auto* flags = scratch.flags.reserve<std::uint8_t>(count);
    const T* wanted = original;
    if (level > 0) {
      wanted = take_subsamples(original, shape.size, level, scratch.trial[0].work);
      for (std::int64_t i = 0; i < count; ++i) flags[i] = bound.is_regular(wanted[i]) ? 0 : 1;
    } else {
      auto* corrections = scratch.residuals.reserve<std::int32_t>(count);
      find_corrections(original, decoded, count, bound, corrections);
      outcome.corrections_at_ends =
          round_ends_outwards(original, decoded, count, bound, corrections);
      finish(decoded, corrections, count, header, decoded);
      put_residuals(streams[0], corrections, count, scratch.coded);
      flag_misses(original, decoded, count, bound, flags);
    }
    outcome.exceptions = put_exceptions(streams[level], reinterpret_cast<const std::byte*>(wanted),
                                        flags, count, sizeof(T), scratch);
  }
  return outcome;
}

template <class T>
std::int64_t encode(const LossyInput& input, LevelStreams& streams, Scratch& scratch) {
  const Outcome plain = encode_once<T>(input, false, streams, scratch);
  if (plain.corrections_at_ends <= input.shape.samples(0) / 128 + 8) return plain.exceptions;
  // Pushing pays where values are clipped, as rain is, but not where noise or a tail meets the end.
  LevelStreams other(streams.size());
  const Outcome pushed = encode_once<T>(input, true, other, scratch);
  if (total_size(other) >= total_size(streams)) return plain.exceptions;
  streams = std::move(other);
  return pushed.exceptions;
}

template <class T>
void decode(const LevelInput& input, ByteReader& in, DecodedComponent& out, Scratch& scratch) {
  MethodHeader& header = out.header;
  if (input.coarser == nullptr) {
    header.zfp_exponent = in.get<std::int16_t>();
    expect(std::abs(header.zfp_exponent) < 1000, "invalid zfp tolerance");
    header.lowest = in.get<T>();
    header.highest = in.get<T>();
    header.step = in.get<T>();
  }
  const Buffer* coarser = input.coarser != nullptr ? &input.coarser->work : nullptr;
  T* filtered =
      reconstruct<T>(in, input.shape, input.level, header.zfp_exponent, coarser, out.work, scratch);
  const std::int64_t count = input.shape.samples(input.level);
  std::int32_t* corrections = nullptr;
  if (input.level == 0) {
    corrections = scratch.residuals.reserve<std::int32_t>(count);
    get_residuals(in, corrections, count, scratch.coded);
  }
  // Other levels are made from the filtered values: finer ones, and coarser ones from the base.
  out.is_patched = input.level > 0 || input.coarser == nullptr;
  finish(filtered, corrections, count, header,
         out.is_patched ? out.patched.reserve<T>(count) : filtered);
  apply_exceptions(in, input, out, scratch);
}

template <class T>
void coarsen(const PatchShape& shape, int level, const DecodedComponent& finer,
             DecodedComponent& out, Scratch& scratch) {
  const Index3 size = size_at_level(shape.size, level - 1);
  T* bands = take_subsamples(finer.work.data<T>(), size, 0, scratch.stages[0]);
  forward_wavelet(bands, size);
  const std::int64_t count = shape.samples(level);
  T* samples = out.patched.reserve<T>(count);
  out.is_patched = true;
  finish(take_subsamples(bands, size, 1, out.work), nullptr, count, out.header, samples);
  const T* kept = take_subsamples(finer.patched.data<T>(), size, 1, scratch.stages[1]);
  const T fill = Bound<T>::fill_of(shape);
  for (std::int64_t i = 0; i < count; ++i) {
    if (!std::isfinite(kept[i]) || kept[i] == fill) std::memcpy(samples + i, kept + i, sizeof(T));
  }
}

}  // namespace

bool suits_wavelet(const LossyInput& input) {
  return with_float(input.shape.type, [&]<class T>(T /*zero*/) {
    const Bound<T> bound(input);
    const int headroom = std::numeric_limits<T>::max_exponent * 5 / 8;
    // zfp makes small values 0, and each would be an exception if that is the fill value.
    const bool crosses_fill = bound.fill == 0 && bound.lowest < 0 && bound.highest > 0;
    return !input.has_outliers && !crosses_fill && bound.tolerance > std::ldexp(T{1}, -headroom) &&
           bound.tolerance < std::ldexp(T{1}, headroom) &&
           bound.tolerance > 4 * Bound<T>::kEpsilon * bound.largest_magnitude();
  });
}

std::int64_t encode_wavelet(const LossyInput& input, LevelStreams& streams, Scratch& scratch) {
  require_standard_zfp();
  return with_float(input.shape.type,
                    [&]<class T>(T /*zero*/) { return encode<T>(input, streams, scratch); });
}

void decode_wavelet(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                    Scratch& scratch) {
  require_standard_zfp();
  with_float(input.shape.type, [&]<class T>(T /*zero*/) { decode<T>(input, in, out, scratch); });
}

void coarsen_wavelet(const PatchShape& shape, int level, const DecodedComponent& finer,
                     DecodedComponent& out, Scratch& scratch) {
  with_float(shape.type,
             [&]<class T>(T /*zero*/) { coarsen<T>(shape, level, finer, out, scratch); });
}

}  // namespace wavepatch::detail
