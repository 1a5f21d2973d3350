#pragma once

#include "wavepatch/adapt/input.hpp"

class vtkDataArray;
class vtkDataSet;

namespace wavepatch::vtkio {

Type type_of_array(vtkDataArray* array);

/// Samples in a box of `size`. Most arrays are read in place.
adapt::Samples samples_of(vtkDataArray* array, const Index3& size);

struct MeshArrays {
  std::map<adapt::ArrayShape, adapt::Samples> arrays;
  std::shared_ptr<const std::uint8_t> ghosts;
};

/// The point or cell arrays of numbers. Throws unless each fills a box of `size`.
MeshArrays arrays_of(vtkDataSet* mesh, Centering centering, const Index3& size,
                     adapt::Annotations& annotations);

}  // namespace wavepatch::vtkio
