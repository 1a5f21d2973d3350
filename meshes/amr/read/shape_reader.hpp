#pragma once

#include <optional>
#include <span>
#include <vector>

#include "meshes/amr/read/shown_field.hpp"

namespace wavepatch::detail {

/// Reads blocks of one AMR mesh with the chosen fields. Thread-safe.
class ShapeReader {
 public:
  ShapeReader(const Step& step, const view::Content& content);
  ShapeReader(const ShapeReader&) = delete;
  ShapeReader& operator=(const ShapeReader&) = delete;

  /// Of the refinements that are read.
  [[nodiscard]] const Stages& stages() const { return stages_; }
  [[nodiscard]] const AmrMesh& stored() const { return stored_; }
  /// As the blocks have them. The last is the mask of the cells.
  [[nodiscard]] const std::vector<FieldInfo>& fields() const { return infos_; }
  /// Whether some of the box around refinement 0 is not drawn.
  [[nodiscard]] bool has_holes() const { return stored_mask_ || !stages_.is_solid(); }
  [[nodiscard]] double bytes_of(std::span<const AmrShape> shapes) const;
  /// True if the refinements that are not read would add nothing on the screen.
  [[nodiscard]] bool is_sharp_everywhere(const view::Focus& focus) const;

  /// Without arrays.
  [[nodiscard]] view::Block empty_block(const AmrShape& shape) const;
  [[nodiscard]] std::vector<view::Block> read(std::span<const AmrShape> shapes) const;

 private:
  /// Sets the flags of the cells that are not to be drawn or counted.
  void hide_cells(const AmrShape& shape, std::byte* mask) const;

  AmrMesh stored_;
  AmrInfo mesh_;
  Stages stages_;
  std::vector<ShownField> fields_;
  std::optional<ShownField> stored_mask_;
  std::vector<FieldInfo> infos_;
};

}  // namespace wavepatch::detail
