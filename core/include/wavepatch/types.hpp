#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "wavepatch/box.hpp"

namespace wavepatch {

enum class Type { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };
enum class Centering { point, cell };
enum class Codec { interp, zfp, none };
/// The curve along which patches are stored.
enum class Order { hilbert, morton, row };
/// Inside a file: `level` is coarse to fine, then by patch; `patch` is by patch, then by level.
enum class Layout { level, patch };

std::string_view to_string(Type type);
std::string_view to_string(Centering centering);
std::string_view to_string(Codec codec);
std::string_view to_string(Order order);
std::string_view to_string(Layout layout);

std::size_t size_of(Type type);

template <class T>
constexpr Type type_of() {
  static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                "samples are float, double or 8- to 64-bit integers");
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? Type::float32 : Type::float64;
  } else {
    constexpr int width = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
    return static_cast<Type>(2 * width + (std::is_unsigned_v<T> ? 1 : 0));
  }
}

/// A closed interval of values. The default one is empty.
struct Interval {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  [[nodiscard]] bool empty() const { return !(min <= max); }
  [[nodiscard]] bool meets(const Interval& other) const {
    return !empty() && !other.empty() && min <= other.max && other.min <= max;
  }
  void include(const Interval& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
  friend bool operator==(const Interval&, const Interval&) = default;
};

/// A box in world coordinates, from `lo` up to, but not including, `hi`. The default is everywhere.
struct Bounds {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  std::array<double, 3> lo{-kFar, -kFar, -kFar};
  std::array<double, 3> hi{kFar, kFar, kFar};
};

/// A number that can hold any sample exactly.
using Number = std::variant<double, std::int64_t, std::uint64_t>;

using Attribute = std::variant<std::string, double, std::int64_t>;
using Attributes = std::map<std::string, Attribute>;

/// How samples lie in the caller's memory. The default is packed, with x fastest and the
/// components of a sample side by side.
struct Memory {
  /// The indices that the array spans, where it is larger than the box that is written or read:
  /// `box.grown({2, 2, 2})` for two ghost layers. The pointer is to the array's first element.
  std::optional<Box> array{};
  /// Bytes from a sample to the next along x, y and z; they may be negative.
  std::optional<Index3> strides{};
  /// Behind one pointer, each component is a whole array and they follow each other.
  bool planar = false;
};

}  // namespace wavepatch
