#pragma once

#include "convert/hdf5/module/handle.hpp"
#include "convert/libraries/array_file.hpp"

namespace wavepatch::convert::hdf5 {

/// All but its path. What HDF5 keeps in the type and in properties becomes CF's attributes.
ArrayEntry describe_array(hid_t array);

/// The type in which the values of an array without an obstacle are read.
Handle type_in_memory(hid_t array, const ArrayEntry& entry);

}  // namespace wavepatch::convert::hdf5
