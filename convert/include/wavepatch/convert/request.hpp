#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/convert/option.hpp"
#include "wavepatch/options.hpp"
#include "wavepatch/output_step.hpp"
#include "wavepatch/step_range.hpp"
#include "wavepatch/table.hpp"

namespace wavepatch::convert {

/// An end that is left out is the grid's own.
template <class T>
using Ranges = std::array<std::array<std::optional<T>, 2>, 3>;

/// Gets the fraction of the work that is done. It may throw to stop the work.
using Progress = std::function<void(double)>;

/// What to convert, and how. docs/command-line.md describes the members as flags.
struct Request : WriteSettings {
  std::string input;
  /// They make a series with `input`.
  std::vector<std::string> further_inputs;
  /// The inputs are in the order of the steps, whatever their names say.
  bool as_given = false;
  std::string output;
  /// An extraction reads a dataset, and by default takes its last step and what the output can
  /// hold. Otherwise all of the input is taken, and it is an error if the output cannot hold it.
  bool is_extraction = false;
  /// Packed numbers stay packed unless they get a tolerance. run() turns it off for an output that
  /// would lose their attributes.
  bool keeps_packing = true;

  // What to take from a dataset, or what to call an array.
  std::optional<std::string> grid;
  std::vector<std::string> fields;
  std::optional<std::int64_t> step;
  std::optional<StepRange> steps;
  std::optional<double> time;
  std::optional<Ranges<std::int64_t>> box;
  std::optional<Ranges<double>> bounds;
  int level = 0;
  std::optional<int> refinement;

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

  // How run_and_report() prints.
  bool json = false;
  bool progress = false;

  /// The options of the writer and of fields that were given.
  std::vector<std::string> given;
  /// The values of options that only one format has, by their names.
  std::map<std::string, std::string> format_options;

  [[nodiscard]] std::vector<std::string> inputs() const {
    std::vector<std::string> all{input};
    all.insert(all.end(), further_inputs.begin(), further_inputs.end());
    return all;
  }
  [[nodiscard]] bool selects_particles() const { return fraction || count || !where.empty(); }
  [[nodiscard]] bool was_given(std::string_view option) const {
    return std::find(given.begin(), given.end(), option) != given.end();
  }
};

}  // namespace wavepatch::convert
