#include <numeric>

#include "convert/vtk/module/xml_collections.hpp"
#include "convert/vtk/vtk_source.hpp"
#include "wavepatch/adapt/saving.hpp"
#include "wavepatch/adapt/step_builder.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/vtk_step/pieces.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

adapt::StepRequest step_request_of(const Request& request) {
  return {request.step,
          request.time,
          static_cast<const WriteSettings&>(request),
          request.fields,
          request.grid.value_or(""),
          request.particles.value_or(fs::path(request.input).stem().string())};
}

/// Each rank has a share of the file's pieces or rows, which become a step as in Save Data.
class VtkSource final : public InputSource {
 public:
  explicit VtkSource(const Job& job) : ranks_(job.ranks), request_(job.request) {
    if (extension_of(request_.input) != ".pvd") return;
    ranks_.all_do([&] {
      series_ = with_input_file(request_,
                                [&](const auto& /*file*/) { return read_series(request_.input); });
    });
    // A series has no step numbers, so its steps count from 0.
    choose_steps(job, [&] {
      std::vector<std::int64_t> numbers(series_.size());
      std::iota(numbers.begin(), numbers.end(), 0);
      return steps_within(numbers, request_);
    });
    if (steps().back() < std::ssize(series_)) return;
    fail(ErrorKind::not_found, quote(request_.input), " has no step ", steps().back(),
         "; its steps go from 0 to ", series_.size() - 1);
  }

  [[nodiscard]] OpenStep open(std::size_t index) override {
    step_ = step_request_of(request_);
    const SeriesStep* listed = series_.empty() ? nullptr : &series_[steps()[index]];
    if (listed != nullptr) {
      step_.step = steps()[index];
      if (!step_.time) step_.time = listed->time;
    }
    ranks_.all_do([&] {
      builder_.release();
      share_ = {};
      share_ = with_input_file(request_, [&](const auto& /*file*/) {
        return listed != nullptr ? read_series_step(request_, *listed, ranks_.rank(), ranks_.size())
                                 : read_vtk_input(request_, ranks_.rank(), ranks_.size(), true);
      });
      read_.files_opened += share_.files.size();
      for (const fs::path& file : share_.files) read_.bytes_read += fs::file_size(file);
    });
    return [this](std::optional<std::int64_t> last_written,
                  const std::function<void(const OutputStep&)>& write) {
      write(build_step(last_written));
    };
  }

  [[nodiscard]] ReadStatistics statistics() const override { return read_; }
  [[nodiscard]] std::set<std::string> warnings() const override { return builder_.warnings(); }

 private:
  /// Arrays that are streamed stay in their file, and have placeholders while the step is built.
  OutputStep build_step(std::optional<std::int64_t> last_written) {
    const auto collect = [&](adapt::Input& input) {
      vtkio::collect_pieces(share_.data, input);
      if (!share_.streamed) return;
      for (adapt::GridPiece& piece : input.grids) share_.streamed->add_placeholders(piece);
    };
    OutputStep step = adapt::build_step(ranks_, builder_, collect, step_, last_written);
    ranks_.all_do([&] {
      if (share_.streamed) share_.streamed->replace_placeholders(step);
    });
    // VisIt's name for it, which many legacy files have.
    if (const auto time = step.attributes.find("TIME"); !step.time && time != step.attributes.end())
      step.time = parse_number<double>(attribute_text(time->second));
    return step;
  }

  const Ranks& ranks_;
  const Request& request_;
  /// Of a .pvd file.
  std::vector<SeriesStep> series_;
  adapt::StepRequest step_;
  InputShare share_;
  adapt::StepBuilder builder_;
  ReadStatistics read_;
};

}  // namespace
}  // namespace wavepatch::convert

void wavepatch_open_with_vtk(const wavepatch::convert::Job& job,
                             std::unique_ptr<wavepatch::convert::InputSource>& source) {
  source = std::make_unique<wavepatch::convert::VtkSource>(job);
}
