#include "convert/vtk/formats.hpp"

#include "convert/pipeline/input_source.hpp"
#include "convert/vtk/appended_arrays.hpp"
#include "convert/vtk/vthb_sink.hpp"
#include "convert/vtk/vtk_sink.hpp"
#include "convert/vtk/vtk_source.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace {

/// Variables become field data, and the sinks refuse those that are too large for it.
FileFormat written_as_xml(FileFormat format) {
  format.holds_variables = true;
  format.own_options = {vtk_compression_option()};
  return format;
}

}  // namespace

FileFormat vtk_grid_format() {
  return written_as_xml({.name = "a VTK grid file",
                         .extensions = {".vti", ".vtr", ".pvti", ".pvtr"},
                         .open = open_with_vtk,
                         .write = write_vtk_files});
}

FileFormat vtk_mesh_format() {
  return written_as_xml({.name = "a VTK mesh file",
                         .extensions = {".vts", ".vtu", ".pvts", ".pvtu", ".pvtp"},
                         .holds_meshes = true,
                         .open = open_with_vtk,
                         .write = write_vtk_files});
}

FileFormat vtp_format() {
  return written_as_xml({.name = "a .vtp file",
                         .extensions = {".vtp"},
                         .holds_grids = false,
                         .holds_meshes = true,
                         .holds_particles = true,
                         .open = open_with_vtk,
                         .write = write_vtp});
}

FileFormat vthb_format() {
  return written_as_xml(
      {.name = "a .vthb file",
       .extensions = {".vthb"},
       .holds_grids = false,
       .holds_amr = true,
       .write = write_vthb,
       .check_input = [](const Request& /*request*/) {
         throw UsageError(
             "convert does not read a .vthb file: open it in ParaView with all its levels, and "
             "use Save Data");
       }});
}

FileFormat vtm_format() {
  return written_as_xml({.name = "a .vtm file",
                         .extensions = {".vtm"},
                         .holds_meshes = true,
                         .holds_particles = true,
                         .open = open_with_vtk,
                         .write = write_vtk_files});
}

FileFormat pvd_format() {
  return written_as_xml({.name = "a .pvd series",
                         .extensions = {".pvd"},
                         .steps = FileFormat::Steps::series,
                         .holds_meshes = true,
                         .holds_particles = true,
                         .open = open_with_vtk,
                         .write = write_vtk_files});
}

FileFormat legacy_vtk_format() {
  return {.name = "a legacy VTK file",
          .extensions = {".vtk"},
          .holds_meshes = true,
          .holds_particles = true,
          .open = open_with_vtk,
          .signatures = {kLegacyVtkSignature}};
}

}  // namespace wavepatch::convert
