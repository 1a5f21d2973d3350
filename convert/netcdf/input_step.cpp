#include "convert/netcdf/input_step.hpp"

#include "convert/netcdf/input_geometry.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

struct InputGrid {
  std::vector<const InputArray*> fields;
  std::optional<Positions> positions{};
};

FieldInfo field_from(const VariableInfo& array, std::size_t dimensions) {
  FieldInfo field = array;
  if (array.shape.size() > dimensions) field.components *= static_cast<int>(array.shape.back());
  field.tolerance.resize(field.components, field.tolerance[0]);
  field.range.resize(field.components);
  return field;
}

std::vector<ConstView> load_field(const InputFile& file, const InputArray& array, std::int64_t time,
                                  const Box& box, Buffer& buffer) {
  const std::size_t dimensions = array.grid_dimensions.size();
  const FieldInfo field = field_from(file.info(array, time), dimensions);
  Slab slab = whole_slab(array.info.shape);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    slab.start[dimensions - 1 - axis] = box.lo[axis];
    slab.count[dimensions - 1 - axis] = box.size()[axis];
  }
  const std::size_t width = size_of(field.type);
  file.read(array, time, slab, buffer.reserve(box.volume() * field.components * width));
  return component_views<const std::byte>(std::array<const std::byte*, 1>{buffer.data()}, box, {},
                                          width, field.components);
}

}  // namespace

StepContent step_of(const std::shared_ptr<const InputFile>& file, std::int64_t time) {
  StepContent content;
  std::vector<InputGrid> grids;
  std::vector<const InputArray*> variables;
  for (const InputArray* array : file->arrays().taken()) {
    if (array->grid_dimensions.empty()) {
      variables.push_back(array);
      content.info.variables.push_back(file->info(*array, time));
      continue;
    }
    const auto found = std::ranges::find(grids, array->grid_dimensions, [](const InputGrid& grid) {
      return grid.fields[0]->grid_dimensions;
    });
    (found != grids.end() ? *found : grids.emplace_back()).fields.push_back(array);
  }

  for (InputGrid& grid : grids) {
    const InputArray& first = *grid.fields[0];
    GridInfo info{
        file->arrays().grid_name(first), geometry_of(*file, first, time), {64, 64, 64}, {}};
    grid.positions = Positions::find(*file, grid.fields, info.geometry, time);
    if (grid.positions) {
      content.mesh_of_block[static_cast<int>(content.info.grids.size())] =
          content.info.curvilinear.size();
      content.info.curvilinear.push_back({std::exchange(info.name, ""), {}, {}, {}});
      info.geometry = {.points = info.geometry.points, .dimensions = info.geometry.dimensions};
      info.fields.push_back(grid.positions->info());
    }
    for (const InputArray* array : grid.fields)
      info.fields.push_back(field_from(file->info(*array, time), first.grid_dimensions.size()));
    content.info.grids.push_back(std::move(info));
  }

  content.load = [file, grids, time](int number, int field, const Box& box, Buffer& buffer) {
    const InputGrid& grid = grids[number];
    if (grid.positions && field-- == 0) return grid.positions->load(*file, time, box, buffer);
    return load_field(*file, *grid.fields[field], time, box, buffer);
  };
  content.load_variable = [file, variables, time](int number, const Slab& slab, void* out) {
    file->read(*variables[number], time, slab, out);
  };
  return content;
}

}  // namespace wavepatch::convert::netcdf
