#include "cli/formats/array_source.hpp"

#include <algorithm>
#include <memory>

#include "cli/formats/format.hpp"
#include "cli/formats/npy.hpp"
#include "core/format/limits.hpp"
#include "core/geometry/patch_grid.hpp"
#include "writer/options.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

/// What a name of the form NAME_XxYxZ_TYPE says; either ending may be missing.
struct NameParts {
  std::string field;
  std::vector<std::int64_t> dims;
  std::optional<Type> type;
};

NameParts parse_name(const fs::path& path) {
  NameParts parts{path.stem().string(), {}, {}};
  const auto take_ending = [&](const auto& parse) {
    const std::size_t mark = parts.field.rfind('_');
    if (mark == std::string::npos || mark == 0) return;
    try {
      if (parse(lower_case(parts.field.substr(mark + 1)))) parts.field.resize(mark);
    } catch (const Error&) {
      return;  // It belongs to the field's name.
    }
  };
  take_ending([&](const std::string& text) { return parts.type = parse_enum<Type>(text); });
  take_ending([&](const std::string& text) {
    if (text.find('x') != std::string::npos) parts.dims = parse_sizes(text);
    return !parts.dims.empty();
  });
  return parts;
}

ArrayLayout raw_layout(const Arguments& arguments, const NameParts& name) {
  const std::vector<std::int64_t>& dims = arguments.dims.empty() ? name.dims : arguments.dims;
  const std::optional<Type> type = arguments.type ? arguments.type : name.type;
  if (dims.size() < 2 || !type) {
    throw UsageError("a raw file needs ", dims.size() < 2 ? "--dims X,Y,Z" : "",
                     dims.size() < 2 && !type ? " and " : "", type ? "" : "--type",
                     ", or a name such as T_64x64x32_float32.raw");
  }
  ArrayLayout layout{.type = *type,
                     .dimensions = static_cast<int>(dims.size()),
                     .components = arguments.components.value_or(1)};
  std::copy(dims.begin(), dims.end(), layout.size.begin());
  return layout;
}

ArrayLayout npy_layout(const Arguments& arguments, const File& file) {
  const ArrayLayout layout = read_npy_header(file, arguments.components);
  Index3 dims{1, 1, 1};
  std::copy(arguments.dims.begin(), arguments.dims.end(), dims.begin());
  if ((!arguments.dims.empty() && dims != layout.size) ||
      arguments.type.value_or(layout.type) != layout.type) {
    reject("it holds ", layout.size, ' ', layout.type,
           " (x, y, z), which is not what --dims and --type say");
  }
  return layout;
}

/// A single number goes for every axis.
void apply_point(const std::vector<double>& given, std::array<double, 3>& point) {
  if (given.size() == 1) point.fill(given[0]);
  std::copy(given.begin(), given.end(), point.begin());
}

}  // namespace

void check_array_arguments(const Arguments& arguments) {
  if (arguments.fields.size() > 1)
    throw UsageError("an array file holds one field, so give --field once");
  if (format_of(arguments.input) != Format::npy) raw_layout(arguments, parse_name(arguments.input));
}

Source open_array_file(const Arguments& arguments) {
  const auto file = std::make_shared<File>(arguments.input, File::Access::read);
  const NameParts name = parse_name(arguments.input);
  const std::uint64_t file_size = file->size();
  const ArrayLayout layout = in_context(
      [&] { return concat("cannot read ", quote(arguments.input)); },
      [&] {
        const bool npy = format_of(arguments.input) == Format::npy;
        const ArrayLayout found = npy ? npy_layout(arguments, *file) : raw_layout(arguments, name);
        if (Box{{}, found.size}.empty()) reject("an array of ", found.size, " has no samples");
        check_data_size(found, file_size);
        return found;
      });

  Source source;
  source.files = 1;
  source.bytes = file_size - layout.header_bytes;
  GridInfo& grid = source.info.grids.emplace_back();
  grid.name = arguments.grid.value_or("");
  grid.geometry = {.points = layout.size, .dimensions = layout.dimensions};
  apply_point(arguments.origin, grid.geometry.origin);
  apply_point(arguments.spacing, grid.geometry.spacing);
  FieldInfo& field = grid.fields.emplace_back();
  field.name = arguments.fields.empty() ? name.field : arguments.fields[0];
  field.type = layout.type;
  field.components = layout.components;
  source.load = [file, layout](int /*grid*/, int /*field*/, const Box& box, Buffer& buffer) {
    return load_box(*file, layout, box, buffer);
  };
  return source;
}

}  // namespace wavepatch::cli
