#include "convert/netcdf/input_geometry.hpp"

#include <cmath>

#include "convert/netcdf/tiles.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

/// A grid may have no more in a list.
constexpr std::int64_t kMostCoordinates = 1 << 24;

bool are_finite(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

bool are_monotonic(const std::vector<double>& values) {
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
         std::ranges::adjacent_find(values, std::less_equal()) == values.end();
}

/// Nothing unless they rise evenly, up to the rounding of their type.
std::optional<UniformAxis> uniform_through(const std::vector<double>& values, Type type) {
  if (values.size() == 1) return UniformAxis{values[0], 1};
  const UniformAxis axis{values[0],
                         (values.back() - values[0]) / static_cast<double>(values.size() - 1)};
  const double largest = std::max(std::abs(values[0]), std::abs(values.back()));
  const double slack =
      std::min(largest * (type == Type::float32 ? 0x1p-22 : 0x1p-50), 0.01 * axis.spacing);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!(std::abs(axis.origin + static_cast<double>(i) * axis.spacing - values[i]) <= slack))
      return std::nullopt;
  }
  return axis;
}

bool has_all_values(const InputFile& file, const InputArray& array, std::int64_t time) {
  const Shape& shape = array.info.shape;
  bool has_all = true;
  for_each_tile(shape, tile_for(shape, sizeof(double)), whole_slab(shape), [&](const Slab& tile) {
    has_all = has_all && are_finite(file.values(array, time, tile));
  });
  return has_all;
}

/// Whether it has the last two dimensions of the grid, or all three.
bool spans_planes(const InputArray& coordinate, const std::vector<std::string>& grid) {
  const std::vector<std::string>& own = coordinate.info.labels.dimensions;
  return coordinate.info.meaning == Meaning::number && own.size() >= 2 &&
         own.size() <= grid.size() && std::equal(own.rbegin(), own.rend(), grid.rbegin());
}

}  // namespace

Geometry geometry_of(const InputFile& file, const InputArray& field, std::int64_t time) {
  Geometry geometry{.dimensions = static_cast<int>(field.grid_dimensions.size())};
  for (int axis = 0; axis < geometry.dimensions; ++axis) {
    const std::string& dimension = field.grid_dimensions[geometry.dimensions - 1 - axis];
    const std::int64_t points = field.info.shape[geometry.dimensions - 1 - axis];
    geometry.points[axis] = points;
    UniformAxis uniform = implied_axis(dimension, file.attributes());
    const InputArray* coordinate = file.arrays().coordinate_of(dimension);
    if (coordinate != nullptr && points <= kMostCoordinates) {
      std::vector<double> values = file.values(*coordinate, time, whole_slab({points}));
      if (are_finite(values) && are_monotonic(values)) {
        const std::optional<UniformAxis> even = uniform_through(values, coordinate->info.type);
        uniform = even.value_or(UniformAxis());
        if (!even) geometry.coordinates[axis] = std::move(values);
      }
    }
    geometry.origin[axis] = uniform.origin;
    geometry.spacing[axis] = uniform.spacing;
  }
  return geometry;
}

std::optional<Positions> Positions::find(const InputFile& file,
                                         const std::vector<const InputArray*>& fields,
                                         const Geometry& grid, std::int64_t time) {
  std::vector<const InputArray*> candidates;
  for (const InputArray* field : fields) {
    if (field->info.name == kPosition) return std::nullopt;
    std::ranges::copy(file.arrays().coordinates_of(*field), std::back_inserter(candidates));
  }
  std::ranges::copy_if(fields, std::back_inserter(candidates),
                       [](const InputArray* field) { return field->info.labels.is_coordinate; });
  Positions positions;
  positions.grid_ = grid;
  for (const InputArray* candidate : candidates) {
    const Role role = role_of(candidate->info.name, candidate->info.attributes);
    if (role < Role::x || role > Role::z || !spans_planes(*candidate, fields[0]->grid_dimensions))
      continue;
    // The depth of the sea floor is not that of each layer.
    if (role == Role::z && std::ssize(candidate->info.shape) != grid.dimensions) continue;
    const InputArray*& chosen = positions.arrays_[static_cast<int>(role) - 1];
    if (chosen == nullptr) chosen = candidate;
  }
  if (positions.arrays_[0] == nullptr || positions.arrays_[1] == nullptr) return std::nullopt;
  for (const InputArray*& array : positions.arrays_) {
    if (array != nullptr && !has_all_values(file, *array, time)) array = nullptr;
    if (array != nullptr && array->info.type != Type::float32) positions.type_ = Type::float64;
  }
  if (positions.arrays_[0] == nullptr || positions.arrays_[1] == nullptr) return std::nullopt;
  return positions;
}

FieldInfo Positions::info() const {
  FieldInfo field;
  field.name = kPosition;
  field.type = type_;
  field.components = components();
  field.tolerance.resize(field.components);
  field.range.resize(field.components);
  return field;
}

std::vector<ConstView> Positions::load(const InputFile& file, std::int64_t time, const Box& box,
                                       Buffer& buffer) const {
  const Index3 size = box.size();
  std::byte* next = buffer.reserve(box.volume() * components() * size_of(type_));
  std::vector<ConstView> views;
  for (int axis = 0; axis < components(); ++axis) {
    std::vector<double> values;
    Index3 strides = packed_strides(size, size_of(type_));
    if (arrays_[axis] == nullptr) {
      for (std::int64_t z = box.lo[2]; z < box.hi[2]; ++z) values.push_back(grid_.coordinate(2, z));
      strides = {0, 0, strides[0]};
    } else {
      const bool has_z = arrays_[axis]->info.shape.size() == 3;
      const Slab plane{{box.lo[1], box.lo[0]}, {size[1], size[0]}};
      values =
          file.values(*arrays_[axis], time, with_axis(plane, has_z ? 0 : -1, box.lo[2], size[2]));
      if (!has_z) strides[2] = 0;
    }
    if (type_ == Type::float32) {
      std::ranges::copy(values, reinterpret_cast<float*>(next));
    } else {
      std::ranges::copy(values, reinterpret_cast<double*>(next));
    }
    views.push_back({next, box.lo, strides});
    next += values.size() * size_of(type_);
  }
  return views;
}

}  // namespace wavepatch::convert::netcdf
