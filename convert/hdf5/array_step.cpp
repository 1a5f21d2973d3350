#include "convert/hdf5/array_step.hpp"

#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Texts are kept in the step's metadata.
constexpr std::int64_t kMostTexts = 1 << 22;
/// Of the request's buffer, for decompressed chunks.
constexpr std::int64_t kCacheBuffers = 4;

std::vector<ConstView> load_array_field(const ArrayField& field, ChunkCache& cache, const Box& box,
                                        Buffer& buffer) {
  const auto width = static_cast<std::int64_t>(size_of(field.info.type));
  const std::int64_t each = field.info.components / std::ssize(field.readers);
  const std::int64_t parts = field.info.meaning == Meaning::complex ? 2 : 1;
  Slab slab = whole_slab(std::vector(field.axes.size(), each / parts));
  Index3 strides = packed_strides(box.size(), each * width);
  std::int64_t bytes = each * width;
  for (std::size_t i = field.axes.size(); i-- > 0;) {
    const int axis = field.axes[i];
    if (axis == ArrayField::kComponentAxis) continue;
    slab.start[i] = box.lo[axis];
    slab.count[i] = box.size()[axis];
    strides[axis] = std::exchange(bytes, bytes * slab.count[i]);
  }
  std::byte* next = buffer.reserve(bytes * field.readers.size());
  std::vector<ConstView> views;
  for (const ArrayReader& reader : field.readers) {
    reader(cache, slab, next);
    for (std::int64_t c = 0; c < each; ++c) views.push_back({next + c * width, box.lo, strides});
    next += bytes;
  }
  return views;
}

std::uint64_t bytes_of_values(const FieldInfo& field, std::int64_t count) {
  return count * size_of(field.type) * field.components;
}

}  // namespace

ArrayReader reader_of(const ArrayEntry& array) {
  return [&array](ChunkCache& cache, const Slab& slab, void* out) { cache.read(array, slab, out); };
}

std::shared_ptr<ChunkCache> new_cache(const Hdf5FilePtr& file, const Request& request) {
  return std::make_shared<ChunkCache>(
      [file](const ArrayEntry& array, const Slab& slab, void* out) {
        file->read(array, slab, out);
      },
      request.output,
      std::min(request.write.buffer_bytes, INT64_MAX / kCacheBuffers) * kCacheBuffers);
}

ArrayStep::ArrayStep(Hdf5FilePtr file, const Request& request, std::shared_ptr<ChunkCache> cache)
    : file_(std::move(file)),
      request_(request),
      cache_(cache ? std::move(cache) : new_cache(file_, request)) {}

void ArrayStep::add_field(const Geometry& geometry, const std::string& grid, ArrayField field) {
  auto same =
      std::ranges::find(grids_, geometry, [](const Grid& one) { return one.info.geometry; });
  const Index3 patch = choose_patch(geometry.points, request_.write.patch);
  if (same == grids_.end()) same = grids_.insert(same, Grid{{grid, geometry, patch, {}}});
  same->fields.push_back(std::move(field));
}

void ArrayStep::add_variable(VariableInfo info, ArrayReader reader) {
  variables_.push_back({std::move(info), std::move(reader)});
}

void ArrayStep::add_array(const ArrayEntry& array, const std::string& name) {
  if (!array.obstacle.empty()) return add_obstacle(name, {ErrorKind::unsupported, array.obstacle});
  add_variable({field_of(array, name), array.shape}, reader_of(array));
  if (array.meaning == Meaning::text) variables_.back().texts = &array;
}

void ArrayStep::add_obstacle(const std::string& name, const Error& error) {
  Variable& variable = variables_.emplace_back();
  variable.info.name = name;
  variable.obstacle = error;
}

void ArrayStep::add_group(const std::string& name, const Attributes& attributes) {
  groups_.emplace_back(name, attributes);
}

bool ArrayStep::takes(const std::string& name) {
  offered_.emplace_back().name = name;
  const auto selects = [&](const std::string& given) {
    return (name + '/').starts_with(bare_path(given) + '/');
  };
  if (!request_.fields.empty() && std::ranges::none_of(request_.fields, selects)) return false;
  for (std::size_t end = name.size(); end != std::string::npos && end > 0;
       end = name.rfind('/', end - 1))
    taken_.insert(name.substr(0, end));
  return true;
}

void ArrayStep::select_grids() {
  if (grids_.size() == 1) grids_[0].info.name = request_.grid.value_or("");
  std::vector<GridInfo> all;
  for (Grid& grid : grids_) {
    const std::string& name = all.emplace_back(grid.info).name;
    if (request_.grid.value_or(name) != name) grid.fields.clear();
    std::erase_if(grid.fields, [&](const ArrayField& field) { return !takes(field.info.name); });
    for (const ArrayField& field : grid.fields) {
      in_context([&] { return quote(field.info.name); }, [&] { check_grid(grid.info); });
      grid.info.fields.push_back(field.info);
    }
  }
  if (request_.grid && std::ranges::count(all, *request_.grid, &GridInfo::name) == 0) {
    fail(ErrorKind::not_found, "it has no grid ", quote(*request_.grid),
         "; its grids: ", list_names(all));
  }
  if (takes_one_grid()) variables_.clear();
}

void ArrayStep::select_variables() {
  std::erase_if(variables_, [&](const Variable& variable) { return !takes(variable.info.name); });
  for (Variable& variable : variables_) {
    try {
      if (variable.obstacle) throw Error(*variable.obstacle);
      const std::int64_t count = check_shape(variable.info.shape);
      if (variable.texts == nullptr) continue;
      if (count > kMostTexts)
        fail(ErrorKind::unsupported, "it has more than the limit of ", kMostTexts, " texts");
      variable.info.texts = file_->read_texts(*variable.texts);
    } catch (const Error& error) {
      fail(error.kind(), quote(variable.info.name), " cannot be stored: ", error.what(),
           "; to leave it out, name the others with --field");
    }
  }
}

void ArrayStep::refuse_unknown_names() const {
  for (const std::string& name : request_.fields) {
    if (taken_.contains(bare_path(name))) continue;
    fail(ErrorKind::not_found, "it has no field ", quote(name),
         "; its fields: ", list_names(offered_));
  }
}

StepContent ArrayStep::finish() {
  StepContent content;
  content.files = 1;
  // The other options are then about the particles.
  if (request_.particles) {
    grids_.clear();
    variables_.clear();
  } else {
    select_grids();
    select_variables();
    refuse_unknown_names();
  }
  const bool takes_all = request_.fields.empty() && !request_.particles && !takes_one_grid();
  for (const auto& [group, attributes] : groups_) {
    if (!takes_all && !group.empty() && !taken_.contains(group)) continue;
    for (const auto& [name, value] : attributes)
      content.info.attributes[joined_path(group, name)] = value;
  }

  std::vector<std::vector<ArrayField>> fields;
  for (const Grid& grid : grids_) {
    if (grid.fields.empty()) continue;
    content.info.grids.push_back(grid.info);
    fields.push_back(grid.fields);
    for (const FieldInfo& field : grid.info.fields)
      content.bytes += bytes_of_values(field, grid.info.geometry.extent(field.centering).volume());
  }
  std::vector<ArrayReader> readers;
  for (const Variable& variable : variables_) {
    content.info.variables.push_back(variable.info);
    readers.push_back(variable.reader);
    content.bytes += bytes_of_values(variable.info, variable.info.count());
  }

  // Fields are read one after the other.
  const auto cache_for = [cache = cache_, current = std::make_shared<std::pair<int, int>>()](
                             int grid, int field) -> ChunkCache& {
    if (std::exchange(*current, {grid, field}) != std::pair(grid, field)) cache->skip_rest();
    return *cache;
  };
  content.load = [fields, cache_for](int grid, int field, const Box& box, Buffer& buffer) {
    return load_array_field(fields[grid][field], cache_for(grid, field), box, buffer);
  };
  content.load_variable = [readers, cache_for](int variable, const Slab& slab, void* out) {
    readers[variable](cache_for(-1, variable), slab, out);
  };
  return content;
}

}  // namespace wavepatch::convert
