#pragma once

#include <cstdint>
#include <vector>

#include "wavepatch/info.hpp"

// Which level each patch gets next. No I/O.
namespace wavepatch::detail {

/// By patch.
using Levels = std::vector<std::int8_t>;
constexpr std::int8_t kNotShown = -1;

struct LevelGoal {
  /// By patch, the size on screen of its level-0 cells; 0 if it is out of sight.
  std::vector<double> pixels;
  /// Unless it is empty, only the patches that are flagged are refined.
  std::vector<bool> allowed{};
  /// A patch is sharp enough once its cells are no larger than this.
  double pixels_per_cell = 1;
  double budget_bytes = 0;
  /// Of a point with all fields.
  double sample_bytes = 0;
  /// Show only the box around the patches in sight, and all of it at one level.
  bool one_block = false;
  /// Reach the goal in one pass, however long that takes.
  bool at_once = false;
};

struct Refinement {
  Levels levels;
  /// Of the bytes that the goal asks for; at 1, another pass would change nothing.
  double fraction_done = 0;
  bool limited_by_budget = false;
};

constexpr double kFirstPictureSamples = 100 * 100 * 100;

/// The new bytes that one pass may read.
double pass_allowance(double shown_bytes);

/// For a first picture, and for all that is out of sight.
int coarse_level(const GridInfo& grid, double sample_bytes, double budget_bytes);
/// True for one level everywhere, with as few samples as a first picture. That is best one block:
/// the faces between several would take as long to draw as its surface.
bool is_first_picture(const GridInfo& grid, const Levels& levels);

/// Lets go of what the goal no longer needs, and refines the blurriest patches, by a bounded
/// number of bytes.
Refinement next_pass(const GridInfo& grid, const LevelGoal& goal, const Levels& shown);

}  // namespace wavepatch::detail
