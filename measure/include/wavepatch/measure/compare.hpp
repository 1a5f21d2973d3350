#pragma once

#include "wavepatch/measure/errors.hpp"
#include "wavepatch/measure/input.hpp"

namespace wavepatch::measure {

struct FieldComparison {
  FieldName name;
  /// The largest of any step and component. It is the sum of what the two inputs record.
  double bound = 0;
  Errors errors{};
  /// Values that differ by more than their bound, hidden ones included.
  std::int64_t beyond_bound = 0;
  /// Values that are missing, invalid or infinite on one side, and something else on the other.
  std::int64_t mismatched = 0;
  bool is_coordinate = false;
  /// If above 0, values also had to be within this fraction of the original's magnitude.
  double pointwise_bound = 0;
};

/// A sentence, and the steps that it is about.
struct Remark {
  std::string text;
  std::vector<std::int64_t> steps{};
};

struct Comparison {
  std::string first;
  std::string second;
  std::int64_t steps = 0;
  /// Only chosen steps or fields were compared.
  bool is_partial = false;
  std::vector<FieldComparison> fields{};
  /// Each of them is a reason to keep both inputs.
  std::vector<Remark> differences{};
  /// What else differs, such as names and attributes, and what could not be compared.
  std::vector<Remark> notes{};

  [[nodiscard]] bool agree() const { return differences.empty(); }
};

/// Fields on grids and AMR meshes are read a few megabytes at a time. Particles and unstructured
/// meshes are held whole, one at a time. It throws if an input cannot be read.
Comparison compare(const Input& first, const Input& second, const Selection& selection);

}  // namespace wavepatch::measure
