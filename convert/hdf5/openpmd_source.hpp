#pragma once

#include "convert/hdf5/hdf5_file.hpp"
#include "convert/pipeline/input_source.hpp"

namespace wavepatch::convert {

bool is_openpmd(const Hdf5File& file);

/// The iterations of all inputs, as the steps with their numbers. Collective.
std::unique_ptr<InputSource> open_openpmd(const Job& job);

}  // namespace wavepatch::convert
