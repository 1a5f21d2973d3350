#pragma once

#include "convert/pipeline/input_source.hpp"
#include "convert/pipeline/step_content.hpp"

namespace wavepatch::convert {

/// An input of which any rank can read any box. Each rank loads whole patches, a few at a time, so
/// that memory is bounded and no samples have to move between ranks.
class BoxSource : public InputSource {
 public:
  explicit BoxSource(const Job& job) : job_(job) {}

  [[nodiscard]] OpenStep open(std::size_t index) override;
  void check_series(bool samples) const override;
  [[nodiscard]] ReadStatistics statistics() const override { return files_; }
  [[nodiscard]] std::set<std::string> warnings() const override { return warnings_; }

 protected:
  [[nodiscard]] const Job& job() const { return job_; }
  /// Rank 0 goes first: if it cannot open the input, the others need not try. Collective.
  void open_on_every_rank(const std::function<void()>& open_input) const;
  /// By its place in steps(). It reads no samples, and does not communicate.
  [[nodiscard]] virtual StepContent describe(std::size_t index) const = 0;
  /// Throws if a step is damaged.
  virtual void check_samples(std::int64_t /*step*/) const {}

 private:
  const Job& job_;
  /// On rank 0, the size of an input that is read whole.
  ReadStatistics files_;
  std::set<std::string> warnings_;
};

/// For FileFormat::open: a file with one step, which `describe_file` describes.
template <StepContent (*describe_file)(const Job&)>
std::unique_ptr<InputSource> open_file(const Job& job) {
  class FileSource final : public BoxSource {
   public:
    using BoxSource::BoxSource;

   protected:
    [[nodiscard]] StepContent describe(std::size_t /*index*/) const override {
      return describe_file(this->job());
    }
  };
  return std::make_unique<FileSource>(job);
}

}  // namespace wavepatch::convert
