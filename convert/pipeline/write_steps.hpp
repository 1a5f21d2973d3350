#pragma once

#include "convert/pipeline/step_source.hpp"

// What all formats with appendable steps do with a source.
namespace wavepatch::convert {

/// Where the steps go.
class StepSink {
 public:
  StepSink() = default;
  virtual ~StepSink() = default;
  StepSink(const StepSink&) = delete;
  StepSink& operator=(const StepSink&) = delete;

  /// Empty if the output does not exist. Only rank 0 calls it, before open().
  [[nodiscard]] virtual std::vector<std::int64_t> existing_steps() const = 0;
  /// False if each step changes the output as soon as it is written.
  [[nodiscard]] virtual bool commits_steps_together() const = 0;

  // These are collective.

  /// For `count` steps. Returns the number of the output's last step, if it has one.
  virtual std::optional<std::int64_t> open(std::size_t count, const Attributes& attributes,
                                           const Progress& of_one_step) = 0;
  virtual void write(const OutputStep& step) = 0;
  virtual void finish() {}
};

/// Copies the source's steps to the sink. Collective.
void write_steps(const Job& job, StepSource& source, StepSink& sink);

}  // namespace wavepatch::convert
