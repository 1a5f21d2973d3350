#pragma once

#include "reader/proxy/demands.hpp"

// Particles are drawn larger while only a sample is loaded, so that it fills the same space.
namespace wavepatch::pv {

/// Of a particle's diameter.
double point_scale(double fraction);

bool have_point_scale(const std::vector<Shown>& all_shown, double scale);
/// On top of the sizes that the user has set. True if any has changed.
bool set_point_scale(const std::vector<Shown>& all_shown, double scale);

}  // namespace wavepatch::pv
