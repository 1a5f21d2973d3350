#pragma once

#include "catalyst/implementation/conduit.hpp"
#include "wavepatch/info.hpp"

// The coordsets of a Blueprint domain.
namespace wavepatch::in_situ {

inline constexpr std::array kAxes{"x", "y", "z"};
inline constexpr std::array kIndices{"i", "j", "k"};
constexpr std::int64_t kMostPointsPerAxis = std::int64_t{1} << 31;

bool is_cartesian(Node coordset);
/// It is uniform or rectilinear.
bool is_lattice(Node coordset);
/// It is explicit, and its arrays are empty.
bool has_no_points(Node coordset);

/// Any other child would pass for one that is left out, and its axis would get the default.
void require_names(Node node, std::initializer_list<std::string_view> names, const char* expected);

/// Of a uniform or rectilinear coordset.
Geometry geometry_of(Node coordset);

/// Every point's x and y, and z if the coordset has that.
struct Coordinates {
  std::vector<Leaf> axes;
  /// Keeps them alive, where they had to be computed.
  std::shared_ptr<const void> owner{};

  [[nodiscard]] std::int64_t count() const { return axes[0].count; }
};

Coordinates coordinates_of(Node coordset);

}  // namespace wavepatch::in_situ
