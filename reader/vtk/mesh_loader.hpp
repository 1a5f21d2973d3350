#pragma once

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <array>
#include <span>
#include <vector>

#include "core/geometry/level_mesh.hpp"
#include "wavepatch/field.hpp"

namespace wavepatch::vtkio {

using detail::LevelMesh;

/// VTK's extents include their ends.
std::array<int, 6> to_extent(const Box& box);
Box from_extent(const int* extent);

/// Turns parts of a grid's levels into VTK's image data or rectilinear grids. Their extents are in
/// the level's indices.
struct MeshLoader {
  GridInfo grid;
  std::vector<Field> fields;
  bool rectilinear = false;
  bool fill_as_nan = false;

  /// Of a point with all fields.
  [[nodiscard]] double sample_bytes() const;
  /// The finest level, from `level` up, at which `box` takes at most `bytes`.
  [[nodiscard]] std::optional<int> level_that_fits(const Box& box, int level, double bytes) const;
  [[nodiscard]] vtkSmartPointer<vtkDataSet> empty_mesh() const;
  [[nodiscard]] std::vector<vtkSmartPointer<vtkDataSet>> load(
      std::span<const LevelMesh> meshes) const;
};

}  // namespace wavepatch::vtkio
