#pragma once

#include <functional>

#include "paraview-plugin/proxy/demands.hpp"
#include "paraview-plugin/proxy/messages.hpp"

namespace wavepatch::pv {

/// Nothing unless all that the selection holds is chosen by its position.
std::optional<view::Places> places_selected(vtkSMProxy* selection);

using Locate = std::function<Located(const std::vector<Picked>&, bool are_cells)>;

/// The mouse selects by the ids of what is shown, and a picture's ids mean other points and cells
/// in the exact data. So such a selection is changed into one by positions. One that is too large
/// for that is cleared, with an error. True if the selection has changed.
bool select_by_position(const Shown& shown, const Locate& locate);

}  // namespace wavepatch::pv
