#pragma once

#include <memory>

#include "measure/contents/samples.hpp"
#include "wavepatch/measure/errors.hpp"

namespace wavepatch::measure {

constexpr const char* kVariableKind = "variable";

using FieldFilter = std::function<bool(const std::string& name)>;

/// A mesh of any kind, one block of a curvilinear mesh, or a variable.
struct Mesh {
  std::string kind;
  std::string name;
  std::string block{};
  /// The ids of an unstructured mesh are among them.
  std::vector<Samples> fields{};

  /// Of a grid or a block.
  Geometry geometry{};
  /// False for an array that has been given no place.
  bool is_placed = true;
  Attributes attributes{};
  /// The pieces in which it is best read.
  Index3 patch{64, 64, 64};

  AmrGeometry amr{};
  /// By refinement.
  std::vector<BoxList> amr_cells{};

  /// Of a variable.
  std::vector<std::int64_t> shape{};
  std::vector<std::string> texts{};

  /// Of particles and unstructured meshes, whose fields may have no layers until then. The result
  /// has the fields that are asked for, and those that belong to the mesh itself.
  std::function<Mesh(const FieldFilter&)> load{};
  std::shared_ptr<const Cells> cells{};

  [[nodiscard]] bool has_rows() const { return kind == kParticleKind || kind == kUnstructuredKind; }
  /// Null if there is none.
  [[nodiscard]] const Samples* find(std::string_view field) const;
  [[nodiscard]] const Samples* mask_of(const Samples& field) const;
  [[nodiscard]] bool is_position(const FieldInfo& field) const;
  /// It says where the samples are, which are hidden, or what shape the cells have.
  [[nodiscard]] bool is_part_of_mesh(const FieldInfo& field) const;

  [[nodiscard]] FieldName name_of(const Samples& field) const { return {kind, name, field.name()}; }
  /// Such as "the grid 'air'".
  [[nodiscard]] std::string describe() const;
};

/// By cell, where its faces start in `cells.faces`, and last where they end.
std::vector<std::size_t> face_starts(const Cells& cells);

}  // namespace wavepatch::measure
