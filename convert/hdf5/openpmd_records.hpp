#pragma once

#include "convert/hdf5/array_step.hpp"

// What openPMD's meshes and particles have in common.
namespace wavepatch::convert {

/// An array, or a constant that stands for one.
struct RecordComponent {
  /// Such as "x". It is empty in a scalar record.
  std::string label;
  /// It has the record's attributes and its own, with `units` in place of unitSI.
  FieldInfo info{};
  std::vector<std::int64_t> shape{};
  ArrayReader reader{};
  /// Its numbers times this are in SI.
  double unit = 1;
  bool is_zero = false;

  /// With float64 in SI, unless its unit is 1. A tolerance then counts SI too, and no output has
  /// to carry a factor.
  [[nodiscard]] RecordComponent in_si() const;
};

/// The components of a record, which are called NAME or NAME/LABEL. Times become seconds.
std::vector<RecordComponent> read_record(const Hdf5File& file, const std::string& path,
                                         const std::string& name, double time_unit);

/// As the field NAME, if they are x and y, or x, y and z, with one type, shape and unit, and if the
/// request does not name one of them.
std::optional<FieldInfo> as_vector(const std::vector<RecordComponent>& components,
                                   const std::string& name, const Request& request);

/// 0 to 2 for x, y and z.
std::optional<int> axis_labelled(std::string_view label);

/// Reads as float64, times the unit.
void read_scaled(const RecordComponent& component, ChunkCache& cache, const detail::Slab& slab,
                 double* out);

}  // namespace wavepatch::convert
