// An input is the cells of an unstructured mesh's chunk, or one component of a field on it.
#include <cmath>

#include "meshes/unstructured/cell_codec.hpp"
#include "meshes/unstructured/value_codec.hpp"
#include "tests/fuzz/mixed_cells.hpp"
#include "tests/fuzz/targets.hpp"

namespace wavepatch::fuzz {
namespace {

/// There are more points than the codec has lists of neighbours.
constexpr ChunkSize kLargestFuzzed{1 << 17, 1 << 11, 1 << 13};

Bytes encoded_cells(const ChunkCells& cells) {
  IntegerCodec integers;
  Bytes bytes;
  encode_cells(cells, integers, bytes);
  return bytes;
}

void require_consistent(const ChunkCells& cells) {
  std::size_t face_entries = 0;
  cells.for_each_cell([&](std::size_t cell, std::span<const std::uint32_t> faces) {
    const std::span<const std::uint32_t> points = cells.points_of(cell);
    require(can_have_points(cells.types[cell], std::ssize(points)), "a cell cannot be");
    for (const std::uint32_t point : points) require(point < cells.points, "a point is missing");
    for (std::size_t at = 1; at < faces.size(); at += faces[at] + 1) {
      for (const std::uint32_t place : faces.subspan(at + 1, faces[at]))
        require(place < points.size(), "a face has a point that its cell lacks");
    }
    face_entries += faces.size();
  });
  require(face_entries == cells.faces.size(), "faces are left over");
}

void decode_and_encode_cells(ByteSpan input) {
  IntegerCodec integers;
  const ChunkCells cells = decode_cells(input, integers, kLargestFuzzed);
  require_consistent(cells);
  const Bytes bytes = encoded_cells(cells);
  ChunkCells again;
  try {
    again = decode_cells(bytes, integers);
  } catch (const Error& error) {
    require(false, error.what());
  }
  require(again.points == cells.points && again.types == cells.types &&
              again.offsets == cells.offsets && again.connectivity == cells.connectivity &&
              again.faces == cells.faces,
          "cells do not come back");
}

/// The first byte of an input is the type and the centering. Then come the cells and the values.
Bytes encoded_values(Type type, Centering centering, double tolerance, const ChunkCells& cells) {
  Bytes input{static_cast<std::byte>(2 * static_cast<int>(type) + static_cast<int>(centering))};
  put_sized(input, encoded_cells(cells));
  with_type(type, [&]<class T>(T /*zero*/) {
    // They are smooth along the cells, so that neighbours predict those of shuffled points best.
    std::vector<T> values(cells.count(centering), T{3});
    for (std::size_t cell = 0; cell < cells.count(); ++cell) {
      const auto value = static_cast<T>(50 + 40 * std::sin(0.02 * static_cast<double>(cell)));
      if (centering == Centering::cell) values[cell] = value;
      for (const std::uint32_t point : cells.points_of(cell)) {
        if (centering == Centering::point) values[point] = value;
      }
    }
    values[1] = std::numeric_limits<T>::quiet_NaN();
    Neighbourhood chunk(cells);
    ValueCodec().encode({type, tolerance, to_sample(std::int64_t{3}, type), {10, 90}},
                        reinterpret_cast<std::byte*>(values.data()), centering, chunk, input);
  });
  return input;
}

void decode_values(ByteSpan input) {
  ByteReader in(input);
  const int choice = in.get<std::uint8_t>();
  const auto type = static_cast<Type>(choice / 2 % 10);
  const auto centering = static_cast<Centering>(choice % 2);
  ValueCodec codec;
  const ChunkCells cells = decode_cells(in.sized(), codec.integers(), {1 << 11, 1 << 11, 1 << 13});
  Neighbourhood chunk(cells);
  Bytes values(cells.count(centering) * size_of(type));
  codec.decode(in, type, centering, chunk, values.data());
}

}  // namespace

Target cells_target(const fs::path& /*folder*/) {
  Target target{{encoded_cells({})}, decode_and_encode_cells};
  for (const std::uint32_t count : {1, 3, 9, 150}) {
    for (const bool is_shuffled : {false, true})
      target.seeds.push_back(encoded_cells(mixed_cells(count, is_shuffled)));
  }
  return target;
}

Target values_target(const fs::path& /*folder*/) {
  Target target{{}, decode_values};
  for (const Centering centering : {Centering::point, Centering::cell}) {
    for (int type = 0; type < 10; ++type)
      target.seeds.push_back(
          encoded_values(static_cast<Type>(type), centering, 0, mixed_cells(4, false)));
    for (const Type type : {Type::float32, Type::float64}) {
      for (const double tolerance : {1.0, 0.01, 1e-4}) {
        target.seeds.push_back(encoded_values(type, centering, tolerance, mixed_cells(4, false)));
        target.seeds.push_back(encoded_values(type, centering, tolerance, mixed_cells(120, true)));
      }
    }
  }
  return target;
}

}  // namespace wavepatch::fuzz
