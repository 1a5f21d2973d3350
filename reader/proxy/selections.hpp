#pragma once

#include "reader/proxy/demands.hpp"

namespace wavepatch::pv {

/// Nothing unless all that the selection holds is chosen by its position.
std::optional<view::Places> places_selected(const Proxy& selection);

/// The mouse selects by the ids of what is shown, and a picture's ids mean other points and cells
/// in the exact data. So such a selection is changed into one by positions. One that is too large
/// for that is cleared, with an error. True if the selection has changed.
bool select_by_position(const Shown& shown);

}  // namespace wavepatch::pv
