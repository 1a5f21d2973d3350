#pragma once

#include "wavepatch/pipeline/data_set.hpp"

namespace wavepatch::vtkio {

/// An array that takes over the vector's memory.
template <class T>
DataArray array_of(std::vector<T> values, std::string name = {}, int components = 1) {
  const auto held = std::make_shared<std::vector<T>>(std::move(values));
  using Stored = std::conditional_t<std::is_same_v<T, CellType>, std::uint8_t, T>;
  return {std::move(name), type_of<Stored>(), components, std::ssize(*held) / components,
          std::shared_ptr<std::byte>(held, reinterpret_cast<std::byte*>(held->data()))};
}

DataArray field_array(const FieldInfo& field, std::shared_ptr<std::byte> samples,
                      std::int64_t count);
DataArray field_array(const FieldInfo& field, std::vector<std::byte> samples);

/// VTK's points have three coordinates.
DataArray positions_in_space(FieldInfo field, const std::shared_ptr<std::byte>& positions,
                             std::int64_t count);

/// The first that suits becomes the mesh's scalars or vectors.
void add_array(DataSet& mesh, const FieldInfo& field, DataArray array);
/// As field data, where the writer finds them.
void add_bound_and_fill(DataSet& mesh, const FieldInfo& field, int level);
/// All that a block of a grid or an AMR mesh has.
void add_grid_arrays(const ViewSession& session, const view::Block& block, DataSet& mesh);

/// Has the field's array report the ranges of the whole field.
void declare_ranges(DataSet& mesh, const FieldInfo& field);

}  // namespace wavepatch::vtkio
