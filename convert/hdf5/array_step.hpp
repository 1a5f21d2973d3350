#pragma once

#include <set>

#include "convert/hdf5/hdf5_file.hpp"
#include "convert/libraries/array_field.hpp"
#include "convert/libraries/chunk_cache.hpp"
#include "convert/pipeline/step_content.hpp"
#include "wavepatch/convert/request.hpp"

namespace wavepatch::convert {

/// Reads a part of an array: packed, with the parts of a complex number side by side.
using ArrayReader = std::function<void(ChunkCache&, const detail::Slab&, void* out)>;

ArrayReader reader_of(const ArrayEntry& array);
std::shared_ptr<ChunkCache> new_cache(const Hdf5FilePtr& file, const Request& request);

/// A field whose components are in one array, or in one each.
struct ArrayField {
  static constexpr int kComponentAxis = 3;

  FieldInfo info;
  std::vector<ArrayReader> readers{};
  /// The grid's axis for each axis of those arrays, slowest first. The last may be kComponentAxis.
  std::vector<int> axes{};
};

/// Is offered all that a step of an HDF5 file has, and keeps what the request selects. --field
/// selects a group by its path too.
class ArrayStep {
 public:
  /// Steps whose chunks span several of them share a `cache`.
  ArrayStep(Hdf5FilePtr file, const Request& request, std::shared_ptr<ChunkCache> cache = nullptr);

  [[nodiscard]] const Hdf5File& file() const { return *file_; }
  [[nodiscard]] const Request& request() const { return request_; }

  /// Fields with the same geometry share a grid, which the first names if there are several.
  void add_field(const Geometry& geometry, const std::string& grid, ArrayField field);
  void add_variable(VariableInfo info, ArrayReader reader);
  /// As a variable, or as an obstacle if it has one.
  void add_array(const ArrayEntry& array, const std::string& name);
  /// It is an error only if it is selected.
  void add_obstacle(const std::string& name, const Error& error);
  /// They become the step's attributes GROUP/NAME, unless nothing in the group is selected.
  void add_group(const std::string& name, const Attributes& attributes);

  /// Throws if the request names what was not offered.
  [[nodiscard]] StepContent finish();

  /// True if --grid takes one of several grids, and so nothing else.
  [[nodiscard]] bool takes_one_grid() const { return request_.grid && grids_.size() > 1; }
  [[nodiscard]] const std::shared_ptr<ChunkCache>& cache() const { return cache_; }

 private:
  struct Grid {
    GridInfo info;
    std::vector<ArrayField> fields{};
  };
  struct Variable {
    VariableInfo info;
    ArrayReader reader{};
    /// If it is text.
    const ArrayEntry* texts = nullptr;
    std::optional<Error> obstacle{};
  };

  bool takes(const std::string& name);
  void select_grids();
  void select_variables();
  void refuse_unknown_names() const;

  Hdf5FilePtr file_;
  const Request& request_;
  std::shared_ptr<ChunkCache> cache_;
  std::vector<Grid> grids_;
  std::vector<Variable> variables_;
  std::vector<std::pair<std::string, Attributes>> groups_;
  std::vector<FieldInfo> offered_;
  /// The names of what is selected, and of the groups that it is in.
  std::set<std::string> taken_;
};

}  // namespace wavepatch::convert
