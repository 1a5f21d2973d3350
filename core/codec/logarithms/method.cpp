#include "core/codec/bands.hpp"
#include "core/codec/exceptions.hpp"
#include "core/codec/interp.hpp"
#include "core/codec/logarithms.hpp"
#include "core/codec/logarithms/transform.hpp"
#include "core/codec/scan.hpp"

namespace wavepatch::detail {
namespace {

PatchShape shape_of_logarithms(const PatchShape& shape) {
  return {Type::float64, shape.size, shape.base_level};
}

std::span<std::byte> bytes_of_signs(std::uint64_t* signs, std::int64_t count) {
  return {reinterpret_cast<std::byte*>(signs), static_cast<std::size_t>(count + 7) / 8};
}

/// Signs come in runs, so their changes are stored. It destroys `signs`.
void put_signs(Bytes& out, std::uint64_t* signs, std::int64_t count, Packer& packer) {
  std::uint64_t last = 0;
  for (std::uint64_t& word : std::span(signs, sign_words(count)))
    word ^= word << 1 | std::exchange(last, word >> 63);
  if (count % 64 != 0) signs[count / 64] &= (std::uint64_t{1} << count % 64) - 1;
  packer.put(out, bytes_of_signs(signs, count));
}

const std::uint64_t* get_signs(ByteReader& in, std::int64_t count, Scratch& scratch) {
  const std::span signs(scratch.signs.reserve<std::uint64_t>(sign_words(count)), sign_words(count));
  signs.back() = 0;
  scratch.packer.get(in, bytes_of_signs(signs.data(), count));
  std::uint64_t last = 0;
  for (std::uint64_t& word : signs) {
    word ^= last;
    for (int distance = 1; distance < 64; distance *= 2) word ^= word << distance;
    last = word >> 63;
  }
  return signs.data();
}

/// Leaves the logarithms as the samples of `out`.
void decode_inner(const LevelInput& input, ByteSpan stream, DecodedComponent& out,
                  Scratch& scratch) {
  const PatchShape shape = shape_of_logarithms(input.shape);
  ByteReader in(stream);
  if (input.coarser == nullptr) out.header.inner_method = in.get<Method>();
  const Method method = out.header.inner_method;
  if (method != Method::bands && method != Method::interp) reject_method(method);
  const auto decode = method == Method::bands ? decode_bands : decode_interp;
  decode({shape, input.level, input.coarser}, in, out, scratch);
  expect(in.done(), "a chunk is longer than its contents");
}

/// Decodes the logarithms as a reader will, and returns a flag for each sample that they miss.
Buffer find_misses(const LossyInput& input, double pointwise, const LevelStreams& logarithms,
                   Scratch& scratch) {
  const PatchShape& shape = input.shape;
  DecodedComponent* level = nullptr;
  for (int number = shape.base_level; number >= 0; --number) {
    const DecodedComponent* coarser = std::exchange(level, &scratch.trial[number % 2]);
    level->header = coarser != nullptr ? coarser->header : MethodHeader{};
    level->is_patched = false;
    decode_inner({shape, number, coarser}, logarithms[number], *level, scratch);
  }
  const LogTransform transform{shape.type, input.range, shape.fill};
  const std::int64_t count = shape.samples(0);
  std::byte* decoded = scratch.logarithms.data();
  transform.inverse(reinterpret_cast<const double*>(scratch.trial[0].samples()),
                    scratch.signs.data<std::uint64_t>(), count, decoded);
  Buffer flags;
  transform.flag_misses(input.samples, decoded, count, pointwise,
                        flags.reserve<std::uint8_t>(count));
  return flags;
}

}  // namespace

std::optional<std::int64_t> encode_logarithms(const LossyInput& input, double pointwise,
                                              LevelStreams& streams, Scratch& scratch) {
  const PatchShape& shape = input.shape;
  const LogTransform transform{shape.type, input.range, shape.fill};
  const double tolerance = transform.tolerance_for(pointwise);
  if (tolerance <= 0) return std::nullopt;
  auto* const logarithms = scratch.logarithms.reserve<double>(shape.samples(0));
  auto* const signs = scratch.signs.reserve<std::uint64_t>(sign_words(shape.samples(0)));
  transform.forward(input.samples, shape.samples(0), tolerance, logarithms, signs);

  const PatchShape inner_shape = shape_of_logarithms(shape);
  const std::byte* bytes = scratch.logarithms.data();
  const LossyInput inner{inner_shape, bytes, tolerance,
                         scan_range(Type::float64, bytes, shape.samples(0), {})};
  if (!(inner.range.min < inner.range.max)) return std::nullopt;
  LevelStreams inner_streams(streams.size());
  std::optional<std::int64_t> exceptions = encode_bands(inner, inner_streams, scratch);
  if (!exceptions) exceptions = encode_interp(inner, inner_streams, scratch);
  const Buffer misses = find_misses(input, pointwise, inner_streams, scratch);

  put(streams.back(), Method::logarithms);
  with_float(shape.type, [&]<class T>(T /*zero*/) {
    put(streams.back(),
        std::array{static_cast<T>(input.range.min), static_cast<T>(input.range.max)});
  });
  std::int64_t missed = 0;
  for (int level = 0; level <= shape.base_level; ++level) {
    const std::int64_t count = shape.samples(level);
    const std::byte* samples = input.samples;
    const auto* flags = misses.data<std::uint8_t>();
    if (level > 0) {
      take_level(shape, input.samples, level, scratch.trial[0].work);
      take_level({Type::uint8, shape.size}, misses.data(), level, scratch.flags);
      samples = scratch.trial[0].work.data();
      flags = scratch.flags.data<std::uint8_t>();
      transform.forward(samples, count, tolerance, logarithms, signs);
    }
    put_sized(streams[level], inner_streams[level]);
    put_signs(streams[level], signs, count, scratch.packer);
    missed = std::max(missed, put_exceptions(streams[level], samples, flags, count,
                                             size_of(shape.type), scratch));
  }
  return *exceptions + missed;
}

void decode_logarithms(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                       Scratch& scratch) {
  const PatchShape& shape = input.shape;
  if (input.coarser == nullptr) {
    out.header.range = with_float(shape.type, [&]<class T>(T /*zero*/) {
      return Interval{in.get<T>(), in.get<T>()};
    });
  }
  decode_inner(input, in.sized(), out, scratch);
  const std::int64_t count = shape.samples(input.level);
  const auto* logarithms = reinterpret_cast<const double*>(out.samples());
  // The next finer level needs `work` as it is.
  out.is_patched = out.is_patched || input.level > 0;
  std::byte* samples = (out.is_patched ? out.patched : out.work).reserve(count * sizeof(double));
  LogTransform{shape.type, out.header.range, shape.fill}.inverse(
      logarithms, get_signs(in, count, scratch), count, samples);
  if (input.destination != nullptr) input.destination->copy(samples, 0, count);
  apply_exceptions(in, input, out, scratch);
}

}  // namespace wavepatch::detail
