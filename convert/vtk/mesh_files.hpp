#pragma once

#include "convert/columns/column_files.hpp"
#include "convert/dataset/mesh_selection.hpp"
#include "convert/vtk/scratch_arrays.hpp"

namespace wavepatch::convert {

/// Where one mesh is written.
struct MeshOutput {
  detail::SharedFiles& files;
  /// Its files have the numbers from this one on.
  int first;
  ScratchArrays& scratch;
  const Progress& progress;
};

/// One grid, block, unstructured mesh or particle set as VTK's files.
struct MeshFiles {
  std::string name;
  /// One, or those of its pieces.
  std::vector<std::string> paths{};
  /// The text of the file that lists its pieces.
  std::string summary{};
  /// Before compression, if that is known beforehand.
  double bytes = 0;
  /// Its share of the progress, in values.
  double work = 0;
  /// Returns the cells or particles that this rank has counted, if it counts any. Collective.
  std::function<std::int64_t(const MeshOutput&)> write{};
};

/// How a mesh is to be written.
struct FileChoice {
  /// Such as ".vtu". Empty for the one that suits the mesh.
  std::string extension;
  /// One for each rank at most, and a summary.
  bool has_pieces = false;
  /// Of a file, from its number among the pieces and its extension.
  std::function<std::string(std::int64_t, const std::string&)> path;
  /// The elements of the field data that all meshes of the step have.
  std::shared_ptr<const std::string> step_values;
};

// Each throws if the extension does not suit the mesh. The job must outlive the result.
MeshFiles grid_files(const Job& job, GridSelection grid, const FileChoice& choice);
/// `writer` is the rank that writes a mesh that has no pieces.
MeshFiles cell_files(const Job& job, const CellSelection& mesh, const FileChoice& choice,
                     int writer);
MeshFiles point_files(const Job& job, const std::string& name, const ParticleRows& rows,
                      const FileChoice& choice);

[[noreturn]] inline void refuse_extension(std::string_view mesh, const std::string& suited,
                                          const FileChoice& choice) {
  detail::reject(mesh, ", so the output's name must end in ", choice.has_pieces ? ".p" : ".",
                 suited.substr(1));
}

}  // namespace wavepatch::convert
