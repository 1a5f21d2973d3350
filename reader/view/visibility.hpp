#pragma once

#include "wavepatch/view.hpp"

// What a drawing shows of a box, and how large.
namespace wavepatch::detail {

/// Around these points of a grid.
view::Hull hull_of(const Geometry& grid, const Box& points);
bool meets(const view::Hull& a, const view::Hull& b);
bool crosses(const view::Plane& plane, const view::Hull& bounds);
/// Whether a plane or a probe may touch the box.
bool is_at(const view::Places& places, const view::Hull& bounds);
/// In more than an edge or a corner.
bool cuts(const std::vector<view::Plane>& planes, const view::Hull& bounds);

/// How many pixels the longest edge of a cell of this size takes, where `bounds` come nearest to
/// the camera. 0 if they are out of sight.
double cell_pixels(const view::Camera& camera, const view::Hull& bounds, const view::Vector& cell);

/// All that is seen of a mesh that fills these bounds lies in these planes, unless there are none.
std::vector<view::Plane> planes_seen(const view::Drawing& drawing, const view::Hull& mesh);

/// By patch, the size on screen of its level-0 cells; 0 where the drawing shows none of them. The
/// values of a contour are not taken into account.
std::vector<double> cell_pixels(const GridInfo& grid, const view::Drawing& drawing);

}  // namespace wavepatch::detail
