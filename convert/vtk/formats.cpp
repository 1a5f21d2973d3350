#include "convert/vtk/formats.hpp"

#include "convert/pipeline/input_source.hpp"
#include "convert/vtk/vthb_sink.hpp"
#include "convert/vtk/vtk_sink.hpp"
#include "convert/vtk/vtk_source.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {

FileFormat vtk_grid_format() {
  return {.name = "a VTK grid file",
          .extensions = {".vti", ".vtr", ".pvti", ".pvtr"},
          .open = open_with_vtk,
          .write = write_vtk_files};
}

FileFormat vtk_mesh_format() {
  return {.name = "a VTK mesh file",
          .extensions = {".vts", ".vtu", ".pvts", ".pvtu", ".pvtp", ".vtm"},
          .holds_meshes = true,
          .open = open_with_vtk,
          .write = write_vtk_files};
}

FileFormat vtp_format() {
  return {.name = "a .vtp file",
          .extensions = {".vtp"},
          .holds_grids = false,
          .holds_meshes = true,
          .holds_particles = true,
          .open = open_with_vtk,
          .write = write_vtp};
}

FileFormat vthb_format() {
  return {.name = "a .vthb file",
          .extensions = {".vthb"},
          .holds_grids = false,
          .holds_amr = true,
          .write = write_vthb,
          .check_input = [](const Request& /*request*/) {
            throw UsageError(
                "convert does not read a .vthb file: open it in ParaView with all its levels, and "
                "use Save Data");
          }};
}

FileFormat pvd_format() {
  return {.name = "a .pvd series",
          .extensions = {".pvd"},
          .steps = FileFormat::Steps::series,
          .holds_meshes = true,
          .open = open_with_vtk,
          .write = write_vtk_files};
}

}  // namespace wavepatch::convert
