#include "convert/hdf5/plain_arrays.hpp"

#include "convert/hdf5/array_step.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::int64_t kLongestVector = 4;

bool ends_in_components(const std::vector<std::int64_t>& shape, std::optional<int> components) {
  if (shape.size() != 3 && shape.size() != 4) return false;
  if (components) return *components > 1 && shape.back() == *components;
  const auto is_long = [&](std::int64_t length) { return length > shape.back(); };
  // Tensors of 6 and 9 values count only after three axes: 100 x 100 x 6 is rather a thin grid.
  const bool is_tensor = shape.size() == 4 && (shape.back() == 6 || shape.back() == 9);
  return shape.back() > 1 && (shape.back() <= kLongestVector || is_tensor) &&
         std::all_of(shape.begin(), shape.end() - 1, is_long);
}

void add_plain_array(const ArrayEntry& array, ArrayStep& step) {
  const bool has_components = ends_in_components(array.shape, step.request().components);
  const int dimensions = static_cast<int>(array.shape.size()) - (has_components ? 1 : 0);
  if (dimensions < 2 || dimensions > 3 || !array.obstacle.empty() ||
      array.meaning == Meaning::text || std::ranges::count(array.shape, 0) > 0)
    return step.add_array(array, array.path);
  ArrayField field{field_of(array, array.path), {reader_of(array)}};
  Geometry geometry{.dimensions = dimensions};
  std::string size;
  for (int axis = 0; axis < dimensions; ++axis) {
    geometry.points[axis] = array.shape[dimensions - 1 - axis];
    field.axes.push_back(dimensions - 1 - axis);
    size += concat(axis > 0 ? "x" : "", geometry.points[axis]);
  }
  if (has_components) {
    field.axes.push_back(ArrayField::kComponentAxis);
    field.info.components *=
        static_cast<int>(std::min<std::int64_t>(array.shape.back(), kMostComponents + 1));
  }
  step.add_field(geometry, size, std::move(field));
}

/// A single number goes for every axis.
void place_grid(const char* option, const std::vector<double>& given, const GridInfo& grid,
                std::array<double, 3>& point) {
  if (given.size() == 2 && grid.geometry.dimensions == 3) {
    reject(option, " has two numbers, but ", quote(grid.fields[0].name),
           " has three axes; give one number or three, and write decimals with a point");
  }
  if (given.size() == 1) point.fill(given[0]);
  std::ranges::copy(given, point.begin());
}

void apply_layout(const Hdf5File& file, const Request& request, std::vector<GridInfo>& grids) {
  if (grids.empty() && (!request.origin.empty() || !request.spacing.empty()))
    reject(
        "--origin and --spacing are for grids, and no array that is taken has two or three axes");
  bool has_vectors = false;
  for (GridInfo& grid : grids) {
    place_grid("--origin", request.origin, grid, grid.geometry.origin);
    place_grid("--spacing", request.spacing, grid, grid.geometry.spacing);
    for (const FieldInfo& field : grid.fields)
      has_vectors |= ends_in_components(file.array(field.name)->shape, request.components);
  }
  if (request.components.value_or(1) > 1 && !has_vectors) {
    reject("no array that is taken has three or four axes of which the last is the ",
           *request.components, " components");
  }
}

}  // namespace

StepContent describe_plain_arrays(const Job& job) {
  const Request& request = job.request;
  const auto file = std::make_shared<const Hdf5File>(request.input);
  return file->reading([&] {
    if (request.particles) reject("it is not an openPMD file, so it has no particles");
    if (request.steps) reject("it is one step, and --steps chooses among several");
    if (file->arrays().empty()) reject("it has no arrays");
    ArrayStep step(file, request);
    for (const ArrayEntry& array : file->arrays()) add_plain_array(array, step);
    for (const auto& [path, attributes] : file->groups()) step.add_group(path, attributes);
    StepContent content = step.finish();
    apply_layout(*file, request, content.info.grids);
    return content;
  });
}

}  // namespace wavepatch::convert
