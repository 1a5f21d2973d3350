#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "wavepatch/writer.hpp"

// The way of steps from any source to any sink. All calls are collective.
namespace wavepatch::convert {

/// A step that has been found readable. Calling it hands the step to `write`. A step without a
/// number gets the one after `last_written`.
using OpenStep = std::function<void(std::optional<std::int64_t> last_written,
                                    const std::function<void(const OutputStep&)>& write)>;

/// A file, a dataset, a VTK pipeline or Python's objects.
class StepSource {
 public:
  StepSource() = default;
  virtual ~StepSource() = default;
  StepSource(const StepSource&) = delete;
  StepSource& operator=(const StepSource&) = delete;

  /// At least 1, and the same on every rank.
  [[nodiscard]] virtual std::size_t count() const = 0;
  /// Called for each index in turn, once the step before has been written.
  [[nodiscard]] virtual OpenStep open(std::size_t index) = 0;
};

class StepSink {
 public:
  StepSink() = default;
  virtual ~StepSink() = default;
  StepSink(const StepSink&) = delete;
  StepSink& operator=(const StepSink&) = delete;

  virtual void begin(std::size_t count) = 0;
  /// The highest number in the output, if it has a step.
  [[nodiscard]] virtual std::optional<std::int64_t> last_step() const = 0;
  virtual void write(const OutputStep& step) = 0;
  virtual void finish() {}
  /// In place of finish(), or after it has failed.
  virtual void abandon() {}
};

/// Several steps are committed together, or not at all.
class DatasetSink final : public StepSink {
 public:
  /// With `may_return_early`, a single step is written asynchronously.
  explicit DatasetSink(Writer& writer, bool may_return_early = false)
      : writer_(writer), may_return_early_(may_return_early) {}

  void begin(std::size_t count) override;
  [[nodiscard]] std::optional<std::int64_t> last_step() const override {
    return writer_.last_step();
  }
  void write(const OutputStep& step) override;
  void finish() override;
  void abandon() override { writer_.abandon_series(); }

  /// Without an asynchronous step.
  [[nodiscard]] const std::vector<StepStatistics>& written() const { return written_; }

 private:
  Writer& writer_;
  bool may_return_early_;
  bool is_series_ = false;
  std::vector<StepStatistics> written_;
};

/// The sink begins only once the first step has been opened, so that an input that cannot be read
/// leaves no empty output. `after_step` gets the number of steps that are written.
void copy_steps(StepSource& source, StepSink& sink,
                const std::function<void(std::size_t)>& after_step = {});

/// For a simulation, which brings one step at a time.
void copy_step(const OutputStep& step, StepSink& sink);

}  // namespace wavepatch::convert
