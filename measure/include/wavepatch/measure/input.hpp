#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/reader.hpp"
#include "wavepatch/steps.hpp"

namespace wavepatch::measure {

/// Steps to measure, in one process.
struct Input {
  /// As messages call it.
  std::string name;
  /// Rising. Empty if there is one step, which has no number.
  std::vector<std::int64_t> numbers{};
  Attributes attributes{};

  /// Its steps are opened in any order. Null if they are `stored`.
  convert::StepSource* source = nullptr;
  /// By their place in `numbers` and `times`.
  std::function<Step(std::size_t)> stored{};
  std::vector<double> times{};

  /// All that counts of each stored step: one mesh, or one of its fields.
  struct Part {
    std::string kind;
    std::string mesh;
    std::optional<std::string> field;
  };
  std::optional<Part> part{};

  /// It is one array in each step, whose name and time are made up.
  bool is_one_array = false;
  /// A grid at the origin with a spacing of 1 has been given no place, so it fits any.
  bool may_lack_geometry = false;
  /// Every field of it can declare a fill value, so one without has none.
  bool holds_markers = false;
  /// The fields that another program has unpacked, and their add_offset.
  std::map<std::string, double> unpacked{};

  static Input of(const Dataset& dataset, std::string name);

  [[nodiscard]] std::size_t count() const { return std::max<std::size_t>(numbers.size(), 1); }
};

/// What to measure. The default is everything.
struct Selection {
  std::vector<std::string> fields{};
  /// Picks among the rising numbers of the steps that there are. It may throw.
  std::function<std::vector<std::int64_t>(const std::vector<std::int64_t>&)> steps{};
  /// Gets the fraction of the work that is done. It may throw to stop the work.
  std::function<void(double)> progress{};

  /// Whether `given` is that field's name, or the name of a group that has it.
  static bool names(std::string_view given, std::string_view field);
  [[nodiscard]] bool names(std::string_view field) const;

  /// Each of them has to be there.
  void choose_steps(std::vector<std::int64_t> numbers);
};

}  // namespace wavepatch::measure
