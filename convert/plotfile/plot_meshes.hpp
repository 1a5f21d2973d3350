#pragma once

#include <memory>
#include <string>
#include <vector>

#include "convert/plotfile/multifab.hpp"
#include "convert/plotfile/plot_header.hpp"
#include "wavepatch/convert/request.hpp"

namespace wavepatch::convert {

/// An AMR mesh of a plotfile, and where its samples are.
struct PlotMesh {
  struct Field {
    /// By refinement; null where it has no samples.
    std::vector<std::shared_ptr<const MultiFab>> multifabs;
    int first_component = 0;
  };

  AmrInfo info;
  /// One for each of `info.fields`.
  std::vector<Field> fields;
};

/// With the fields and refinements that the request takes. WarpX's raw fields join the plotfile's
/// mesh, except that those of the coarse patch under a refinement make a mesh of their own.
std::vector<PlotMesh> read_plot_meshes(const std::filesystem::path& folder,
                                       const PlotHeader& header, const Request& request);

}  // namespace wavepatch::convert
