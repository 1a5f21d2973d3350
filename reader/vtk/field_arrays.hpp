#pragma once

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "core/format/mask.hpp"

// A field, of a grid or of particles, as a VTK array.
namespace wavepatch::vtkio {

/// Its values are still to be set.
vtkSmartPointer<vtkDataArray> make_array(const FieldInfo& field, std::int64_t samples);
/// The same, added to the points or the cells.
vtkDataArray* add_array(vtkDataSet* mesh, const FieldInfo& field, std::int64_t samples);
vtkDataArray* array_of(vtkDataSet* mesh, const FieldInfo& field);

/// As field data. It tells the user, and lets the writer carry both on.
void add_bound_and_fill(vtkDataSet* mesh, const FieldInfo& field, int level);
/// Turns the fill value of a float field into NaN.
void replace_fill(vtkDataArray* array, const FieldInfo& field);

/// Fills VTK's cache of an array's ranges with the whole field's. ParaView then offers the true
/// ranges from the first picture on, and does not scan every block after every pass.
void declare_ranges(vtkDataArray* array, const FieldInfo& field);

}  // namespace wavepatch::vtkio
