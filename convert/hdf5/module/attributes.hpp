#pragma once

#include <map>

#include "convert/hdf5/module/handle.hpp"

namespace wavepatch::convert::hdf5 {

struct ObjectAttributes {
  Attributes values;
  /// By name, why an attribute is not among them.
  std::map<std::string, std::string> obstacles;
};

/// A member of a compound becomes the attribute NAME.MEMBER, a list of varying length NAME.INDEX,
/// and a reference the path of its object.
ObjectAttributes read_attributes(hid_t object);

void write_attributes(hid_t object, const Attributes& attributes);

}  // namespace wavepatch::convert::hdf5
