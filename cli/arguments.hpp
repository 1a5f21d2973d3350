#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/util/text.hpp"
#include "wavepatch/idx_writer.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::cli {

/// Ends the program with status 2.
class UsageError : public std::runtime_error {
 public:
  template <class... Parts>
  explicit UsageError(const Parts&... parts) : std::runtime_error(detail::concat(parts...)) {}
};

enum class Command { convert, extract, info, verify, bench };

/// An option that is defined apart from the parser.
struct Option {
  std::string name;
  /// The form of its value, such as "N".
  std::string value;
  std::string help;
  /// Throws an Error if the text is no value for it.
  std::function<void(const std::string&)> set;
};

/// An end that is left out is the grid's own.
template <class T>
using Ranges = std::array<std::array<std::optional<T>, 2>, 3>;

struct Arguments {
  Command command = Command::info;
  std::string input;
  std::string output;
  bool json = false;
  bool progress = false;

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

  // What an array file does not say about itself.
  std::vector<std::int64_t> dims;
  std::optional<Type> type;
  std::optional<int> components;
  std::vector<double> origin;
  std::vector<double> spacing;

  WriteOptions write;
  FieldOptions field;
  /// The named options that were given.
  std::vector<std::string> given;
  IdxOptions idx;
  /// The last of the options for IDX that was given.
  std::string idx_option;

  // What `bench` runs, how often, and where its files go.
  std::function<void(const detail::Ranks&, const Arguments&)> experiment;
  int runs = 5;
  std::string directory = ".";

  [[nodiscard]] bool was_given(std::string_view option) const {
    return std::find(given.begin(), given.end(), option) != given.end();
  }
};

/// Returns nothing if it only had to print help or the version, which it does if `speak` is set.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv, bool speak);

}  // namespace wavepatch::cli
