#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

// VTK's XML files. They are written without VTK, and read with it.
FileFormat vtk_grid_format();
FileFormat vtk_mesh_format();
FileFormat vtp_format();
FileFormat vthb_format();
FileFormat vtm_format();
FileFormat pvd_format();

/// It is only read.
FileFormat legacy_vtk_format();
constexpr std::string_view kLegacyVtkSignature = "# vtk DataFile Version";

}  // namespace wavepatch::convert
