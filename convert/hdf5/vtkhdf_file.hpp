#pragma once

#include "convert/libraries/array_file.hpp"
#include "wavepatch/convert/request.hpp"

// Paths here are those inside the group VTKHDF.
namespace wavepatch::convert {

constexpr const char* kVtkHdfRoot = "VTKHDF";
/// An attribute of our own: for each axis of an image that was turned, the grid's axis.
constexpr const char* kAxisOrder = "WavepatchAxisOrder";
/// ParaView 5.11 fails on an image that has field data, so ours is in this group there.
constexpr const char* kImageFieldData = "WavepatchFieldData/";
// Before the name of a field, these are field data that describes it.
constexpr std::string_view kFillPrefix = "FillValue:";
constexpr std::string_view kBoundPrefix = "ErrorBound:";

/// The groups and arrays that a mesh needs.
struct VtkHdfLayout {
  VtkHdfLayout(std::string type, bool series);

  /// Readers warn of a version that they do not know, so a file has the lowest that will do.
  void needs_version(std::int64_t major, std::int64_t minor);
  /// An array that grows by rows. A list of single numbers has no second axis.
  ArrayEntry& add_list(const std::string& path, Type type = Type::int64, int components = 1);
  /// In a series, Steps/`list` says where each step starts in the array.
  void add_offsets(const std::string& list, const std::string& array);
  /// Adds the offsets of a field, and returns the path for its array. `level` is empty, or the
  /// group of a refinement with its slash.
  std::string place_field(const FieldInfo& field, const std::string& level = "");

  bool is_series;
  std::array<std::int64_t, 2> version{1, 0};
  std::map<std::string, Attributes> groups;
  std::map<std::string, ArrayEntry> arrays;
  /// The array that each list of offsets counts in.
  std::map<std::string, std::string> offsets;
};

/// HDF5 would take a slash for a group.
std::string name_in_vtkhdf(const std::string& name);
/// Such as "PointData/T".
std::string path_in_vtkhdf(const FieldInfo& field);

/// Fills the arrays of a layout, step by step.
class VtkHdfWriter {
 public:
  VtkHdfWriter(const std::filesystem::path& path, const VtkHdfLayout& layout);

  [[nodiscard]] bool has(const std::string& path) const { return arrays_.contains(path); }
  /// How many a list has so far.
  [[nodiscard]] std::int64_t rows(const std::string& path) const;

  void start_step();
  void write(const std::string& path, const detail::Slab& slab, const void* values);
  void append(const std::string& path, std::int64_t count, const void* values);
  void append(const std::string& path, std::int64_t number) { append(path, 1, &number); }
  void close() { file_->close(); }

 private:
  struct Array {
    std::size_t number = 0;
    /// Of a list, that of its rows so far.
    std::vector<std::int64_t> shape;
  };

  std::map<std::string, Array> arrays_;
  std::map<std::string, std::string> offsets_;
  std::unique_ptr<NewArrayFile> file_;
};

/// One mesh of one step.
struct VtkHdfMesh {
  VtkHdfLayout layout;
  /// Without the position. Their tolerances are those of the values that are written.
  std::vector<FieldInfo> fields{};
  /// What `write` counts.
  const char* counted = "point";
  std::function<std::int64_t(VtkHdfWriter&, const Progress&)> write{};
};

/// Positions in a plane get a z of 0.
std::vector<std::byte> in_space(const std::byte* positions, std::int64_t count,
                                const FieldInfo& field);

}  // namespace wavepatch::convert
