#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "wavepatch/pipeline/data_set.hpp"

namespace wavepatch::vtkio {

vtkSmartPointer<vtkDataObject> new_data_object(DataType type);

/// It shares the arrays' memory.
vtkSmartPointer<vtkDataSet> to_vtk(const DataSet& described);

}  // namespace wavepatch::vtkio
