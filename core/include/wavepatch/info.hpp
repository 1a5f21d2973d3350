#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/types.hpp"

namespace wavepatch {

/// Where a grid's points are.
struct Geometry {
  /// Points per axis; a 2D grid has 1 in z. Cells are one fewer on each axis that has several.
  Index3 points{1, 1, 1};
  std::array<double, 3> origin{0, 0, 0};
  std::array<double, 3> spacing{1, 1, 1};
  /// Rectilinear axes: one coordinate per point, rising or falling. An axis left empty is uniform.
  std::array<std::vector<double>, 3> coordinates{};
  /// 2 makes tools hand out arrays without a z axis.
  int dimensions = 3;

  [[nodiscard]] bool rectilinear() const;
  [[nodiscard]] double coordinate(int axis, std::int64_t point) const;
  /// All points or all cells.
  [[nodiscard]] Box extent(Centering centering) const;

  friend bool operator==(const Geometry&, const Geometry&) = default;
};

struct FieldInfo {
  std::string name;
  Type type = Type::float32;
  int components = 1;
  Centering centering = Centering::point;
  Codec codec = Codec::interp;
  /// Per component, the largest error at level 0, earlier lossy copies included. 0 is exact.
  std::vector<double> tolerance;
  std::optional<Number> fill;
  /// Per component, of the values that were written, without NaN, infinities and the fill value.
  std::vector<Interval> range;
  /// Of the Euclidean norm, where there are several components.
  Interval magnitude_range;
  /// Compressed bytes, without the index.
  std::uint64_t stored_bytes = 0;
  Attributes attributes;
};

struct GridInfo {
  std::string name;
  Geometry geometry;
  Index3 patch{64, 64, 64};
  std::vector<FieldInfo> fields;

  /// The coarsest level: log2 of the shortest patch edge of the axes in use.
  [[nodiscard]] int max_level() const;
};

/// The field that every particle set has: 2 or 3 components of float32 or float64.
constexpr const char* kPosition = "position";

struct ParticleFileInfo {
  std::int64_t count = 0;
  /// Around its particles, with z at 0 in 2D. It meets the box of no other file of the set.
  std::array<Interval, 3> box{};
  std::uint64_t stored_bytes = 0;
};

struct ParticleSetInfo {
  std::string name;
  std::int64_t count = 0;
  /// The position is first, unless no rank had a particle or declared a field. Ranges are those of
  /// the values that are read back.
  std::vector<FieldInfo> fields;
  Attributes attributes;
  std::vector<ParticleFileInfo> files;
};

struct StepInfo {
  std::int64_t step = 0;
  double time = 0;
  std::vector<GridInfo> grids;
  std::vector<ParticleSetInfo> particles;
  Attributes attributes;
  Order order = Order::hilbert;
  Layout layout = Layout::level;
  /// Files of grids and particles, and their total size.
  int files = 0;
  std::uint64_t stored_bytes = 0;
};

}  // namespace wavepatch
