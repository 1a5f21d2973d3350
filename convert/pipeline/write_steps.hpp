#pragma once

#include "convert/pipeline/input_source.hpp"

// What all formats with appendable steps do with a source.
namespace wavepatch::convert {

/// An output that is made when its first step comes.
class OutputSink : public StepSink {
 public:
  /// Empty if the output does not exist. Only rank 0 calls it, before begin().
  [[nodiscard]] virtual std::vector<std::int64_t> existing_steps() const = 0;
  /// False if each step changes the output as soon as it is written.
  [[nodiscard]] virtual bool commits_steps_together() const = 0;

  /// Of the output, and of the step that is being written. They are set before begin().
  Attributes attributes;
  Progress progress;
};

/// Copies the source's steps to the sink. Collective.
void write_steps(const Job& job, InputSource& source, OutputSink& sink);

}  // namespace wavepatch::convert
