#pragma once

#include <set>

#include "measure/compare/findings.hpp"
#include "measure/contents/contents.hpp"

// A labelled step, from NetCDF or xarray, has its coordinates as arrays of their own.
namespace wavepatch::measure {

/// An attribute, or nothing but an empty text.
std::string text_of(const FieldInfo& field, const std::string& attribute);

/// Whether the field has every dimension of the coordinate.
bool lies_along(const FieldInfo& coordinate, const FieldInfo& field);

bool is_labelled(const Contents& step);

/// For a comparison with another labelled step. Bounds get the units of their coordinate, and
/// the positions that a reader has made of coordinates are gone.
Contents by_its_labels(Contents step);

/// What says where and when the chosen fields are: the arrays that they name, and the coordinates
/// along their dimensions that both steps have.
std::set<std::string> coordinates_of(const Both<const Contents*>& steps,
                                     const FieldFilter& is_chosen);

}  // namespace wavepatch::measure
