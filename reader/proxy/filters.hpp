#pragma once

#include "reader/proxy/proxy.hpp"

// What ParaView's filters do with their input, as far as a reader has to know.
namespace wavepatch::pv {

enum class Role {
  /// Keeps the grid, and each value depends only on the values at its place.
  pointwise,
  transform,
  slice,
  clip,
  contour,
  /// Keeps some of the cells, whose outer faces are then seen.
  subset,
  /// Makes other geometry of each block by itself.
  local,
  /// Keeps the grid, but each value depends on its neighbours.
  stencil,
  outline,
  /// Takes values at a few places.
  probe,
  /// Asks for part of a grid by its extent.
  extent,
  /// Any filter that is not known to make a fair picture of coarse data.
  measuring,
};

Role role_of(const Proxy& filter);

/// Of a slice, clip or probe, in the coordinates of its input. Nothing if they cannot be told.
std::optional<view::Places> places_of(const Proxy& filter);
view::Contour contour_of(const Proxy& contour);

}  // namespace wavepatch::pv
