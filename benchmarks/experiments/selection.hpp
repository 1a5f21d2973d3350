#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"

namespace wavepatch::cli::bench {

/// The rows that an experiment is to measure, by name: all, or those of --only.
class Selection {
 public:
  /// The names are literals.
  Selection(std::initializer_list<std::string_view> names) : all_(names), chosen_(names) {}

  /// This object has to outlive it.
  Option option();
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string_view>& names() const { return chosen_; }

 private:
  std::vector<std::string_view> all_;
  std::vector<std::string_view> chosen_;
};

}  // namespace wavepatch::cli::bench
