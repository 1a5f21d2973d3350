#include "convert/idx/formats.hpp"

#include "convert/idx/idx_options.hpp"
#include "convert/idx/idx_source.hpp"
#include "convert/pipeline/write_steps.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

IdxOptions options_of(const Request& request) {
  IdxOptions options;
  for (const Option& option : idx_options(options)) {
    const auto given = request.format_options.find(option.name);
    if (given != request.format_options.end()) option.set(given->second);
  }
  options.mode = request.write.mode;
  options.repeat = request.write.repeat;
  options.threads = request.write.threads;
  options.sync = request.write.sync;
  if (request.was_given("buffer-bytes")) options.buffer_bytes = request.write.buffer_bytes;
  return options;
}

class IdxSink final : public OutputSink {
 public:
  explicit IdxSink(const Job& job) : job_(job) {}

  [[nodiscard]] std::vector<std::int64_t> existing_steps() const override {
    if (!path_exists(job_.request.output)) return {};
    return step_numbers(idx::read_header(job_.request.output));
  }
  [[nodiscard]] bool commits_steps_together() const override { return false; }

  void begin(std::size_t count) override {
    IdxOptions options = options_of(job_.request);
    options.overwrite_after = static_cast<std::int64_t>(count);
    options.attributes = attributes;
    options.progress = progress;
    writer_ = std::make_unique<IdxWriter>(job_.ranks.communicator(), job_.request.output, options);
  }
  [[nodiscard]] std::optional<std::int64_t> last_step() const override {
    return writer_->last_step();
  }
  void write(const OutputStep& step) override { written_.push_back(writer_->write(step)); }

  [[nodiscard]] Summary summary() const {
    nlohmann::ordered_json json{{"renamed", written_.back().renamed}};
    Totals totals;
    for (const IdxStatistics& step : written_) {
      json["steps"].push_back({{"raw_bytes", step.raw_bytes},
                               {"stored_bytes", step.stored_bytes},
                               {"files", step.files},
                               {"writes", step.writes}});
      totals.add(step.raw_bytes, step.stored_bytes, step.files);
    }
    std::string text = counted(std::ssize(written_), "step");
    for (const auto& [own, plain] : written_.back().renamed) {
      text += concat(", ", quote(own), " (other programs see ", quote(plain), ')');
    }
    return {json, text + totals.text()};
  }

 private:
  const Job& job_;
  std::unique_ptr<IdxWriter> writer_;
  std::vector<IdxStatistics> written_;
};

Summary write_idx(const Job& job, InputSource& source) {
  IdxSink sink(job);
  write_steps(job, source, sink);
  return sink.summary();
}

void check_idx_output(const Request& request) {
  constexpr std::array kFollowed{"threads", "sync", "repeat", "buffer-bytes", "fill"};
  for (const std::string& option : request.given) {
    if (std::ranges::count(kFollowed, option) > 0) continue;
    throw UsageError(option.ends_with("tolerance") ? "IDX is lossless: --" : "--", option,
                     " needs a .wvp as OUT");
  }
}

}  // namespace

FileFormat idx_format() {
  static IdxOptions only_checked;
  return {.name = "IDX",
          .extensions = {".idx"},
          .steps = FileFormat::Steps::appendable,
          .open = open_idx,
          .write = write_idx,
          .own_options = idx_options(only_checked),
          .check_output = check_idx_output};
}

}  // namespace wavepatch::convert
