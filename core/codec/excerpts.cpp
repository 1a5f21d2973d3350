#include "core/codec/excerpts.hpp"

#include <algorithm>

#include "core/codec/bound.hpp"
#include "core/codec/exact.hpp"
#include "core/codec/exceptions.hpp"
#include "core/codec/excerpt.hpp"

namespace wavepatch::detail {
namespace {

/// In MethodHeader::predictors: `work` has level 0.
constexpr std::uint8_t kHoldsAllSamples = 1;
/// A copy of the base level spares coarse reads the excerpts, if it adds at most this share to
/// them.
constexpr double kLargestBaseShare = 0.125;

struct PlacedExcerpt {
  Box box;
  std::unique_ptr<Excerpt> excerpt;
};

std::vector<ByteSpan> streams_of(const EncodedPatch& patch, std::size_t components,
                                 std::size_t component) {
  std::vector<ByteSpan> streams(patch.chunks.begin(), patch.chunks.end());
  for (ByteSpan& stream : streams) {
    if (components == 1 || stream.empty()) continue;
    ByteReader in(stream);
    for (std::size_t c = 0; c <= component; ++c) stream = in.sized();
  }
  return streams;
}

PatchShape base_as_patch(const PatchShape& shape) {
  return {shape.type, size_at_level(shape.size, shape.base_level), 0, shape.fill};
}

/// The excerpts are followed by the exceptions.
std::vector<PlacedExcerpt> get_excerpts(const PatchShape& shape, ByteReader& in, Scratch& scratch) {
  std::vector<PlacedExcerpt> excerpts;
  std::int64_t room = shape.samples(0);
  for (std::uint64_t left = in.varint(); left > 0; --left) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint64_t first = in.varint();
      const std::uint64_t size = in.varint();
      const auto edge = static_cast<std::uint64_t>(shape.size[axis]);
      expect(first < edge && size > 0 && size <= edge - first, "an excerpt lies outside its patch");
      box.lo[axis] = static_cast<std::int64_t>(first);
      box.hi[axis] = static_cast<std::int64_t>(first + size);
    }
    room -= box.volume();
    expect(room >= 0, "the excerpts have more samples than their patch");
    excerpts.push_back({box, Excerpt::get(in, shape.type, box.size(), scratch)});
  }
  return excerpts;
}

void decode_into(const PatchShape& shape, const std::vector<PlacedExcerpt>& excerpts, Buffer& out,
                 Scratch& scratch) {
  const std::size_t width = size_of(shape.type);
  const Box all{{}, shape.size};
  const View view = packed_view(out.reserve(all.volume() * width), all, width);
  fill_box(gap_value(shape.type, shape.fill), view, all, width);
  for (const PlacedExcerpt& placed : excerpts) placed.excerpt->decode(view, placed.box.lo, scratch);
}

/// Those that a stored component has of a window, in the new patch's indices.
void cut_excerpts(const PatchWindow& window, std::span<const ByteSpan> streams, Scratch& scratch,
                  std::vector<PlacedExcerpt>& out) {
  const auto place = [&](const Box& box) {
    return shifted(shifted(box, negated(window.box.lo)), window.place);
  };
  if (const auto whole = Excerpt::of_patch(window.shape, streams, scratch))
    return out.push_back({place(window.box), whole->narrowed(window.box)});
  ByteReader in(streams.back());
  if (in.done() || in.get<Method>() != Method::excerpts) return;
  if (in.get<std::uint8_t>() != 0) {
    expect(streams.size() > 1, "the excerpts are missing");
    in = ByteReader(streams[streams.size() - 2]);
  }
  for (const PlacedExcerpt& old : get_excerpts(window.shape, in, scratch)) {
    const Box common = old.box.intersection(window.box);
    if (common.empty()) continue;
    const Box inside = shifted(shifted(common, negated(old.box.lo)), old.excerpt->window().lo);
    out.push_back({place(common), old.excerpt->narrowed(inside)});
  }
}

LevelStreams encode_excerpts(const PatchShape& shape, const std::byte* samples,
                             const std::vector<PlacedExcerpt>& excerpts, Scratch& scratch) {
  Bytes body;
  put_varint(body, excerpts.size());
  for (const PlacedExcerpt& placed : excerpts) {
    for (int axis = 0; axis < 3; ++axis) {
      put_varint(body, placed.box.lo[axis]);
      put_varint(body, placed.box.size()[axis]);
    }
    placed.excerpt->put(body, scratch);
  }
  // Whatever the excerpts do not give becomes an exception, so the result is exact by construction.
  Buffer& decoded = scratch.trial[0].work;
  decode_into(shape, excerpts, decoded, scratch);
  const std::int64_t count = shape.samples(0);
  auto* flags = scratch.flags.reserve<std::uint8_t>(count);
  with_width(size_of(shape.type), [&]<class Word>(Word /*zero*/) {
    const auto* wanted = reinterpret_cast<const Word*>(samples);
    const Word* found = decoded.data<Word>();
    for (std::int64_t i = 0; i < count; ++i) flags[i] = wanted[i] != found[i] ? 1 : 0;
  });
  put_exceptions(body, samples, flags, count, size_of(shape.type), scratch);

  LevelStreams base(1);
  if (shape.base_level > 0) {
    take_level(shape, samples, shape.base_level, decoded);
    encode_exact(Method::exact, base_as_patch(shape), decoded.data(), base, scratch);
  }
  const bool is_apart =
      shape.base_level > 0 &&
      static_cast<double>(base[0].size()) <= kLargestBaseShare * static_cast<double>(body.size());
  LevelStreams streams(shape.base_level + 1);
  put(streams.back(), Method::excerpts);
  put<std::uint8_t>(streams.back(), is_apart ? 1 : 0);
  put_bytes(streams.back(), is_apart ? base[0] : body);
  if (is_apart) streams[shape.base_level - 1] = std::move(body);
  return streams;
}

}  // namespace

void shrink_to_excerpts(const PatchShape& shape, std::size_t components,
                        std::span<const PatchWindow> windows, Scratch& scratch,
                        EncodedPatch& patch) {
  std::vector<Bytes> chunks(patch.chunks.size());
  for (std::size_t c = 0; c < components; ++c) {
    std::vector<PlacedExcerpt> excerpts;
    for (const PatchWindow& window : windows)
      cut_excerpts(window, streams_of(*window.patch, components, c), scratch, excerpts);
    LevelStreams streams;
    for (const ByteSpan exact : streams_of(patch, components, c))
      streams.emplace_back(exact.begin(), exact.end());
    if (!excerpts.empty()) {
      LevelStreams other = encode_excerpts(shape, scratch.components[c].data(), excerpts, scratch);
      if (total_size(other) < total_size(streams)) streams = std::move(other);
    }
    for (std::size_t level = 0; level < chunks.size(); ++level)
      components == 1 ? put_bytes(chunks[level], streams[level])
                      : put_sized(chunks[level], streams[level]);
  }
  for (Bytes& chunk : chunks) {
    if (components > 1 && all_zero(chunk)) chunk.clear();
    chunk.shrink_to_fit();
  }
  patch.chunks = std::move(chunks);
}

void decode_excerpts(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                     Scratch& scratch) {
  const PatchShape& shape = input.shape;
  expect(is_float(shape.type), "a lossy method is used on integers");
  const std::uint8_t is_apart = input.coarser == nullptr ? in.get<std::uint8_t>() : 0;
  expect(is_apart <= (shape.base_level > 0 ? 1 : 0), "the excerpts are missing");
  const std::size_t bytes = shape.samples(0) * size_of(shape.type);
  if (is_apart != 0) {
    expect((out.header.method = in.get<Method>()) == Method::exact, "the base level is not exact");
    decode_exact({base_as_patch(shape), 0, nullptr, input.destination}, in, out, scratch);
    out.header = {Method::excerpts};
    return;
  }
  if (out.header.predictors == kHoldsAllSamples) {
    if (input.level == 0 && input.destination != nullptr)
      return input.destination->copy(input.coarser->work.data(), 0, shape.samples(0));
    std::memcpy(out.work.reserve(bytes), input.coarser->work.data(), bytes);
  } else {
    decode_into(shape, get_excerpts(shape, in, scratch), out.work, scratch);
    apply_exceptions(in, {shape, 0, nullptr}, out, scratch);
    out.header.predictors = kHoldsAllSamples;
  }
  out.is_patched = input.level > 0;
  if (out.is_patched) take_level(shape, out.work.data(), input.level, out.patched);
  if (input.destination != nullptr)
    input.destination->copy(out.samples(), 0, shape.samples(input.level));
}

}  // namespace wavepatch::detail
