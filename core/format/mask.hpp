#pragma once

#include <algorithm>

#include "wavepatch/info.hpp"

// VTK's convention: a field of bytes named vtkGhostType hides the samples of the fields beside it
// that have its centering. Hidden samples are stored, but count in no range.
namespace wavepatch::detail {

constexpr const char* kMaskName = "vtkGhostType";

/// Fields have one set of names, so a mask of the cells beside one of the points has a suffix.
inline bool is_mask(const FieldInfo& field) {
  const bool of_cells =
      field.centering == Centering::cell && field.name == std::string(kMaskName) + " (cells)";
  return (field.name == kMaskName || of_cells) && field.type == Type::uint8 &&
         field.components == 1;
}

/// Null if nothing among `fields` hides samples with this centering.
inline const FieldInfo* find_mask(const std::vector<FieldInfo>& fields, Centering centering) {
  const auto found = std::ranges::find_if(fields, [&](const FieldInfo& field) {
    return field.centering == centering && is_mask(field);
  });
  return found == fields.end() ? nullptr : &*found;
}

/// The bit of a mask that hides a sample. Particles count as points.
constexpr std::uint8_t hiding_bit(Centering centering) {
  return centering == Centering::cell ? 32 : 2;
}

/// VTK knows a mask only by its usual name.
inline const char* name_in_vtk(const FieldInfo& field) {
  return is_mask(field) ? kMaskName : field.name.c_str();
}

}  // namespace wavepatch::detail
