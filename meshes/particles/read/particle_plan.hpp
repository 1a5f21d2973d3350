#pragma once

#include "reader/tables/stored_table.hpp"
#include "wavepatch/view.hpp"

// Which particles to show next. All leaves in focus get the same fraction, so that what looks
// denser is denser.
namespace wavepatch::detail {

struct ParticleDetail {
  /// How many of the level-of-detail order are shown everywhere, and how many in the focus.
  std::int64_t coarse = 0;
  std::int64_t fine = 0;
  /// By file and leaf. A file that is out of sight has no entries.
  std::vector<std::vector<bool>> focused{};

  friend bool operator==(const ParticleDetail&, const ParticleDetail&) = default;
};

struct ParticleRefinement {
  ParticleDetail detail;
  /// Of the particles that the focus asks for; at 1, another pass would change nothing.
  double fraction_done = 0;
  bool limited_by_budget = false;
  /// Over all pieces, to within a few a leaf.
  double shown = 0;
  /// More particles would not show on screen.
  bool sharp = false;
};

/// Beyond this many in view, more particles do not change the picture.
double particles_for_screen(const view::Focus& focus);

ParticleRefinement first_picture(const StoredTable& set, const view::Focus& focus,
                                 double particle_bytes);

/// It reads the indexes of the files in sight.
ParticleRefinement next_pass(const StoredTable& set, const view::Focus& focus,
                             double particle_bytes, const ParticleDetail& shown);

}  // namespace wavepatch::detail
