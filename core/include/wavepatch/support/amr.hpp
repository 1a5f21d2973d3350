#pragma once

#include <string>
#include <string_view>

#include "wavepatch/info.hpp"

namespace wavepatch::detail {

constexpr int kMostRefinements = 32;
/// No index of any refinement is further from 0, and no domain longer.
constexpr std::int64_t kLargestAmrIndex = std::int64_t{1} << 30;
constexpr std::int64_t kMostAmrCells = std::int64_t{1} << 48;

/// Where VTK cannot hold an AMR mesh as one, each box has its refinement in this field data.
constexpr const char* kRefinementArray = "AmrRefinement";

// These throw ErrorKind::invalid_argument.
void check_amr_geometry(const AmrGeometry& geometry);
void check_refinement(const AmrGeometry& geometry, int refinement);

/// Such as "AMR mesh 'gas'", or "the AMR mesh".
std::string describe_amr(std::string_view name);
/// Such as "cells", "points" or "x faces".
std::string describe_centering(const Nodal& nodal, int dimensions);

inline bool is_on_points(const FieldInfo& field, int dimensions) {
  return field.nodal == Nodal{true, true, dimensions == 3};
}

/// The last refinement that has a box.
int finest_refinement(const AmrInfo& mesh);
/// The box around the cells of refinement 0, in the indices of `refinement`.
Box cells_around(const AmrInfo& mesh, int refinement);
/// Whether refinement 0 fills that box.
bool is_solid(const AmrInfo& mesh);
/// The points of these cells as a uniform grid.
Geometry grid_of(const AmrGeometry& geometry, int refinement, const Box& cells);

}  // namespace wavepatch::detail
