#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "wavepatch/write_options.hpp"

namespace wavepatch::adapt {

struct StepRequest {
  /// Without one, the step follows the dataset's last.
  std::optional<std::int64_t> step{};
  /// Without one, it is the field data's TimeValue, or else the step's number.
  std::optional<double> time{};
  /// For every field, except that positions take neither a tolerance nor a fill value from here.
  /// Components and centering come from the field's array.
  FieldOptions options{};
  /// The arrays to write; none means all. Positions are always written.
  std::vector<std::string> fields{};
  /// For a step that has a single grid.
  std::string grid_name{};
  /// For particles that are in no named block.
  std::string particles_name = "particles";
  /// Instead of `options`.
  std::map<std::string, FieldOptions> by_field{};

  [[nodiscard]] bool wants(const std::string& array) const;
  [[nodiscard]] FieldOptions options_for(const std::string& field, bool is_position) const;
  /// Every field that it names.
  [[nodiscard]] std::set<std::string> named_fields() const;
};

/// Values of named_options(), by name.
using OptionTexts = std::map<std::string, std::string>;

/// Throws for a name or value that is wrong. `more_names` are those that the caller has taken out,
/// for the message.
void apply_options(const OptionTexts& general, const std::map<std::string, OptionTexts>& by_field,
                   WriteOptions& write, StepRequest& request, std::string_view more_names = {});

}  // namespace wavepatch::adapt
