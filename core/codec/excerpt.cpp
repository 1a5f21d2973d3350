#include "core/codec/excerpt.hpp"

#include "core/codec/bands/excerpt.hpp"
#include "core/codec/interp_excerpt.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {

std::unique_ptr<Excerpt> Excerpt::of_patch(const PatchShape& shape,
                                           std::span<const ByteSpan> streams, Scratch& scratch) {
  if (streams.back().empty()) return nullptr;
  ByteReader in(streams.back());
  switch (in.get<Method>()) {
    case Method::constant:
      return InterpExcerpt::of_constant(shape, in);
    case Method::interp:
      return std::make_unique<InterpExcerpt>(shape, in, streams, scratch);
    case Method::bands:
      return std::make_unique<bands::BandExcerpt>(shape, in, streams, scratch);
    default:
      return nullptr;
  }
}

std::unique_ptr<Excerpt> Excerpt::get(ByteReader& in, Type type, const Index3& size,
                                      Scratch& scratch) {
  PatchShape source{type};
  Box window;
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t edge = in.varint();
    const std::uint64_t first = in.varint();
    expect(edge <= kLongestPatchEdge && first < edge && first + size[axis] <= edge,
           "an excerpt lies outside its source");
    source.size[axis] = static_cast<std::int64_t>(edge);
    window.lo[axis] = static_cast<std::int64_t>(first);
    window.hi[axis] = window.lo[axis] + size[axis];
  }
  const auto method = in.get<Method>();
  if (method == Method::interp) return std::make_unique<InterpExcerpt>(source, window, in, scratch);
  if (method != Method::bands) reject_method(method);
  return std::make_unique<bands::BandExcerpt>(source, window, in, scratch);
}

void Excerpt::put(Bytes& out, Scratch& scratch) const {
  for (int axis = 0; axis < 3; ++axis) {
    put_varint(out, source_.size[axis]);
    put_varint(out, window_.lo[axis]);
  }
  put_contents(out, scratch);
}

}  // namespace wavepatch::detail
