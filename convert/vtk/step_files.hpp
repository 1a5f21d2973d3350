#pragma once

#include "convert/vtk/mesh_files.hpp"

namespace wavepatch::convert {

/// What the request takes of one step, as VTK's files.
struct StepFiles {
  StepEntry entry;
  /// The particle sets are last.
  std::vector<MeshFiles> meshes{};
  std::size_t particle_sets = 0;
  std::vector<std::string> fields{};
  /// Of its last grid or block, if it has any.
  std::optional<Index3> points{};
  bool has_cells = false;
};

/// Such a file lists the files of several meshes.
inline bool is_collection(std::string_view extension) {
  return extension == ".pvd" || extension == ".vtm";
}

/// It does not communicate. Throws if the output cannot hold the meshes.
StepFiles plan_files(const Job& job, const Step& step);

}  // namespace wavepatch::convert
