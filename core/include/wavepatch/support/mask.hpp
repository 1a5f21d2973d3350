#pragma once

#include <algorithm>

#include <span>
#include "wavepatch/info.hpp"
#include "wavepatch/support/sample.hpp"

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

/// The bit of a mask that hides a sample. The rows of a table count as points.
constexpr std::uint8_t hiding_bit(Centering centering) {
  return centering == Centering::cell ? 32 : 2;
}

/// The bit of a mask that says that finer cells cover a cell.
constexpr std::uint8_t kRefinedCellBit = 8;

/// Copies the samples whose byte of `mask` lacks `bit`, and returns their number. `to` may be
/// `from`.
inline std::int64_t copy_visible(const std::byte* from, std::size_t width,
                                 std::span<const std::uint8_t> mask, std::uint8_t bit,
                                 std::byte* to) {
  return with_width(width, [&]<class Word>(Word /*zero*/) {
    std::int64_t kept = 0;
    for (std::size_t i = 0; i < mask.size(); ++i) {
      const auto sample = load<Word>(from + i * sizeof(Word));
      std::memcpy(to + kept * sizeof(Word), &sample, sizeof(Word));
      kept += (mask[i] & bit) == 0 ? 1 : 0;
    }
    return kept;
  });
}

/// VTK knows a mask only by its usual name.
inline const char* name_in_vtk(const FieldInfo& field) {
  return is_mask(field) ? kMaskName : field.name.c_str();
}

}  // namespace wavepatch::detail
