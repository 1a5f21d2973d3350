#pragma once

#include "convert/pipeline/input_source.hpp"

namespace wavepatch::convert {

/// VTK is in a module that only this function loads, since loading it takes longer than most
/// commands do. Collective.
std::unique_ptr<InputSource> open_with_vtk(const Job& job);

}  // namespace wavepatch::convert

/// What that module exports.
extern "C" void wavepatch_open_with_vtk(const wavepatch::convert::Job& job,
                                        std::unique_ptr<wavepatch::convert::InputSource>& source);
