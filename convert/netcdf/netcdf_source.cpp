#include "convert/netcdf/netcdf_source.hpp"

#include <numeric>

#include "convert/netcdf/input_series.hpp"
#include "convert/netcdf/input_step.hpp"
#include "convert/pipeline/appending.hpp"
#include "convert/pipeline/box_source.hpp"
#include "core/format/step_log.hpp"

namespace wavepatch::convert {
namespace netcdf {
namespace {

using namespace detail;

class NetcdfSource final : public BoxSource {
 public:
  explicit NetcdfSource(const Job& job)
      : BoxSource(job),
        paths_(job.request.inputs()),
        series_(InputSeries::survey(job.ranks, job.request)) {
    const Request& request = job.request;
    const std::int64_t count = series_.starts.back();
    const std::int64_t lowest =
        request.step ? *request.step : request.steps.value_or(StepRange()).first.value_or(0);
    if (lowest >= count && !is_named_step()) {
      fail(ErrorKind::not_found, "there is no step ", lowest, "; the input has ",
           counted(count, "time"), ", numbered from 0");
    }
    choose_steps(job, [&] {
      std::vector<std::int64_t> all(count);
      std::iota(all.begin(), all.end(), 0);
      return steps_within(all, request);
    });
    job.ranks.all_do([&] {
      if (const std::optional<Dataset> output = appended_to(request))
        attributes_ = output->attributes();
      attributes_.merge(Attributes(file_at(member_of(0))->attributes()));
    });
  }

  [[nodiscard]] Attributes attributes() const override { return attributes_; }
  [[nodiscard]] bool has_own_numbers() const override {
    const WriteOptions& options = job().request.write;
    return is_named_step() || options.mode != Mode::append || options.repeat != Repeat::refuse;
  }

  [[nodiscard]] OpenStep open(std::size_t index) override {
    OpenStep step = BoxSource::open(index);
    if (has_own_numbers()) return step;
    const bool counts_time = file_at(member_of(index))->clock() == nullptr && !job().request.time;
    return [step, counts_time](std::optional<std::int64_t> last_written, const auto& write) {
      step(last_written, [&](const OutputStep& own) {
        OutputStep later = own;
        later.step = std::max(own.step, number_after(last_written));
        if (counts_time) later.time = static_cast<double>(later.step);
        write(later);
      });
    };
  }

 protected:
  [[nodiscard]] StepContent describe(std::size_t index) const override {
    const std::size_t member = member_of(index);
    const std::shared_ptr<const InputFile> file = file_at(member);
    const std::int64_t time = time_of(index) - series_.starts[member];
    StepContent content = step_of(file, time);
    content.info.step = steps()[index];
    content.info.time =
        file->clock() != nullptr ? file->times()[time] : static_cast<double>(steps()[index]);
    for (const auto& [name, value] : file->attributes()) {
      const auto shared = attributes_.find(name);
      if (shared == attributes_.end() || shared->second != value)
        content.info.attributes[name] = value;
    }
    if (index == 0 || member_of(index - 1) != member) {
      content.files = 1;
      content.bytes = file->bytes();
    }
    return content;
  }

 private:
  /// As for an array file, --step says what to call the only time.
  [[nodiscard]] bool is_named_step() const {
    return job().request.step && series_.starts.back() == 1;
  }
  [[nodiscard]] std::int64_t time_of(std::size_t index) const {
    return is_named_step() ? 0 : steps()[index];
  }
  [[nodiscard]] std::size_t member_of(std::size_t index) const {
    return std::ranges::upper_bound(series_.starts, time_of(index)) - series_.starts.begin() - 1;
  }

  /// One file is open at a time.
  const std::shared_ptr<InputFile>& file_at(std::size_t member) const {
    if (file_ && member == member_) return file_;
    file_.reset();
    auto file =
        std::make_shared<InputFile>(paths_[series_.order[member]], job().request, series_.rules);
    const std::int64_t count = series_.starts[member + 1] - series_.starts[member];
    if (file->arrays().time_count() != count)
      reject(quote(paths_[series_.order[member]]), " has changed during the conversion");
    file->end_at(std::min(time_of(steps().size() - 1) - series_.starts[member], count - 1));
    member_ = member;
    return file_ = std::move(file);
  }

  std::vector<std::string> paths_;
  InputSeries series_;
  /// Of the dataset that is appended to, or else of the first chosen file. Where a file has others,
  /// they go to its steps.
  Attributes attributes_;
  mutable std::shared_ptr<InputFile> file_;
  mutable std::size_t member_ = 0;
};

}  // namespace
}  // namespace netcdf

std::unique_ptr<InputSource> open_netcdf(const Job& job) {
  return std::make_unique<netcdf::NetcdfSource>(job);
}

}  // namespace wavepatch::convert
