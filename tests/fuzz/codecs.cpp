// An input is a patch's shape, and then its chunks from coarse to fine with a mark between them.
#include <hwy/targets.h>

#include <cmath>

#include "core/codec/excerpts.hpp"
#include "tests/fuzz/targets.hpp"

namespace wavepatch::fuzz {
namespace {

/// Unlike a length, a mark stays right when bytes are inserted.
constexpr std::string_view kMark = "\xfe|\xfd";

struct Preamble {
  std::uint8_t type;
  std::array<std::uint8_t, 3> size;
  std::uint8_t base_level;
  std::uint8_t components;
  std::uint8_t has_fill;
  std::uint8_t instruction_set;

  [[nodiscard]] PatchShape shape() const {
    PatchShape shape{static_cast<Type>(type % 10),
                     {size[0] % 160 + 1, size[1] % 34 + 1, size[2] % 18 + 1},
                     base_level % 4};
    if (has_fill % 2 == 1) shape.fill = to_sample(std::int64_t{3}, shape.type);
    return shape;
  }
  [[nodiscard]] int component_count() const { return components % 2 + 1; }
};

/// Decoding straight into part of an array has to give what decoding and copying does.
void decode_in_place(const PatchShape& shape, ByteSpan chunk, const DecodedLevel& coarser,
                     const DecodedLevel& expected) {
  const std::size_t width = size_of(shape.type);
  const Box patch{{}, shape.size};
  const Box wanted{{shape.size[0] / 3, 0, shape.size[2] / 2}, shape.size};
  std::vector<Bytes> direct(expected.components.size(), Bytes(wanted.volume() * width));
  std::vector<Bytes> copied = direct;
  std::vector<Destination> destinations;
  for (int c = 0; c < std::ssize(direct); ++c) {
    destinations.emplace_back(packed_view(direct[c].data(), wanted, width), patch, wanted, width);
    copy_box(expected.view(c, patch, shape.type), packed_view(copied[c].data(), wanted, width),
             wanted, width);
  }
  Scratch scratch;
  DecodedLevel unused;
  unused.components.resize(direct.size());
  decode_level(shape, chunk, &coarser, unused, scratch, destinations);
  require(direct == copied, "decoding in place gives other samples");
}

void decode(ByteSpan input, Method method) {
  static const std::vector<std::int64_t> instruction_sets = hwy::SupportedAndGeneratedTargets();
  const auto preamble = ByteReader(input).get<Preamble>();
  hwy::SetSupportedTargetsForTest(
      instruction_sets[preamble.instruction_set % instruction_sets.size()]);
  const PatchShape shape = preamble.shape();
  std::string_view rest = text_of(input.subspan(sizeof preamble));
  // Each target keeps to its method, so that the others do not take up its time.
  if (method != Method::exact) {
    expect(preamble.component_count() == 1 && rest.starts_with(static_cast<char>(method)),
           "it has another method");
  }

  // All memory is new and of just the right size, so that ASan sees its ends.
  std::vector<DecodedLevel> levels(shape.base_level + 3);
  for (DecodedLevel& level : levels) level.components.resize(preamble.component_count());
  for (int level = shape.base_level; level >= 0; --level) {
    Scratch scratch;
    const ByteSpan stream = bytes_of(rest.substr(0, rest.find(kMark)));
    rest.remove_prefix(std::min(stream.size() + kMark.size(), rest.size()));
    Buffer chunk;
    std::copy(stream.begin(), stream.end(), chunk.reserve(stream.size()));
    decode_level(shape, {chunk.data(), stream.size()},
                 level == shape.base_level ? nullptr : &levels[level + 1], levels[level], scratch);
    if (level == 0 && shape.base_level > 0) {
      decode_in_place(shape, {chunk.data(), stream.size()}, levels[1], levels[0]);
    }
    for (int above = level + 1; level == shape.base_level && above < std::ssize(levels); ++above) {
      coarsen_level(shape, levels[above - 1], levels[above], scratch);
    }
  }
}

/// Waves with noise of the given height, a NaN and a run of the fill value.
void put_samples(const PatchShape& shape, double noise, std::byte* out) {
  with_type(shape.type, [&]<class T>(T /*zero*/) {
    std::int64_t i = 0;
    for_each_index({{}, shape.size}, [&](const Index3& at) {
      double value = 50 + 40 * std::sin(0.2 * at[0] + 0.1 * at[1] + 0.3 * at[2]);
      value += noise * static_cast<double>(i * i * 7919 % 1009) / 1009;
      if (i == 5 && is_float(shape.type)) value = NAN;
      reinterpret_cast<T*>(out)[i] = static_cast<T>(i / 4 == 3 ? 3 : value);
      ++i;
    });
  });
}

Bytes as_input(const Preamble& preamble, const EncodedPatch& patch) {
  Bytes input;
  put(input, preamble);
  for (int level = preamble.shape().base_level; level >= 0; --level) {
    put_bytes(input, patch.chunks[level]);
    if (level > 0) put_bytes(input, bytes_of(kMark));
  }
  return input;
}

Bytes encode(const Preamble& preamble, Codec codec, double tolerance, double noise,
             double pointwise = 0) {
  const PatchShape shape = preamble.shape();
  Scratch scratch;
  const std::vector<double> tolerances(preamble.component_count(), tolerance);
  for (int c = 0; c < preamble.component_count(); ++c) {
    put_samples(shape, noise, component_buffer(shape, c, scratch));
  }
  const EncodedPatch patch = encode_patch(shape, codec, tolerances, scratch, {}, pointwise);
  return as_input(preamble, patch);
}

Bytes encode_few_values(const Preamble& preamble) {
  const PatchShape shape = preamble.shape();
  Scratch scratch;
  auto* samples = reinterpret_cast<double*>(component_buffer(shape, 0, scratch));
  for (std::int64_t i = 0; i < shape.samples(0); ++i) samples[i] = std::sqrt(i * i % 101);
  const EncodedPatch patch = encode_patch(shape, Codec::interp, std::array{0.0}, scratch);
  require(patch.chunks.back()[0] == static_cast<std::byte>(Method::palette), "it has no palette");
  return as_input(preamble, patch);
}

/// The upper corner of a lossy patch that is larger by 3 along each axis.
Bytes encode_excerpt(const Preamble& preamble, double tolerance) {
  const PatchShape shape = preamble.shape();
  PatchShape larger = shape;
  for (std::int64_t& edge : larger.size) edge += 3;
  Scratch scratch;
  put_samples(larger, 0.5, component_buffer(larger, 0, scratch));
  const PatchWindow window{
      larger,
      std::make_shared<EncodedPatch>(encode_patch(larger, Codec::interp, {&tolerance, 1}, scratch)),
      {{3, 3, 3}, larger.size}};
  std::vector<DecodedLevel> levels(shape.base_level + 1);
  for (int level = shape.base_level; level >= 0; --level) {
    levels[level].components.resize(1);
    decode_level(larger, window.patch->chunks[level],
                 level == shape.base_level ? nullptr : &levels[level + 1], levels[level], scratch);
  }
  const std::size_t width = size_of(shape.type);
  copy_box(levels[0].view(0, {{}, larger.size}, shape.type),
           packed_view(component_buffer(shape, 0, scratch), window.box, width), window.box, width);
  EncodedPatch patch = encode_patch(shape, Codec::interp, std::array{0.0}, scratch);
  shrink_to_excerpts(shape, 1, {&window, 1}, scratch, patch);
  return as_input(preamble, patch);
}

constexpr std::array<std::array<std::uint8_t, 3>, 5> kSizes{
    {{130, 0, 0}, {16, 12, 0}, {8, 6, 4}, {33, 9, 5}, {4, 20, 9}}};

Target lossy_target(Codec codec, Method method) {
  Target target{{}, [=](ByteSpan input) { decode(input, method); }};
  std::uint8_t n = 0;
  for (const Type type : {Type::float32, Type::float64}) {
    for (const auto& size : kSizes) {
      const bool is_double = type == Type::float64;
      for (const double tolerance : {1.0, 0.01, is_double ? 1e-5 : 1e-3, is_double ? 1e-9 : 1e-4}) {
        ++n;
        const auto base_level = static_cast<std::uint8_t>(n % 5 % 3);
        const Preamble preamble{static_cast<std::uint8_t>(type), size, base_level, 0, n, n};
        Bytes seed = encode(preamble, codec, tolerance, n % 2 * 0.5,
                            method == Method::logarithms ? tolerance / 2 : 0);
        // The encoder takes another method where that is smaller.
        if (seed[sizeof preamble] == static_cast<std::byte>(method)) target.seeds.push_back(seed);
      }
    }
  }
  return target;
}

}  // namespace

/// Also plain and constant patches, palettes, excerpts, and those with two components.
Target exact_target(const fs::path& /*folder*/) {
  Target target{{}, [](ByteSpan input) { decode(input, Method::exact); }};
  for (std::uint8_t n = 0; n < 30; ++n) {
    const auto third = static_cast<std::uint8_t>(n / 10);
    target.seeds.push_back(encode({n, kSizes[n % 3], third, third, n, n},
                                  n % 7 == 0 ? Codec::none : Codec::interp, 0, third));
  }
  for (std::uint8_t n = 0; n < 6; ++n) {
    const auto type = static_cast<std::uint8_t>(n % 2 == 0 ? Type::float32 : Type::float64);
    const auto base_level = static_cast<std::uint8_t>(n / 2);
    target.seeds.push_back(
        encode_excerpt({type, kSizes[3], base_level, 0, n, n}, n == 5 ? 1e-9 : 0.1));
  }
  target.seeds.push_back(
      encode_few_values({static_cast<std::uint8_t>(Type::float64), kSizes[3], 1, 0, 0, 0}));
  target.seeds.push_back(encode({0, {0, 0, 0}, 1, 0, 0, 0}, Codec::interp, 0, 0));
  return target;
}

Target bands_target(const fs::path& /*folder*/) {
  return lossy_target(Codec::interp, Method::bands);
}

Target logarithms_target(const fs::path& /*folder*/) {
  return lossy_target(Codec::interp, Method::logarithms);
}

Target interp_target(const fs::path& /*folder*/) {
  return lossy_target(Codec::interp, Method::interp);
}

Target wavelet_target(const fs::path& /*folder*/) {
  return lossy_target(Codec::zfp, Method::wavelet);
}

}  // namespace wavepatch::fuzz
