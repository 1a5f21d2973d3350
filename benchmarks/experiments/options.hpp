#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "cli/arguments.hpp"
#include "convert/options/values.hpp"

// Options that several experiments have. They write to targets that have to outlive them.
namespace wavepatch::cli::bench {

using convert::parse_at_least;
using convert::parse_switch;
using convert::parse_value;
using convert::split;

/// N for a cube, X,Y for a plane, or X,Y,Z.
Index3 parse_edges(std::string_view text, std::int64_t longest);

std::int64_t parse_count(std::string_view text, std::int64_t most);

/// Values between commas, without repeats.
template <class Parse>
auto parse_list(std::string_view text, const Parse& parse) {
  std::vector<decltype(parse(text))> values;
  for (const std::string_view part : split(text, ',')) {
    const auto value = parse(detail::trimmed(part));
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
  }
  return values;
}

Option file_counts_option(std::vector<std::int64_t>& counts, std::string help);
/// Quarters `most` down to 16 or less, then halves it until there are five counts. They rise.
std::vector<std::int64_t> sweep_up_to(std::int64_t most);

Option fields_option(int& fields, std::string help);

Option sync_option(bool& sync);

/// One of the writer's named options.
Option writer_option(std::string_view name, WriteOptions& write, FieldOptions& field);

struct DatasetChoice {
  std::string path;
  std::string grid;
  std::string field;
  std::optional<std::int64_t> step;
};

std::vector<Option> dataset_options(DatasetChoice& choice, std::string dataset_help,
                                    std::string field_help);

}  // namespace wavepatch::cli::bench
