#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

// VTK's XML files. They are written without VTK, and read with it.
FileFormat vtk_grid_format();
FileFormat vtk_mesh_format();
FileFormat vtp_format();
FileFormat vthb_format();
FileFormat pvd_format();

}  // namespace wavepatch::convert
