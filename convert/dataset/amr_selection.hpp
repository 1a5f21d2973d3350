#pragma once

#include <optional>
#include <vector>

#include "convert/pipeline/step_content.hpp"
#include "wavepatch/convert/request.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::convert {

struct AmrSelection {
  AmrMesh mesh;
  /// Not empty.
  std::vector<FieldInfo> fields;
  /// The finest that is taken.
  int refinement = 0;
};

/// The AMR meshes that have what --grid and --field name.
std::vector<AmrSelection> select_amr(const Step& step, const Request& request);

/// Of a uniform output, such as "level 0" or "refinement 2".
std::string describe_resolution(const Step& step, const Request& request);

/// What is left of the request for the grids, if anything.
std::optional<Request> without_amr(const StepInfo& step, const std::vector<AmrSelection>& amr,
                                   Request request);

/// The cells of refinement 0 that hold what --box or --bounds select.
Box selected_cells(const AmrSelection& amr, const Request& request);

/// Adds the selected boxes as a mesh of their own. Its cells keep their indices.
void add_amr_meshes(const std::vector<AmrSelection>& meshes, const Request& request,
                    StepContent& source);

/// Throws if a selected field lies on faces or edges, which a VTK file can hold only as averages.
void refuse_averaging(const Step& step, const Request& request);

}  // namespace wavepatch::convert
