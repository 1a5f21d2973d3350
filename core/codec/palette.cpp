#include "core/codec/palette.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/codec/exact.hpp"
#include "core/codec/exact_kernels.hpp"

namespace wavepatch::detail {
namespace {

using Index = std::uint16_t;
constexpr std::int64_t kLongestPalette = 1 << 15;

/// Numbers values in the order in which they first come.
template <class Word>
class Numbering {
 public:
  /// For up to so many values.
  explicit Numbering(std::size_t most) : slots_(std::bit_ceil(4 * most), kFree) {}

  Index number_of(Word value) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = (value ^ std::uint64_t{value} >> 32) * 0x9e3779b97f4a7c15U >> 40 & mask;
    while (slots_[slot] != kFree && values_[slots_[slot]] != value) slot = (slot + 1) & mask;
    if (slots_[slot] == kFree) {
      slots_[slot] = static_cast<Index>(values_.size());
      values_.push_back(value);
    }
    return slots_[slot];
  }
  [[nodiscard]] const std::vector<Word>& values() const { return values_; }

 private:
  static constexpr Index kFree = UINT16_MAX;

  std::vector<Index> slots_;
  std::vector<Word> values_;
};

/// How many different values there are, judged by how many of a few samples come once and twice
/// (A. Chao, 1984).
template <class Word>
std::int64_t estimate_values(const Word* samples, std::int64_t count) {
  const auto probes = static_cast<std::int64_t>(2 * std::sqrt(static_cast<double>(count)));
  Numbering<Word> numbering(probes);
  std::vector<int> times(probes);
  const std::uint64_t stretch = count / probes;
  std::uint64_t random = 0;
  for (std::int64_t i = 0; i < probes; ++i) {
    random = random * 0x5851f42d4c957f2dU + 0x14057b7ef767814fU;
    ++times[numbering.number_of(samples[i * stretch + ((random >> 32) * stretch >> 32)])];
  }
  const std::int64_t once = std::ranges::count(times, 1);
  return std::ssize(numbering.values()) + once * once / (2 * std::ranges::count(times, 2) + 1);
}

/// Fills in the indices, and returns the palette. That is empty if it would be too long.
template <class Model, class Word>
std::vector<Word> find_palette(const Word* samples, std::span<Index> indices) {
  const auto most = std::min<std::int64_t>(kLongestPalette, std::ssize(indices) / 8);
  if (estimate_values(samples, std::ssize(indices)) > most) return {};
  Numbering<Word> numbering(most);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    indices[i] = numbering.number_of(samples[i]);
    if (indices[i] >= most) return {};
  }
  std::vector<std::pair<typename Model::Signed, Index>> sorted;
  for (const Word value : numbering.values()) sorted.emplace_back(Model::key(value), sorted.size());
  std::ranges::sort(sorted);
  std::vector<Word> palette;
  std::vector<Index> places(sorted.size());
  for (const auto& [key, number] : sorted) {
    places[number] = static_cast<Index>(palette.size());
    palette.push_back(numbering.values()[number]);
  }
  for (Index& index : indices) index = places[index];
  return palette;
}

PatchShape shape_of_indices(const PatchShape& shape) {
  return {Type::uint16, shape.size, shape.base_level};
}

void expect_exact(ByteReader& in) {
  expect(in.get<Method>() == Method::exact, "a palette or its indices are not exact");
}

std::shared_ptr<const Bytes> get_palette(ByteReader& in, const PatchShape& shape,
                                         Scratch& scratch) {
  const std::uint64_t count = in.varint();
  expect(count > 0 && count <= kLongestPalette, "a palette has an impossible length");
  expect_exact(in);
  DecodedComponent list{{Method::exact}, {}, {}};
  decode_exact({{shape.type, {static_cast<std::int64_t>(count), 1, 1}}, 0, nullptr}, in, list,
               scratch);
  return std::make_shared<Bytes>(list.samples(), list.samples() + count * size_of(shape.type));
}

}  // namespace

std::optional<LevelStreams> encode_palette(const PatchShape& shape, const std::byte* samples,
                                           Scratch& scratch) {
  constexpr std::int64_t kLeastSamples = 512;
  const std::int64_t count = shape.samples(0);
  if (size_of(shape.type) <= sizeof(Index) || count < kLeastSamples) return std::nullopt;
  Buffer& list = scratch.trial[0].work;
  Buffer& indices = scratch.trial[1].work;
  const std::int64_t length =
      with_exact_model(shape.type, [&]<class Model, class Word>(Model /*model*/, Word /*zero*/) {
        const std::vector<Word> palette =
            find_palette<Model>(reinterpret_cast<const Word*>(samples),
                                std::span(indices.reserve<Index>(count), count));
        std::ranges::copy(palette, list.reserve<Word>(palette.size()));
        return std::ssize(palette);
      });
  if (length == 0) return std::nullopt;

  LevelStreams base(1);
  put(base[0], Method::palette);
  put_varint(base[0], length);
  encode_exact(Method::exact, {shape.type, {length, 1, 1}}, list.data(), base, scratch);
  LevelStreams streams(shape.base_level + 1);
  streams.back() = std::move(base[0]);
  encode_exact(Method::exact, shape_of_indices(shape), indices.data(), streams, scratch);
  return streams;
}

void decode_palette(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                    Scratch& scratch) {
  const PatchShape& shape = input.shape;
  if (input.coarser == nullptr) {
    out.header.palette = get_palette(in, shape, scratch);
    expect_exact(in);
  }
  decode_exact({shape_of_indices(shape), input.level, input.coarser}, in, out, scratch);
  const std::span indices(out.work.data<Index>(), shape.samples(input.level));
  const Bytes& palette = *out.header.palette;
  with_width(size_of(shape.type), [&]<class Word>(Word /*zero*/) {
    Index highest = 0;
    for (const Index index : indices) highest = std::max(highest, index);
    expect(highest < palette.size() / sizeof(Word), "an index lies outside its palette");
    std::ranges::transform(
        indices, out.patched.reserve<Word>(indices.size()),
        [first = palette.data()](Index index) { return load<Word>(first + index * sizeof(Word)); });
  });
  out.is_patched = true;
  if (input.destination != nullptr) input.destination->copy(out.samples(), 0, std::ssize(indices));
}

}  // namespace wavepatch::detail
