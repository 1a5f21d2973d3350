#include "convert/vtk/module/xml_input.hpp"
#include "convert/vtk/vtk_source.hpp"
#include "wavepatch/adapt/saving.hpp"
#include "wavepatch/adapt/step_builder.hpp"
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
class XmlSource final : public InputSource {
 public:
  explicit XmlSource(const Job& job) : ranks_(job.ranks), request_(job.request) {}

  [[nodiscard]] OpenStep open(std::size_t /*index*/) override {
    ranks_.all_do([&] {
      share_ = with_input_file(request_, [&](const auto& /*file*/) {
        return read_xml_input(request_, ranks_.rank(), ranks_.size());
      });
      read_.files_opened = share_.files.size();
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
    OutputStep step =
        adapt::build_step(ranks_, builder_, collect, step_request_of(request_), last_written);
    ranks_.all_do([&] {
      if (share_.streamed) share_.streamed->replace_placeholders(step);
    });
    return step;
  }

  const Ranks& ranks_;
  const Request& request_;
  InputShare share_;
  adapt::StepBuilder builder_;
  ReadStatistics read_;
};

}  // namespace
}  // namespace wavepatch::convert

void wavepatch_open_with_vtk(const wavepatch::convert::Job& job,
                             std::unique_ptr<wavepatch::convert::InputSource>& source) {
  source = std::make_unique<wavepatch::convert::XmlSource>(job);
}
