#include "wavepatch/support/limits.hpp"

#include <bit>
#include <cmath>

#include "core/format/part.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/rotation.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::size_t kMostCoordinates = 1 << 24;
constexpr std::size_t kMostAttributes = 1 << 16;
constexpr std::size_t kMostAttributeBytes = 1 << 24;
constexpr std::size_t kMostTableFields = 4096;

void check_axis(const Geometry& geometry, int axis) {
  const char name = "xyz"[axis];
  if (!std::isfinite(geometry.origin[axis])) reject("the origin's ", name, " is not finite");
  const double spacing = geometry.spacing[axis];
  if (!std::isfinite(spacing) || (spacing == 0 && geometry.points[axis] > 1)) {
    reject("the spacing along ", name, " is ", spacing, "; it must be finite and not 0");
  }
  const std::vector<double>& values = geometry.coordinates[axis];
  if (values.size() > kMostCoordinates) {
    reject("there are ", values.size(), ' ', name, " coordinates; the limit is ", kMostCoordinates);
  }
  if (!values.empty() && std::ssize(values) != geometry.points[axis]) {
    reject("there are ", values.size(), ' ', name, " coordinates for ", geometry.points[axis],
           " points");
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool ordered =
        i == 0 || (values[1] > values[0] ? values[i] > values[i - 1] : values[i] < values[i - 1]);
    if (!std::isfinite(values[i]) || !ordered) {
      reject(name, " coordinate ", i, " is ", values[i],
             "; coordinates must be finite, and all rise or all fall");
    }
  }
}

std::int64_t largest_patch(const GridInfo& grid) {
  return PatchGrid(grid, Centering::point).most_samples();
}

std::size_t checked_bytes(const std::string& name, const Attribute& value) {
  std::size_t bytes = 0;
  const auto add_text = [&](const std::string& text) {
    if (!is_utf8(text)) reject("attribute ", quote(name), " is not UTF-8");
    bytes += text.size();
  };
  if (const auto* text = std::get_if<std::string>(&value)) add_text(*text);
  if (const auto* texts = std::get_if<std::vector<std::string>>(&value)) {
    std::ranges::for_each(*texts, add_text);
    bytes += texts->size();
  }
  if (const auto* numbers = std::get_if<Numbers>(&value)) {
    in_context([&] { return concat("attribute ", quote(name)); },
               [&] {
                 if (check_shape(numbers->shape) != std::ssize(numbers->values))
                   reject("its shape does not fit its ", numbers->values.size(), " numbers");
                 for (const Number& number : numbers->values) to_sample(number, numbers->type);
               });
    bytes += numbers->values.size() * sizeof(double);
  }
  return bytes;
}

void check_meaning(const FieldInfo& field) {
  if (!is_valid(field.meaning)) reject("the meaning is not one of the enumeration's values");
  if (field.meaning == Meaning::complex && (!is_float(field.type) || field.components % 2 != 0)) {
    reject("complex numbers need an even number of components of float32 or float64, not ",
           field.components, " of ", field.type);
  }
  if (field.meaning == Meaning::character && field.type != Type::uint8)
    reject("characters are uint8, not ", field.type);
}

void check_labels(const Labels& labels) {
  if (std::ssize(labels.dimensions) > kMostDimensions)
    reject("there are ", labels.dimensions.size(), " dimensions; the limit is ", kMostDimensions);
  for (const std::string& name : labels.dimensions) {
    check_name(name, "a dimension");
    if (name.empty()) reject("a dimension needs a name");
  }
  check_name(labels.step_dimension, "a dimension");
  if (labels.step_axis < 0 || labels.step_axis > std::ssize(labels.dimensions))
    reject("the steps cannot come after ", labels.step_axis, " of its dimensions");
}

}  // namespace

std::int64_t check_shape(const std::vector<std::int64_t>& shape) {
  if (std::ssize(shape) > kMostDimensions)
    reject("it has ", shape.size(), " axes; the limit is ", kMostDimensions);
  constexpr std::int64_t kMostValues = std::int64_t{1} << 48;
  std::int64_t filled = 1;
  for (const std::int64_t size : shape) {
    if (size < 0) reject("an axis cannot have ", size, " values");
    if (size > kMostValues / filled) reject("it has more than the limit of 2^48 values");
    filled *= std::max<std::int64_t>(size, 1);
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : filled;
}

void check_name(std::string_view name, std::string_view of_what) {
  if (name.size() > kLongestName) {
    reject("the name of ", of_what, " has ", name.size(), " bytes; the limit is ", kLongestName);
  }
  if (!is_utf8(name)) reject("the name ", quote(name), " of ", of_what, " is not UTF-8");
}

void check_attributes(const Attributes& attributes) {
  if (attributes.size() > kMostAttributes) {
    reject("there are ", attributes.size(), " attributes; the limit is ", kMostAttributes);
  }
  std::size_t bytes = 0;
  for (const auto& [name, value] : attributes) {
    check_name(name, "an attribute");
    bytes += name.size() + checked_bytes(name, value);
    if (bytes > kMostAttributeBytes) {
      reject("with ", quote(name), ", the attributes pass the limit of ", kMostAttributeBytes,
             " bytes");
    }
  }
}

void check_patch(const Index3& patch) {
  for (const std::int64_t edge : patch) {
    if (edge < 1 || edge > kLongestPatchEdge || !std::has_single_bit<std::uint64_t>(edge)) {
      reject("a patch edge must be a power of two up to ", kLongestPatchEdge, ", not ", edge);
    }
  }
}

void check_sparse_grid(const GridInfo& grid) {
  check_name(grid.name, "a grid");
  check_patch(grid.patch);
  const Geometry& geometry = grid.geometry;
  for (const std::int64_t points : geometry.points) {
    if (points < 1 || points > kMostPointsPerAxis) {
      reject("a grid has 1 to ", kMostPointsPerAxis, " points per axis (1 in z if it is 2D), not ",
             geometry.points);
    }
  }
  if (geometry.dimensions != 3 && (geometry.dimensions != 2 || geometry.points[2] != 1)) {
    reject("a grid of ", geometry.points, " points cannot have ", geometry.dimensions,
           " dimensions");
  }
  for (int axis = 0; axis < 3; ++axis) check_axis(geometry, axis);
  if (geometry.is_rotated() && geometry.rectilinear())
    reject("a rectilinear grid cannot have a direction; make it a curvilinear block");
  std::ignore = inverse(geometry.direction);

  if (largest_patch(grid) > kMostPatchSamples) {
    reject("patches of ", grid.patch, " hold more than the limit of ", kMostPatchSamples,
           " samples");
  }
}

void check_grid(const GridInfo& grid) {
  check_sparse_grid(grid);
  const Geometry& geometry = grid.geometry;
  const Index3 counts = PatchGrid(grid, Centering::point).counts();
  if (std::max({counts[0], counts[1], counts[2]}) > kMostPatchesPerAxis ||
      counts[0] * counts[1] > kMostPatches / counts[2]) {
    reject("a grid of ", geometry.points, " points makes ", counts, " patches; the limit is ",
           kMostPatches, " in all and ", kMostPatchesPerAxis, " per axis, so use larger patches");
  }
}

void check_field(const FieldInfo& field) {
  if (field.name.empty()) reject("a field needs a name");
  check_name(field.name, "a field");
  check_attributes(field.attributes);
  if (!is_valid(field.type) || !is_valid(field.centering) || !is_valid(field.codec)) {
    reject("the type, centering or codec is not one of the enumeration's values");
  }
  if (field.components < 1 || field.components > kMostComponents) {
    reject("a field has 1 to ", kMostComponents, " components, not ", field.components);
  }
  check_meaning(field);
  check_labels(field.labels);
}

void check_patch_bytes(const GridInfo& grid, const FieldInfo& field) {
  const auto sample_bytes = static_cast<std::int64_t>(size_of(field.type));
  if (largest_patch(grid) * field.components * sample_bytes > kMostPatchBytes) {
    reject("a patch with all components passes the limit of 1 GiB, so use smaller patches");
  }
}

void check_position(const FieldInfo& position, std::string_view of_what) {
  if (!is_float(position.type) || position.components < 2 || position.components > 3) {
    reject("the position of ", of_what, " needs 2 or 3 components of float32 or float64, not ",
           position.components, " of ", position.type);
  }
  if (position.fill) reject("the position of ", of_what, " has a fill value");
  if (position.centering != Centering::point)
    reject("the position of ", of_what, " belongs on the points");
}

void check_table(const Table& table) {
  const TableInfo& info = table.info;
  if (info.fields.empty() && info.count == 0) return;
  if (info.fields.empty() || info.fields[0].name != kPosition) {
    reject(table.title(), " has no field ", quote(kPosition),
           "; its fields: ", list_names(info.fields));
  }
  check_position(info.fields[0], table.title());
  if (info.fields.size() > kMostTableFields) {
    reject(table.title(), " has ", info.fields.size(), " fields; the limit is ", kMostTableFields);
  }
  if (record_bytes(info) > kLargestRow) {
    reject("a ", table.nouns.row, " of ", table.title(), " has ", record_bytes(info),
           " bytes; the limit is ", kLargestRow);
  }
}

std::size_t record_bytes(const TableInfo& info) {
  std::size_t bytes = 0;
  for (const FieldInfo& field : info.fields) bytes += size_of(field.type) * field.components;
  return bytes;
}

void check_level(const GridInfo& grid, int level) {
  if (level < 0 || level > grid.max_level()) {
    reject("there is no level ", level, "; the levels are 0 to ", grid.max_level());
  }
}

void check_request(const GridInfo& grid, const FieldInfo& field, const Box& box, int level) {
  check_level(grid, level);
  const Box extent = grid.geometry.extent(field.centering);
  if (!extent.contains(box) || box.lo[0] > extent.hi[0] || box.lo[1] > extent.hi[1] ||
      box.lo[2] > extent.hi[2]) {
    reject("the box ", box, " reaches outside the grid: ", describe_field(grid.name, field.name),
           " has the ", field.centering, "s ", extent);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (box.hi[axis] < box.lo[axis]) reject("the box ", box, " ends before it starts");
  }
}

std::string describe_field(std::string_view grid, std::string_view field) {
  return concat("field ", quote(field),
                grid.empty() || grid == field ? "" : concat(" of grid ", quote(grid)));
}

}  // namespace wavepatch::detail
