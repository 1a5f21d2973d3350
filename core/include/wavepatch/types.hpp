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
#include <vector>

#include "wavepatch/box.hpp"

namespace wavepatch {

enum class Type { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };
enum class Centering { point, cell };
enum class Codec { interp, zfp, none };
/// The curve along which patches are stored.
enum class Order { hilbert, morton, row };
/// Inside a file: `level` is coarse to fine, then by patch; `patch` is by patch, then by level.
enum class Layout { level, patch };

/// What the numbers of a field or a variable stand for.
enum class Meaning {
  number,
  complex,    ///< Each pair of components is a real and an imaginary part.
  character,  ///< Bytes of text, of type uint8, as in NetCDF's arrays of char.
  text,       ///< A variable that has `texts` in place of numbers.
};

std::string_view to_string(Type type);
std::string_view to_string(Centering centering);
std::string_view to_string(Codec codec);
std::string_view to_string(Order order);
std::string_view to_string(Layout layout);

std::string_view to_string(Meaning meaning);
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

template <class T>
Number as_number(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_signed_v<T> || sizeof(T) < 8) {
    return static_cast<std::int64_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

/// An attribute's array of numbers, or its one number if that has a narrower type.
struct Numbers {
  Numbers() = default;
  template <class T>
  requires std::is_arithmetic_v<T>
  // NOLINTNEXTLINE(google-explicit-constructor): a vector can be assigned to an attribute.
  Numbers(const std::vector<T>& list) : type(type_of<T>()), shape{std::ssize(list)} {
    for (const T value : list) values.push_back(as_number(value));
  }

  Type type = Type::float64;
  /// Slowest axis first. Empty for a single number.
  std::vector<std::int64_t> shape{0};
  std::vector<Number> values;

  /// NaN is like itself.
  friend bool operator==(const Numbers& first, const Numbers& second);
};

using Attribute =
    std::variant<std::string, double, std::int64_t, Numbers, std::vector<std::string>>;
using Attributes = std::map<std::string, Attribute>;

/// The numbers of an attribute, of whatever type and shape. Text has none.
std::vector<double> numbers_of(const Attribute& attribute);

/// What NetCDF and xarray call the axes of a field or a variable.
struct Labels {
  /// Those that it has in a step, slowest first: z (in 3D), y, x and perhaps components. With none,
  /// tools make up names.
  std::vector<std::string> dimensions{};
  /// The dimension that the steps make. It is empty for what is the same in all steps.
  std::string step_dimension = "time";
  /// How many of the `dimensions` come before that one.
  int step_axis = 0;
  /// It says where or when other values are, so a tolerance for all fields does not reach it.
  bool is_coordinate = false;

  friend bool operator==(const Labels&, const Labels&) = default;
};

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
