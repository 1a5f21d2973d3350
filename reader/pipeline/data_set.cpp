#include "wavepatch/pipeline/data_set.hpp"

namespace wavepatch::vtkio {

const char* class_name(DataType type) {
  constexpr std::array kNames{"vtkImageData",        "vtkRectilinearGrid",    "vtkPolyData",
                              "vtkUnstructuredGrid", "vtkPartitionedDataSet", "vtkOverlappingAMR",
                              "vtkStructuredGrid"};
  return kNames[static_cast<std::size_t>(type)];
}

std::array<int, 6> to_extent(const Box& box) {
  std::array<int, 6> extent{0, -1, 0, -1, 0, -1};
  for (std::size_t axis = 0; axis < 3 && !box.empty(); ++axis) {
    extent[2 * axis] = static_cast<int>(box.lo[axis]);
    extent[2 * axis + 1] = static_cast<int>(box.hi[axis] - 1);
  }
  return extent;
}

Box from_extent(const int* extent) {
  return {{extent[0], extent[2], extent[4]},
          {std::int64_t{extent[1]} + 1, std::int64_t{extent[3]} + 1, std::int64_t{extent[5]} + 1}};
}

int DataArray::type_in_vtk() const {
  constexpr int kIdType = 12;
  if (attribute == Attribute::global_ids) return kIdType;
  // In the order of Type. That of int8 is signed char, since char has no sign on Arm.
  constexpr std::array kNumbers{15, 3, 4, 5, 6, 7, 16, 17, 10, 11};
  return kNumbers[static_cast<std::size_t>(type)];
}

}  // namespace wavepatch::vtkio
