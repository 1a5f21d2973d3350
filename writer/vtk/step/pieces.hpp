#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include "writer/vtk/step/field_data.hpp"
#include "writer/vtk/step/piece_shape.hpp"

class vtkDataObject;

namespace wavepatch::vtkio {

struct Piece {
  PieceShape shape;
  /// Each has its components side by side. Most are the input's own arrays.
  std::map<ArrayShape, vtkSmartPointer<vtkDataArray>> arrays;
  /// By centering, VTK's ghost flags; null if there are none.
  std::array<const std::uint8_t*, 2> ghosts{};
};

/// The ghost flags that blank a sample, as opposed to marking a copy of another piece's.
std::uint8_t hidden_flags(Centering centering);

/// This rank's pieces that are not empty. Throws, with advice, for data that is no grid.
std::vector<Piece> collect_pieces(vtkDataObject* data, Annotations& annotations);

}  // namespace wavepatch::vtkio
