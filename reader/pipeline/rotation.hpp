#pragma once

#include "wavepatch/pipeline/data_set.hpp"

// A session knows a rotated grid as it lies before it is turned. These functions translate, and
// change nothing for any other mesh, or without a session.
namespace wavepatch::vtkio {

view::Focus before_rotation(view::Focus focus, const ViewSession* session);
std::optional<view::Places> before_rotation(std::optional<view::Places> places,
                                            const ViewSession* session);

void rotate(DataSets& parts, const ViewSession* session);

}  // namespace wavepatch::vtkio
