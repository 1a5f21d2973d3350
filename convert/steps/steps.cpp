#include "wavepatch/steps.hpp"

namespace wavepatch::convert {
namespace {

class OneStep final : public StepSource {
 public:
  explicit OneStep(const OutputStep& step) : step_(step) {}

  [[nodiscard]] std::size_t count() const override { return 1; }
  [[nodiscard]] OpenStep open(std::size_t /*index*/) override {
    return
        [this](std::optional<std::int64_t> /*last_written*/, const auto& write) { write(step_); };
  }

 private:
  const OutputStep& step_;
};

}  // namespace

void DatasetSink::begin(std::size_t count) {
  is_series_ = count > 1;
  if (is_series_) writer_.begin_series();
}

void DatasetSink::write(const OutputStep& step) {
  if (may_return_early_ && !is_series_) return writer_.write_async(step);
  written_.push_back(writer_.write(step));
}

void DatasetSink::finish() {
  if (is_series_) writer_.commit_series();
}

void copy_steps(StepSource& source, StepSink& sink,
                const std::function<void(std::size_t)>& after_step) {
  OpenStep step = source.open(0);
  try {
    sink.begin(source.count());
    for (std::size_t index = 0; index < source.count(); ++index) {
      if (index > 0) step = source.open(index);
      step(sink.last_step(), [&](const OutputStep& output) { sink.write(output); });
      if (after_step) after_step(index + 1);
    }
    sink.finish();
  } catch (...) {
    sink.abandon();
    throw;
  }
}

void copy_step(const OutputStep& step, StepSink& sink) {
  OneStep source(step);
  copy_steps(source, sink);
}

}  // namespace wavepatch::convert
