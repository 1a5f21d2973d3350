#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "wavepatch/options.hpp"

namespace wavepatch::adapt {

struct StepRequest {
  /// Without one, the step follows the dataset's last.
  std::optional<std::int64_t> step{};
  /// Without one, it is the field data's TimeValue, or else the step's number.
  std::optional<double> time{};
  /// Components and centering come from a field's array.
  WriteSettings settings{};
  /// The arrays to write; none means all. Positions are always written.
  std::vector<std::string> fields{};
  /// For a step that has a single grid.
  std::string grid_name{};
  /// For points that are in no named block.
  std::string points_name = "particles";

  [[nodiscard]] bool wants(const std::string& array) const;

  /// Every field that it names.
  [[nodiscard]] std::set<std::string> named_fields() const;
};

}  // namespace wavepatch::adapt
