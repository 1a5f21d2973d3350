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

void check_size(const ArrayLayout& layout, std::uint64_t file_size) {
  double bytes = static_cast<double>(size_of(layout.type)) * layout.components;
  for (const std::int64_t samples : layout.size) {
    if (samples < 1) reject("an array of ", layout.size, " has no samples");
    bytes *= static_cast<double>(samples);
  }
  const std::uint64_t present = file_size - layout.header_bytes;
  if (bytes == static_cast<double>(present)) return;
  reject("its size is wrong: it has ", present, " bytes of data, but ", layout.size, ' ',
         layout.type,
         layout.components > 1 ? concat(" with ", layout.components, " components") : "", " take ",
         bytes < 0x1p63 ? concat(static_cast<std::uint64_t>(bytes)) : concat(bytes));
}

/// Reads the box in the longest runs that the file has, and keeps the file's order of axes.
std::vector<ConstView> load_box(const File& file, const ArrayLayout& layout, const Box& box,
                                Buffer& buffer) {
  struct Axis {
    int number;  // 3 is the component.
    std::int64_t first, count, length;
  };
  std::array<Axis, 4> axes{Axis{3, 0, layout.components, layout.components}};
  for (int a = 0; a < 3; ++a) axes[a + 1] = {a, box.lo[a], box.size()[a], layout.size[a]};
  if (layout.fortran_order) std::reverse(axes.begin(), axes.end());

  const auto width = static_cast<std::int64_t>(size_of(layout.type));
  std::array<std::int64_t, 4> strides{};
  std::int64_t bytes = width;
  std::int64_t run_bytes = width;
  bool contiguous = true;
  for (const Axis& axis : axes) {
    strides[axis.number] = bytes;
    bytes *= axis.count;
    if (contiguous) run_bytes = bytes;
    contiguous = contiguous && axis.count == axis.length;
  }

  std::byte* samples = buffer.reserve(bytes);
  for (std::int64_t at = 0; at < bytes; at += run_bytes) {
    std::int64_t offset = 0;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      offset = offset * axis->length + axis->first + at / strides[axis->number] % axis->count;
    }
    file.read(layout.header_bytes + offset * width, {samples + at, samples + at + run_bytes});
  }
  for (std::int64_t at = 0; layout.big_endian && at < bytes; at += width) {
    std::reverse(samples + at, samples + at + width);
  }
  std::vector<ConstView> views(layout.components);
  for (int c = 0; c < layout.components; ++c) {
    views[c] = {samples + c * strides[3], box.lo, {strides[0], strides[1], strides[2]}};
  }
  return views;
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
        check_size(found, file_size);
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
