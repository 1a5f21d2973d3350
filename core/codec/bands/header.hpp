#pragma once

#include "core/codec/bands/level.hpp"

// What the method's header, from the byte after the method on, asks of each level.
namespace wavepatch::detail::bands {

inline void put_header(Bytes& out, const MethodHeader& header, Type type) {
  put(out, std::array{order_code(header.order), header.predictors});
  put_lattice(out, header.lattice, type);
}

inline void get_header(ByteReader& in, Type type, MethodHeader& header) {
  header.order = order_from_code(in.get<std::uint8_t>());
  header.predictors = in.get<std::uint8_t>();
  header.lattice = get_lattice(in, type);
}

/// Without memory.
inline Level level_of(const PatchShape& shape, const MethodHeader& header, int number) {
  return {shape.type, header.lattice, number, header.order,
          Layout(size_at_level(shape.size, number))};
}

/// The levels of the base stream are too small for splits or weights to pay.
inline bool is_tuned(const PatchShape& shape, int level) {
  return level < shape.base_level;
}

inline std::vector<Part> parts_of(const PatchShape& shape, const MethodHeader& header,
                                  const Level& level) {
  return parts_of(level.layout, header.order,
                  is_tuned(shape, level.number) ? header.predictors : 0);
}

/// The coarsest level that has residuals in the stream of `level`.
inline int first_level_in_stream(const PatchShape& shape, int level) {
  return level == shape.base_level ? std::max(levels_in(shape.size) - 1, level) : level;
}

inline std::int64_t residuals_in_stream(const PatchShape& shape, int level) {
  return shape.samples(level) - (level == shape.base_level ? 1 : shape.samples(level + 1));
}

}  // namespace wavepatch::detail::bands
