#pragma once

#include <memory>
#include <optional>

#include "cli/arguments.hpp"
#include "cli/formats/format.hpp"
#include "cli/source.hpp"
#include "idx/reader.hpp"
#include "wavepatch/reader.hpp"
#include "writer/ranks/ranks.hpp"

namespace wavepatch::cli {

/// IN, and the steps of it that the arguments select. All that is not marked local is collective.
class Input {
 public:
  Input(const detail::Ranks& ranks, const Arguments& arguments, Format format);

  /// Local.
  [[nodiscard]] Format format() const { return format_; }
  /// Null unless IN is a dataset. Local.
  [[nodiscard]] const Dataset* dataset() const { return dataset_ ? &*dataset_ : nullptr; }
  /// Empty for a file, whose one step has no number. Local.
  [[nodiscard]] const std::vector<std::int64_t>& steps() const { return steps_; }
  /// Local.
  [[nodiscard]] Attributes attributes() const;

  /// By its place in steps().
  [[nodiscard]] Source open(std::size_t index);
  /// The same, but local.
  [[nodiscard]] Source describe(std::size_t index) const;
  /// Throws if a step is damaged. Local.
  void check_samples(std::int64_t step) const;
  [[nodiscard]] ReadStatistics total_read() const;

 private:
  void select_steps();
  [[nodiscard]] std::vector<std::int64_t> choose_steps() const;

  const detail::Ranks& ranks_;
  const Arguments& arguments_;
  Format format_;
  std::optional<Dataset> dataset_;
  std::shared_ptr<idx::Reader> idx_;
  std::vector<std::int64_t> steps_;
  /// On rank 0, the size of an input that is read whole.
  ReadStatistics files_;
};

}  // namespace wavepatch::cli
