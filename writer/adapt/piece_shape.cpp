#include "wavepatch/adapt/piece_shape.hpp"

#include <charconv>
#include <cmath>
#include <limits>

namespace wavepatch::adapt {
namespace {

using namespace detail;

/// Lists the members once, for both directions.
template <class Shape, class Visit>
void for_members(Shape& shape, const Visit& visit) {
  auto& geometry = shape.geometry;
  visit(shape.block, shape.block_name, geometry.points, geometry.origin, geometry.spacing,
        geometry.coordinates, geometry.direction, shape.is_curvilinear, shape.lacks_indices,
        shape.points.lo, shape.points.hi, shape.cells.lo, shape.cells.hi, shape.arrays, shape.hides,
        shape.has_inner_ghosts, shape.first_index, shape.has_single_positions,
        shape.has_single_spacing);
}

template <class T>
void pack(Bytes& bytes, const T& value) {
  if constexpr (std::is_scalar_v<T>) {
    put_bytes(bytes, std::as_bytes(std::span(&value, 1)));
  } else if constexpr (std::is_same_v<T, ArrayShape>) {
    pack(bytes, value.name);
    pack(bytes, value.centering);
    pack(bytes, value.type);
    pack(bytes, value.components);
  } else if constexpr (std::is_same_v<T, std::optional<Index3>>) {
    pack(bytes, value.has_value());
    if (value) pack(bytes, *value);
  } else {
    pack(bytes, value.size());
    for (const auto& item : value) pack(bytes, item);
  }
}

template <class T>
void unpack(ByteReader& in, T& value) {
  if constexpr (std::is_scalar_v<T>) {
    value = in.get<T>();
  } else if constexpr (std::is_same_v<T, ArrayShape>) {
    unpack(in, value.name);
    unpack(in, value.centering);
    unpack(in, value.type);
    unpack(in, value.components);
  } else if constexpr (std::is_same_v<T, std::optional<Index3>>) {
    if (in.get<bool>()) unpack(in, value.emplace());
  } else {
    [[maybe_unused]] const auto size = in.get<std::size_t>();
    if constexpr (requires { value.resize(size); }) value.resize(size);
    for (auto& item : value) unpack(in, item);
  }
}

}  // namespace

bool looks_single(double value) {
  if (!(std::abs(value) <= std::numeric_limits<float>::max()) || static_cast<float>(value) != value)
    return false;
  constexpr int kShortDigits = 10;
  std::array<char, 32> text{};
  char* end = std::to_chars(text.data(), text.data() + text.size(), value,
                            std::chars_format::general, kShortDigits)
                  .ptr;
  return parse_number<double>(std::string(text.data(), end)) != value;
}

void put_shape(Bytes& bytes, const PieceShape& shape) {
  for_members(shape, [&](const auto&... members) { (pack(bytes, members), ...); });
}

PieceShape get_shape(ByteReader& in) {
  PieceShape shape;
  for_members(shape, [&](auto&... members) { (unpack(in, members), ...); });
  return shape;
}

void put_array(Bytes& bytes, const ArrayShape& array) {
  pack(bytes, array);
}

ArrayShape get_array(ByteReader& in) {
  ArrayShape array;
  unpack(in, array);
  return array;
}

void put_text(Bytes& bytes, const std::string& text) {
  pack(bytes, text);
}

std::string get_text(ByteReader& in) {
  std::string text;
  unpack(in, text);
  return text;
}

}  // namespace wavepatch::adapt
