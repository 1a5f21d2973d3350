#include "convert/arrays/array_source.hpp"

#include <algorithm>
#include <memory>

#include "convert/arrays/byte_order.hpp"
#include "convert/arrays/npy.hpp"
#include "convert/arrays/raw_file.hpp"
#include "convert/pipeline/input_source.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::convert {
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

ArrayLayout raw_layout(const Request& request, const NameParts& name) {
  const std::vector<std::int64_t>& dims = request.dims.empty() ? name.dims : request.dims;
  const std::optional<Type> type = request.type ? request.type : name.type;
  if (dims.size() < 2 || !type) {
    throw UsageError("a raw file needs ", dims.size() < 2 ? "--dims X,Y,Z" : "",
                     dims.size() < 2 && !type ? " and " : "", type ? "" : "--type",
                     ", or a name such as T_64x64x32_float32.raw");
  }
  ArrayLayout layout{.type = *type,
                     .dimensions = static_cast<int>(dims.size()),
                     .components = request.components.value_or(1)};
  std::copy(dims.begin(), dims.end(), layout.size.begin());
  return layout;
}

ArrayLayout npy_layout(const Request& request, const File& file) {
  const ArrayLayout layout = read_npy_header(file, request.components);
  Index3 dims{1, 1, 1};
  std::copy(request.dims.begin(), request.dims.end(), dims.begin());
  if ((!request.dims.empty() && dims != layout.size) ||
      request.type.value_or(layout.type) != layout.type) {
    reject("it holds ", layout.size, ' ', layout.type,
           " (x, y, z), which is not what --dims and --type say");
  }
  return layout;
}

/// A single number goes for every axis.
void apply_point(const char* option, const std::vector<double>& given, int dimensions,
                 std::array<double, 3>& point) {
  if (given.size() == 2 && dimensions == 3) {
    reject(option, " has two numbers, but the array has three axes; give one number or ",
           "three, and write decimals with a point");
  }
  if (given.size() == 1) point.fill(given[0]);
  std::copy(given.begin(), given.end(), point.begin());
}

StepContent open_raw_or_npy(const Request& request, const std::shared_ptr<const File>& file,
                            int rank) {
  const NameParts name = parse_name(request.input);
  const bool npy = extension_of(request.input) == ".npy";
  ArrayLayout layout = npy ? npy_layout(request, *file) : raw_layout(request, name);
  if (Box{{}, layout.size}.empty()) reject("an array of ", layout.size, " has no samples");
  if (npy) {
    check_data_size(layout, file->size());
  } else {
    layout = locate_raw_samples(*file, layout, {request.offset, request.endian});
  }
  Geometry geometry{.points = layout.size, .dimensions = layout.dimensions};
  apply_point("--origin", request.origin, layout.dimensions, geometry.origin);
  apply_point("--spacing", request.spacing, layout.dimensions, geometry.spacing);
  GridInfo grid = grid_of_one_field(request, geometry, layout, name.field);
  const bool order_is_known = npy || request.endian || layout.big_endian;
  if (!order_is_known && rank == 0 && looks_big_endian(*file, layout)) {
    reject("its byte order seems to be big-endian: read as little-endian ", layout.type,
           ", its values are noise; give --endian big, or --endian little if they are right");
  }
  return source_of_array(std::move(grid), {file, layout},
                         static_cast<std::uint64_t>(array_bytes(layout)));
}

}  // namespace

GridInfo grid_of_one_field(const Request& request, const Geometry& geometry,
                           const ArrayLayout& layout, const std::string& default_name) {
  GridInfo grid;
  grid.name = request.grid.value_or("");
  grid.geometry = geometry;
  grid.patch = choose_patch(geometry.points, request.write.patch);
  FieldInfo& field = grid.fields.emplace_back();
  field.name = request.fields.empty() ? default_name : request.fields[0];
  field.type = layout.type;
  field.components = layout.components;
  if (layout.is_complex) field.meaning = Meaning::complex;
  check_grid(grid);
  check_field(field);
  check_patch_bytes(grid, field);
  return grid;
}

StepContent source_of_array(GridInfo grid, const FileArray& array, std::uint64_t bytes) {
  StepContent source;
  source.files = 1;
  source.bytes = bytes;
  source.info.grids.push_back(std::move(grid));
  source.load = [array](int /*grid*/, int /*field*/, const Box& box, Buffer& buffer) {
    return array.load(box, buffer);
  };
  return source;
}

void check_raw_layout(const Request& request) {
  raw_layout(request, parse_name(request.input));
}

StepContent describe_array_file(const Job& job) {
  return with_input_file(job.request, [&](const std::shared_ptr<const File>& file) {
    return open_raw_or_npy(job.request, file, job.ranks.rank());
  });
}

}  // namespace wavepatch::convert
