#pragma once

#include <memory>

#include "reader/view/mesh_view.hpp"

namespace wavepatch::detail {

/// An AMR mesh as one uniform grid at the finest refinement that is read. It is only measured.
std::unique_ptr<MeshView> resampled_view(const Step& step, const view::Content& content);

}  // namespace wavepatch::detail
