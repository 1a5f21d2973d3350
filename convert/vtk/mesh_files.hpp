#pragma once

#include "convert/dataset/mesh_selection.hpp"
#include "convert/pipeline/file_format.hpp"
#include "writer/files/shared_files.hpp"

namespace wavepatch::convert {

/// One grid, block or unstructured mesh as VTK's files.
struct MeshFiles {
  std::string name;
  /// One, or those of its pieces.
  std::vector<std::string> paths{};
  /// The text of the file that lists its pieces.
  std::string summary{};
  /// Roughly.
  double bytes = 0;
  /// Its files have the numbers from `first` on. Returns the cells that this rank has counted, if
  /// it counts any. Collective.
  std::function<std::int64_t(detail::SharedFiles&, int first, const Progress&)> write{};
};

/// How a mesh is to be written.
struct FileChoice {
  /// Such as ".vtu". Empty for the one that suits the mesh.
  std::string extension;
  /// One for each rank at most, and a summary.
  bool has_pieces = false;
  /// Of a file, from its number among the pieces and its extension.
  std::function<std::string(std::int64_t, const std::string&)> path;
  double time = 0;
};

// Each throws if the extension does not suit the mesh.
MeshFiles grid_files(const detail::Ranks& ranks, GridSelection grid, const FileChoice& choice);
/// `writer` is the rank that writes a mesh that has no pieces.
MeshFiles cell_files(const detail::Ranks& ranks, const CellSelection& mesh,
                     const FileChoice& choice, int writer);

[[noreturn]] inline void refuse_extension(std::string_view mesh, const std::string& suited,
                                          const FileChoice& choice) {
  detail::reject(mesh, ", so the output's name must end in ", choice.has_pieces ? ".p" : ".",
                 suited.substr(1));
}

}  // namespace wavepatch::convert
