#pragma once

#include <vtkTransform.h>

#include <optional>
#include <string_view>

#include "wavepatch/view.hpp"

class vtkSMProperty;
class vtkSMProxy;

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

Role role_of(vtkSMProxy* filter);

/// Of a slice, clip or probe, in the coordinates of its input. Nothing if they cannot be told.
std::optional<view::Places> places_of(vtkSMProxy* filter);
view::Contour contour_of(vtkSMProxy* contour);

/// True for the writer behind Save Geometry, which takes its data from representations.
bool is_geometry_writer(vtkSMProxy* proxy);

/// True if the input property takes composite data and nothing else.
bool needs_blocks(vtkSMProperty* input);

/// Concatenates a Transform filter's transform, or the one in a representation's properties.
void add_transform(vtkSMProxy* proxy, vtkTransform* transform);

/// Empty if the proxy has no such property.
std::string_view text_of(vtkSMProxy* proxy, const char* property);

}  // namespace wavepatch::pv
