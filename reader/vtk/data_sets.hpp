#pragma once

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "wavepatch/pipeline/data_set.hpp"

namespace wavepatch::vtkio {

vtkSmartPointer<vtkDataObject> new_data_object(DataType type);

/// They share the arrays' memory.
vtkSmartPointer<vtkDataArray> to_vtk(const DataArray& described);
vtkSmartPointer<vtkDataSet> to_vtk(const DataSet& described);

}  // namespace wavepatch::vtkio
