#pragma once

#include <vtkXMLDataElement.h>

#include <optional>
#include <string>
#include <vector>

#include "wavepatch/types.hpp"

// The attributes of VTK's XML elements. Where VTK would take a default in place of numbers that it
// cannot read, these functions throw.
namespace wavepatch::convert {

/// Empty if it is missing.
std::string_view text_attribute(vtkXMLDataElement* element, const char* name);
std::optional<std::int64_t> count_attribute(vtkXMLDataElement* element, const char* name);
/// The points, from "X0 X1 Y0 Y1 Z0 Z1".
std::optional<Box> extent_attribute(vtkXMLDataElement* element, const char* name);
/// Checks Origin, Spacing and Direction.
void check_placement(vtkXMLDataElement* image);

/// Those of one name, or all. A null element has none.
std::vector<vtkXMLDataElement*> children_of(vtkXMLDataElement* element, std::string_view name = {});

struct XmlArray {
  vtkXMLDataElement* element = nullptr;
  std::string name;
  /// Nothing for strings and bits.
  std::optional<Type> type{};
  int components = 1;
};

/// The arrays in a child such as PointData, which may be missing.
std::vector<XmlArray> arrays_in(vtkXMLDataElement* parent, const char* child);

}  // namespace wavepatch::convert
