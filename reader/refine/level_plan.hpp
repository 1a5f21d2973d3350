#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/geometry/level_mesh.hpp"
#include "reader/refine/viewport.hpp"

// What to refine next. No I/O and no VTK.
namespace wavepatch::detail {

/// What the user looks at, and how much memory that may take.
struct Focus {
  std::vector<Viewport> viewports;
  /// A patch is sharp enough once its cells are no larger than this.
  double pixels_per_cell = 1;
  double budget_bytes = 0;
  /// Of a point with all selected fields.
  double sample_bytes = 0;
  /// Only patches that touch this are refined.
  std::optional<Hull> region{};
  /// Likewise, if there are any: one of these planes, a x + b y + c z + d = 0.
  std::vector<std::array<double, 4>> planes{};
  /// Likewise, unless it is empty: those that are flagged.
  std::vector<bool> patches{};
  /// Show only the box around those patches, and all of it at one level.
  bool one_level = false;
};

/// By patch.
using Levels = std::vector<std::int8_t>;
constexpr std::int8_t kNotShown = -1;

struct Refinement {
  Levels levels;
  /// Of the bytes that the focus asks for; at 1, another pass would change nothing.
  double fraction_done = 0;
  bool limited_by_budget = false;
};

/// For a first picture, and for all that is out of focus.
int coarse_level(const GridInfo& grid, const Focus& focus);

/// Lets go of what the focus no longer needs, and refines the blurriest patches, by a bounded
/// number of bytes.
Refinement next_pass(const GridInfo& grid, const Focus& focus, const Levels& shown);

/// Meshes that cover the shown patches among `positions` exactly once. Each reaches to the first
/// points of its upper neighbours, and neighbours of one level are joined, since ParaView is slow
/// with many blocks. With `few`, a mesh may be of any size.
std::vector<LevelMesh> meshes_for(const GridInfo& grid, const Levels& levels, const Box& positions,
                                  bool few);

}  // namespace wavepatch::detail
