#pragma once

#include "convert/pipeline/file_format.hpp"

// These write a dataset's selection. The files appear only once all are whole. Collective.
namespace wavepatch::convert {

/// To a grid file or a .pvd, and to the files beside it that it refers to.
Summary write_vtk_files(const Job& job, InputSource& source);
Summary write_vtp(const Job& job, InputSource& source);

}  // namespace wavepatch::convert
