#pragma once

#include "reader/particles/stored_particles.hpp"
#include "reader/refine/level_plan.hpp"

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
};

/// In `focus`, sample_bytes is that of a particle.
ParticleRefinement first_picture(const ParticleSetInfo& set, const Focus& focus);

/// Only leaves that may hold values of `filters` are in focus. It reads the indexes of the files
/// in sight.
ParticleRefinement next_pass(const StoredParticles& set, const Focus& focus,
                             const std::vector<ValueFilter>& filters, const ParticleDetail& shown);

}  // namespace wavepatch::detail
