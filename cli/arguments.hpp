#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/option.hpp"
#include "wavepatch/idx_writer.hpp"
#include "wavepatch/particles.hpp"
#include "writer/ranks/ranks.hpp"

namespace wavepatch::cli {

enum class Command { convert, extract, info, verify, repair };

/// An end that is left out is the grid's own.
template <class T>
using Ranges = std::array<std::array<std::optional<T>, 2>, 3>;

struct FieldBound {
  double tolerance = 0;
  double relative_tolerance = 0;
};

struct Arguments {
  Command command = Command::info;
  std::string input;
  std::string output;
  bool json = false;
  bool progress = false;
  bool dry_run = false;
  bool adopt = false;

  // What to take from a dataset, or what to call an array.
  std::optional<std::string> grid;
  std::vector<std::string> fields;
  std::optional<std::int64_t> step;
  /// The first and the last step number that are wanted.
  std::optional<std::array<std::int64_t, 2>> steps;
  std::optional<double> time;
  std::optional<Ranges<std::int64_t>> box;
  std::optional<Ranges<double>> bounds;
  int level = 0;

  std::optional<std::string> particles;
  std::optional<double> fraction;
  std::optional<std::int64_t> count;
  /// Each name may still end in a colon and a component.
  std::vector<ValueFilter> where;

  // What an array file does not say about itself.
  std::vector<std::int64_t> dims;
  std::optional<Type> type;
  std::optional<int> components;
  std::vector<double> origin;
  std::vector<double> spacing;
  std::optional<std::endian> endian;
  std::optional<std::uint64_t> offset;

  WriteOptions write;
  FieldOptions field;
  /// By field, in place of the tolerances above.
  std::map<std::string, FieldBound> field_bounds;
  /// The named options that were given.
  std::vector<std::string> given;
  IdxOptions idx;
  /// The last of the options for IDX that was given.
  std::string idx_option;

  /// As in ParaView and Catalyst, a position takes neither the general tolerance, which is in other
  /// units, nor the fill value.
  [[nodiscard]] FieldOptions options_for(const std::string& name, bool is_position) const {
    FieldOptions options = is_position ? FieldOptions{.codec = field.codec} : field;
    if (const auto own = field_bounds.find(name); own != field_bounds.end()) {
      options.tolerance = own->second.tolerance;
      options.relative_tolerance = own->second.relative_tolerance;
    }
    return options;
  }
  [[nodiscard]] bool selects_particles() const { return fraction || count || !where.empty(); }
  [[nodiscard]] bool was_given(std::string_view option) const {
    return std::find(given.begin(), given.end(), option) != given.end();
  }
};

/// Returns nothing if it only had to print help or the version, which it does if `speak` is set.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv, bool speak);

}  // namespace wavepatch::cli
