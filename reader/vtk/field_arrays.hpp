#pragma once

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <memory>

#include "wavepatch/support/mask.hpp"

// A field as a VTK array.
namespace wavepatch::vtkio {

/// Its values are still to be set.
vtkSmartPointer<vtkDataArray> make_array(const FieldInfo& field, std::int64_t count);
/// It keeps `samples` alive, and does not copy them.
vtkSmartPointer<vtkDataArray> share_array(const FieldInfo& field,
                                          const std::shared_ptr<std::byte>& samples,
                                          std::int64_t count);
/// To the points or the cells.
void add_array(vtkDataSet* mesh, const FieldInfo& field, vtkDataArray* array);

/// As field data. It tells the user, and lets the writer carry both on.
void add_bound_and_fill(vtkDataSet* mesh, const FieldInfo& field, int level);

/// Fills VTK's cache of the ranges of a field's array with the whole field's. ParaView then offers
/// the true ranges from the first picture on, and does not scan every block after every pass.
void declare_ranges(vtkDataSet* mesh, const FieldInfo& field);

}  // namespace wavepatch::vtkio
