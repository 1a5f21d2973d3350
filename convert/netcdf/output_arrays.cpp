#include "convert/netcdf/output_arrays.hpp"

#include "convert/netcdf/cf.hpp"
#include "convert/netcdf/original_order.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

OutputArray made_up(std::string name, Type type, Shape shape, Labels labels) {
  OutputArray array{.info = {}, .is_made_up = true};
  array.info.name = std::move(name);
  array.info.type = type;
  array.info.shape = std::move(shape);
  array.info.labels = std::move(labels);
  return array;
}

/// With no axis or with one.
ReadSlab reading_from(Bytes values, Type type) {
  return [values = std::move(values), width = size_of(type)](const Slab& slab, void* out) {
    std::memcpy(out, &values[slab.start.empty() ? 0 : slab.start[0] * width],
                slab.volume() * width);
  };
}

template <class T>
OutputArray made_up_number(std::string name, T value, const Labels& labels) {
  OutputArray array = made_up(std::move(name), type_of<T>(), {}, labels);
  Bytes bytes;
  put(bytes, value);
  array.read = reading_from(bytes, type_of<T>());
  return array;
}

void name_axes(VariableInfo& variable) {
  for (std::size_t axis = variable.labels.dimensions.size(); axis < variable.shape.size(); ++axis)
    variable.labels.dimensions.push_back(concat(variable.name, "_dim_", axis));
}

OutputArray array_of_attribute(const std::string& name, const Attribute& value,
                               const Labels& labels) {
  if (const auto* real = std::get_if<double>(&value)) return made_up_number(name, *real, labels);
  if (const auto* whole = std::get_if<std::int64_t>(&value))
    return made_up_number(name, *whole, labels);
  OutputArray array = made_up(name, Type::uint8, {}, labels);
  if (const auto* numbers = std::get_if<Numbers>(&value)) {
    array.info.type = numbers->type;
    if (!numbers->shape.empty()) array.info.shape = {std::ssize(numbers->values)};
    array.read = reading_from(samples_of(*numbers), numbers->type);
  } else {
    const auto* texts = std::get_if<std::vector<std::string>>(&value);
    array.info.meaning = Meaning::text;
    array.info.texts = texts != nullptr ? *texts : std::vector{std::get<std::string>(value)};
    if (texts != nullptr) array.info.shape = {std::ssize(*texts)};
  }
  name_axes(array.info);
  return array;
}

/// The arrays of one grid or block.
class GridArrays {
 public:
  GridArrays(const GridSelection& grid, std::string prefix, std::vector<OutputArray>& arrays)
      : grid_(grid), prefix_(std::move(prefix)), arrays_(arrays) {}

  void add(bool is_labelled) {
    std::map<std::vector<std::string>, Centering> axes;
    for (const GridField& field : std::span(grid_.fields).subspan(grid_.is_curvilinear ? 1 : 0)) {
      const Centering centering = field.info().centering;
      OutputArray& array = arrays_.emplace_back(array_of(field));
      const std::vector<std::string>& names = array.info.labels.dimensions;
      axes.emplace(std::vector(names.begin(), names.begin() + dimensions_), centering);
      if (!is_labelled && is_mask(field.info())) describe_mask(array);
    }
    if (is_labelled) return;
    if (grid_.is_curvilinear) {
      const auto of_points =
          std::ranges::find(axes, Centering::point, [](auto& one) { return one.second; });
      return add_block_positions(of_points != axes.end() ? of_points->first
                                                         : default_names(Centering::point));
    }
    for (const auto& [names, centering] : axes)
      geometry_.is_rotated() ? add_rotated_positions(names, centering) : add_axes(names, centering);
  }

 private:
  static const char* suffix(Centering centering) {
    return centering == Centering::cell ? "_cell" : "";
  }

  static void describe_mask(OutputArray& mask) {
    mask.info.labels.is_coordinate = mask.is_made_up = true;
    mask.info.attributes.emplace("flag_masks",
                                 Numbers(std::vector{hiding_bit(mask.info.centering)}));
    mask.info.attributes.emplace("flag_meanings", "hidden");
  }

  static Box box_of(const Slab& slab, int dimensions) {
    Box box{{}, {1, 1, 1}};
    for (int axis = 0; axis < dimensions; ++axis) {
      box.lo[axis] = slab.start[dimensions - 1 - axis];
      box.hi[axis] = box.lo[axis] + slab.count[dimensions - 1 - axis];
    }
    return box;
  }

  /// A cell is at its middle.
  static double place(const Geometry& geometry, int axis, std::int64_t index, Centering centering) {
    const double first = geometry.coordinate(axis, index);
    if (centering == Centering::point || geometry.points[axis] == 1) return first;
    return (first + geometry.coordinate(axis, index + 1)) / 2;
  }

  [[nodiscard]] Shape shape_of(Centering centering) const {
    const Index3 size = grid_.mesh.samples(grid_.info().geometry, centering).size();
    return {size.rend() - dimensions_, size.rend()};
  }

  [[nodiscard]] std::vector<std::string> default_names(Centering centering) const {
    std::vector<std::string> names;
    for (int axis = dimensions_; axis-- > 0;)
      names.push_back(concat(prefix_, "xyz"[axis], suffix(centering)));
    return names;
  }

  [[nodiscard]] std::string component_dimension(int count) const {
    const auto differs = [&](const GridField& field) {
      const int own = values_per_sample(field.info());
      return own != 1 && own != count && !(grid_.is_curvilinear && field.info().name == kPosition);
    };
    return prefix_ + (std::ranges::any_of(grid_.fields, differs) ? concat("component_of_", count)
                                                                 : "component");
  }

  static int values_per_sample(const FieldInfo& field) {
    return field.components / (field.meaning == Meaning::complex ? 2 : 1);
  }

  [[nodiscard]] OutputArray array_of(const GridField& field) const {
    const FieldInfo& stored = field.info();
    OutputArray array{{stored, shape_of(stored.centering), {}}};
    VariableInfo& info = array.info;
    info.name = prefix_ + stored.name;
    info.tolerance = stored.error_at(grid_.mesh.level);
    std::vector<std::string>& names = info.labels.dimensions;
    for (std::string& name : names) name.insert(0, prefix_);
    if (std::ssize(names) < dimensions_) names = default_names(stored.centering);
    const int count = values_per_sample(stored);
    array.has_components = count > 1 || std::ssize(names) > dimensions_;
    if (array.has_components) {
      if (std::ssize(names) == dimensions_) names.push_back(component_dimension(count));
      info.shape.push_back(count);
      info.components /= count;
    }
    names.resize(info.shape.size());
    const Index3 first = grid_.mesh.samples(grid_.info().geometry, stored.centering).lo;
    array.read = [field, first, level = grid_.mesh.level, dimensions = dimensions_](
                     const Slab& slab, void* out) {
      field.read({at_level_zero(shifted(box_of(slab, dimensions), first), level), level, out});
    };
    return array;
  }

  void add_axes(const std::vector<std::string>& names, Centering centering) {
    const Shape shape = shape_of(centering);
    for (int axis = 0; axis < dimensions_; ++axis) {
      const std::string& name = names[dimensions_ - 1 - axis];
      const std::int64_t count = shape[dimensions_ - 1 - axis];
      if (std::ranges::any_of(arrays_, [&](const OutputArray& other) {
            return other.info.name == name && other.info.labels.dimensions == std::vector{name};
          }))
        continue;
      OutputArray array = made_up(name, Type::float64, {count}, {{name}, "", 0, true});
      array.info.attributes["axis"] = std::string(1, "XYZ"[axis]);
      Bytes values;
      for (std::int64_t i = 0; i < count; ++i) put(values, place(geometry_, axis, i, centering));
      array.read = reading_from(values, Type::float64);
      arrays_.push_back(std::move(array));
    }
  }

  OutputArray& add_position(int axis, Type type, const std::vector<std::string>& names,
                            Centering centering) {
    return arrays_.emplace_back(
        made_up(concat(prefix_, "position_", "xyz"[axis], suffix(centering)), type,
                shape_of(centering), {names, "", 0, true}));
  }

  void add_rotated_positions(const std::vector<std::string>& names, Centering centering) {
    for (int axis = 0; axis < 3; ++axis) {
      add_position(axis, Type::float64, names, centering).read =
          [geometry = geometry_, axis, centering](const Slab& slab, void* out) {
            const auto along = [&](int own, std::int64_t index) {
              return geometry.direction[3 * axis + own] *
                     (place(geometry, own, index, centering) - geometry.origin[own]);
            };
            const Box box = box_of(slab, geometry.dimensions);
            auto* next = static_cast<double*>(out);
            for (std::int64_t z = box.lo[2]; z < box.hi[2]; ++z) {
              for (std::int64_t y = box.lo[1]; y < box.hi[1]; ++y) {
                for (std::int64_t x = box.lo[0]; x < box.hi[0]; ++x)
                  *next++ = geometry.origin[axis] + (along(0, x) + along(1, y) + along(2, z));
              }
            }
          };
    }
  }

  void add_block_positions(const std::vector<std::string>& names) {
    const GridField& field = grid_.fields[0];
    for (int axis = 0; axis < field.info().components; ++axis) {
      OutputArray& array = add_position(axis, field.info().type, names, Centering::point);
      array.info.tolerance = {field.info().tolerance[axis]};
      array.read = [field, axis, dimensions = dimensions_](const Slab& slab, void* out) {
        const std::size_t bytes = slab.volume() * size_of(field.info().type);
        Bytes planes(bytes * field.info().components);
        field.read({box_of(slab, dimensions), 0, planes.data(), {.planar = true}});
        std::memcpy(out, &planes[axis * bytes], bytes);
      };
    }
  }

  const GridSelection& grid_;
  std::string prefix_;
  std::vector<OutputArray>& arrays_;
  Geometry geometry_ = grid_.mesh.geometry(grid_.info().geometry);
  int dimensions_ = geometry_.dimensions;
};

}  // namespace

std::vector<OutputArray> arrays_of(const OutputSelection& selection, const OutputStyle& style) {
  std::vector<OutputArray> arrays;
  for (const VariableSelection& variable : selection.variables) {
    arrays.push_back(
        {variable.info(), [variable](const Slab& slab, void* out) { variable.read(slab, out); }});
    name_axes(arrays.back().info);
  }
  std::vector<std::string> prefixes{""};
  for (std::size_t i = 0; i < selection.grids.size(); ++i) {
    if (style.has_groups && !selection.is_labelled) prefixes.push_back(selection.names[i] + '/');
    GridArrays(selection.grids[i], prefixes.back(), arrays).add(selection.is_labelled);
  }

  for (OutputArray& array : arrays) array = in_original_order(std::move(array));

  const auto is_free = [&](const std::string& name) {
    return std::ranges::none_of(arrays,
                                [&](const OutputArray& array) { return array.info.name == name; });
  };
  const StepInfo& step = selection.step.info();
  const Labels of_steps{{}, style.step_dimension, 0, true};
  // xarray looks for coordinates only in the group that it opens.
  for (const std::string& prefix : prefixes) {
    if (style.needs_time && is_free(prefix + style.step_dimension))
      arrays.push_back(made_up_number(prefix + style.step_dimension, step.time, of_steps));
    if (!selection.is_labelled && is_free(prefix + "step"))
      arrays.push_back(made_up_number(prefix + "step", step.step, of_steps));
  }
  for (const auto& [name, value] : step.attributes) {
    if (!style.varying_attributes.contains(name)) continue;
    arrays.push_back(array_of_attribute(is_free(name) ? name : name + "_attribute", value,
                                        {{}, style.step_dimension}));
  }
  return arrays;
}

}  // namespace wavepatch::convert::netcdf
