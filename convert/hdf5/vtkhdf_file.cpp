#include "convert/hdf5/vtkhdf_file.hpp"

#include "convert/hdf5/hdf5_file.hpp"
#include "convert/pipeline/signal_watch.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// It fits the library's cache, so a chunk that is filled in parts is compressed once.
constexpr std::int64_t kListChunkBytes = 256 << 10;
constexpr const char* kGrowingAxis = "rows";

std::string data_group(const FieldInfo& field) {
  return field.centering == Centering::point ? "PointData" : "CellData";
}

std::string in_root(const std::string& path) {
  return path.empty() ? kVtkHdfRoot : joined_path(kVtkHdfRoot, path);
}

}  // namespace

VtkHdfLayout::VtkHdfLayout(std::string type, bool series) : is_series(series) {
  groups[""]["Type"] = std::move(type);
  if (is_series) needs_version(2, 0);
}

void VtkHdfLayout::needs_version(std::int64_t major, std::int64_t minor) {
  version = std::max(version, {major, minor});
}

ArrayEntry& VtkHdfLayout::add_list(const std::string& path, Type type, int components) {
  const auto row_bytes = static_cast<std::int64_t>(size_of(type)) * components;
  ArrayEntry list{.path = {}, .type = type, .shape = {0}, .chunk = {kListChunkBytes / row_bytes}};
  if (components > 1) {
    list.shape.push_back(components);
    list.chunk.push_back(components);
  }
  return arrays[path] = list;
}

void VtkHdfLayout::add_offsets(const std::string& list, const std::string& array) {
  if (!is_series) return;
  add_list("Steps/" + list);
  offsets["Steps/" + list] = array;
}

std::string VtkHdfLayout::place_field(const FieldInfo& field, const std::string& level) {
  const std::string name = name_in_vtkhdf(name_in_vtk(field));
  std::string path = level + path_in_vtkhdf(field);
  if (arrays.contains(path)) {
    reject("two fields would be called ", quote(name),
           ", since a name in a VTKHDF file has no slash; choose one with --field");
  }
  add_offsets(concat(level, data_group(field), "Offsets/", name), path);
  Attributes& roles = groups[level + data_group(field)];
  if (field.components == 1 && !is_mask(field)) roles.emplace("Scalars", name);
  if (field.components == 3) roles.emplace("Vectors", name);
  return path;
}

std::string name_in_vtkhdf(const std::string& name) {
  std::string safe = name == "." ? "_" : name;
  std::ranges::replace(safe, '/', '_');
  std::ranges::replace(safe, '\0', '_');
  return safe;
}

std::string path_in_vtkhdf(const FieldInfo& field) {
  return joined_path(data_group(field), name_in_vtkhdf(name_in_vtk(field)));
}

VtkHdfWriter::VtkHdfWriter(const std::filesystem::path& path, const VtkHdfLayout& layout)
    : offsets_(layout.offsets) {
  FileContents contents{{}, {}, {kGrowingAxis}};
  for (const auto& [group, attributes] : layout.groups)
    contents.groups[in_root(group)] = attributes;
  contents.groups[kVtkHdfRoot]["Version"] =
      Numbers(std::vector(layout.version.begin(), layout.version.end()));
  for (const auto& [name, array] : layout.arrays) {
    arrays_[name] = {contents.arrays.size(), array.shape};
    ArrayEntry& entry = contents.arrays.emplace_back(array);
    entry.path = in_root(name);
    if (entry.shape[0] == 0) entry.dimensions = {kGrowingAxis};
  }
  file_ = hdf5_library().create(path, contents);
}

std::int64_t VtkHdfWriter::rows(const std::string& path) const {
  return arrays_.at(path).shape[0];
}

void VtkHdfWriter::start_step() {
  for (const auto& [list, array] : offsets_) append(list, rows(array));
}

void VtkHdfWriter::write(const std::string& path, const Slab& slab, const void* values) {
  stop_if_interrupted();
  Array& array = arrays_.at(path);
  file_->write(array.number, slab, values);
  array.shape[0] = std::max(array.shape[0], slab.start[0] + slab.count[0]);
}

void VtkHdfWriter::append(const std::string& path, std::int64_t count, const void* values) {
  Slab slab = whole_slab(arrays_.at(path).shape);
  slab.start[0] = std::exchange(slab.count[0], count);
  write(path, slab, values);
}

std::vector<std::byte> in_space(const std::byte* positions, std::int64_t count,
                                const FieldInfo& field) {
  const std::size_t stored = size_of(field.type) * field.components;
  const std::size_t wide = size_of(field.type) * 3;
  std::vector<std::byte> points(count * wide);
  for (std::int64_t i = 0; i < count; ++i)
    std::memcpy(&points[i * wide], positions + i * stored, stored);
  return points;
}

}  // namespace wavepatch::convert
