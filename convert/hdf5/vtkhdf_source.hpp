#pragma once

#include "convert/hdf5/hdf5_file.hpp"
#include "convert/pipeline/input_source.hpp"

namespace wavepatch::convert {

bool is_vtkhdf(const Hdf5File& file);

/// Reads an image, with its steps if it has any, and refuses other meshes. Collective.
std::unique_ptr<InputSource> open_vtkhdf(const Job& job);

}  // namespace wavepatch::convert
