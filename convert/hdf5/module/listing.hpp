#pragma once

#include "convert/hdf5/module/handle.hpp"
#include "convert/libraries/array_file.hpp"

namespace wavepatch::convert::hdf5 {

struct Listing {
  FileContents contents;
  /// Of each array without an obstacle.
  std::vector<hobj_ref_t> references;
};

/// An object is listed under each of its names. A link to nothing, or to a group that it is in,
/// becomes an attribute of its group. No other file is opened: a link to one is an array with an
/// obstacle, and so is an attribute of a group that cannot be read.
Listing list_file(hid_t file);

}  // namespace wavepatch::convert::hdf5
