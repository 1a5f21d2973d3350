#pragma once

#include "wavepatch/pipeline/data_set.hpp"

namespace wavepatch::vtkio {

/// Of the ids that parts of a mesh without its own are given, so that they can be joined again.
constexpr const char* kPointIdName = "GlobalPointIds";

/// A block of an unstructured mesh as poly data or as an unstructured grid. It has these `fields`,
/// of which the position is first.
DataSet cell_mesh(const UnstructuredInfo& mesh, const std::vector<FieldInfo>& fields,
                  const view::Block& block, DataType type);

}  // namespace wavepatch::vtkio
