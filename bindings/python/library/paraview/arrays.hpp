#pragma once

#include "bindings/python/library/values.hpp"
#include "wavepatch/pipeline/data_set.hpp"

namespace wavepatch::python {

/// For wavepatch_paraview/data_sets.py.
inline Json describe_array(const vtkio::DataArray& array) {
  return {{"name", array.name},
          {"type", array.type_in_vtk()},
          {"components", array.components},
          {"count", array.count},
          {"address", address_of(array.values.get())},
          {"attribute", array.attribute},
          {"ranges", plain_list(array.ranges)},
          {"magnitude_range", plain(array.magnitude_range)}};
}

}  // namespace wavepatch::python
