#pragma once

#include "paraview-plugin/proxy/drawings.hpp"

// Particles are drawn larger while only a sample is loaded, so that it fills the same space.
namespace wavepatch::pv {

/// Of a particle's diameter.
double point_scale(double fraction);

bool have_point_scale(const std::vector<Drawing>& drawings, double scale);
/// On top of the sizes that the user has set. True if any has changed.
bool set_point_scale(const std::vector<Drawing>& drawings, double scale);

}  // namespace wavepatch::pv
