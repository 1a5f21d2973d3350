#include "reader/pipeline/field_arrays.hpp"

#include <cmath>
#include <utility>

#include "reader/view/samples.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::vtkio {

DataArray field_array(const FieldInfo& field, std::shared_ptr<std::byte> samples,
                      std::int64_t count) {
  return {detail::name_in_vtk(field), field.type, field.components, count, std::move(samples)};
}

DataArray field_array(const FieldInfo& field, std::vector<std::byte> samples) {
  const auto held = std::make_shared<std::vector<std::byte>>(std::move(samples));
  return field_array(field, {held, held->data()},
                     static_cast<std::int64_t>(held->size() / detail::tuple_bytes(field)));
}

DataArray positions_in_space(FieldInfo field, const std::shared_ptr<std::byte>& positions,
                             std::int64_t count) {
  if (std::exchange(field.components, 3) == 3) return field_array(field, positions, count);
  DataArray in_space = field_array(field, detail::allocate_samples(field, count), count);
  std::byte* out = in_space.values.get();
  const std::size_t width = size_of(field.type);
  for (std::int64_t i = 0; i < count; ++i) {
    out = std::copy_n(positions.get() + 2 * width * i, 2 * width, out);
    out = std::fill_n(out, width, std::byte{0});
  }
  return in_space;
}

void add_array(DataSet& mesh, const FieldInfo& field, DataArray array) {
  using Attribute = DataArray::Attribute;
  std::vector<DataArray>& arrays = mesh.arrays[static_cast<std::size_t>(field.centering)];
  const Attribute suited = detail::is_mask(field)  ? Attribute::none
                           : field.components == 1 ? Attribute::scalars
                           : field.components == 3 ? Attribute::vectors
                                                   : Attribute::none;
  if (std::ranges::count(arrays, suited, &DataArray::attribute) == 0) array.attribute = suited;
  arrays.push_back(std::move(array));
}

void add_bound_and_fill(DataSet& mesh, const FieldInfo& field, int level) {
  const std::vector<double> bounds = field.error_at(level);
  if (std::ranges::max(bounds) > 0) {
    mesh.field_data().push_back(array_of(bounds, "ErrorBound:" + field.name));
  }
  const double* fill = field.fill ? std::get_if<double>(&*field.fill) : nullptr;
  if (fill != nullptr && std::isfinite(*fill)) {
    mesh.field_data().push_back(array_of<double>({*fill}, "FillValue:" + field.name));
  }
}

void add_grid_arrays(const ViewSession& session, const view::Block& block, DataSet& mesh) {
  for (std::size_t f = 0; f < block.arrays.size(); ++f) {
    if (!block.arrays[f]) continue;
    const FieldInfo& field = session.fields()[f];
    const std::int64_t count = block.geometry.extent(field.centering).volume();
    // A field of an AMR mesh may come twice, on the cells and on the points.
    if (f == 0 || field.name != session.fields()[f - 1].name)
      add_bound_and_fill(mesh, field, block.level);
    add_array(mesh, field, field_array(field, block.arrays[f], count));
  }
}

void declare_ranges(DataSet& mesh, const FieldInfo& field) {
  for (DataArray& array : mesh.arrays[static_cast<std::size_t>(field.centering)]) {
    if (array.name != detail::name_in_vtk(field)) continue;
    array.ranges = field.range;
    array.magnitude_range = field.magnitude_range;
  }
}

}  // namespace wavepatch::vtkio
