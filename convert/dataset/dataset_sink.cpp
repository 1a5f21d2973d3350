#include "convert/dataset/dataset_sink.hpp"

#include "convert/pipeline/summary.hpp"
#include "convert/pipeline/write_steps.hpp"
#include "core/format/manifest.hpp"
#include "core/util/file.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

Json step_to_json(const StepStatistics& step) {
  const StepStatistics::Seconds& seconds = step.seconds;
  Json particles = Json::object();
  for (const ParticleSetInfo& set : step.info.particles) particles[set.name] = set.count;
  return {{"step", step.info.step},
          {"particles", particles},
          {"raw_bytes", step.raw_bytes},
          {"stored_bytes", step.stored_bytes},
          {"ratio", step.ratio()},
          {"files", step.info.files},
          {"largest_file_bytes", step.largest_file_bytes},
          {"seconds",
           {{"plan", seconds.plan},
            {"distribute", seconds.distribute},
            {"encode", seconds.encode},
            {"aggregate", seconds.aggregate},
            {"commit", seconds.commit},
            {"total", seconds.total}}}};
}

std::string describe_contents(const std::vector<StepStatistics>& steps) {
  if (steps.size() != 1) return counted(std::ssize(steps), "step");
  const StepInfo& step = steps[0].info;
  std::int64_t fields = 0;
  for (const GridInfo& grid : step.grids) fields += std::ssize(grid.fields);
  std::string text = concat("step ", step.step);
  for (const ParticleSetInfo& set : step.particles) {
    text += concat(", ", counted(set.count, "particle"), " of ", quote(set.name));
  }
  if (step.grids.empty()) return text;
  if (fields != 1 || step.grids.size() != 1) return concat(text, ", ", counted(fields, "field"));
  const FieldInfo& field = step.grids[0].fields[0];
  return concat(text, ", ", quote(field.name), ' ',
                step.grids[0].geometry.extent(field.centering).hi, ' ', field.type, ' ',
                describe_bound(field));
}

class DatasetSink final : public StepSink {
 public:
  explicit DatasetSink(const Job& job) : job_(job) {}

  [[nodiscard]] std::vector<std::int64_t> existing_steps() const override {
    std::vector<std::int64_t> steps;
    if (!path_exists(fs::path(job_.request.output) / kManifestName)) return steps;
    for (const StepEntry& entry : Dataset(job_.request.output).steps()) steps.push_back(entry.step);
    return steps;
  }
  [[nodiscard]] bool commits_steps_together() const override { return true; }

  std::optional<std::int64_t> open(std::size_t count, const Attributes& attributes,
                                   const Progress& of_one_step) override {
    WriteOptions options = job_.request.write;
    options.attributes = attributes;
    options.progress = of_one_step;
    const std::string& path = job_.request.output;
    writer_ = job_.ranks.size() > 1
                  ? std::make_unique<Writer>(job_.ranks.communicator(), path, options)
                  : std::make_unique<Writer>(path, options);
    if (count > 1) writer_->begin_series();
    return writer_->last_step();
  }
  void write(const OutputStep& step) override { written_.push_back(writer_->write(step)); }
  void finish() override {
    if (written_.size() > 1) writer_->commit_series();
  }

  [[nodiscard]] Summary summary() const {
    Json json;
    Totals totals;
    for (const StepStatistics& step : written_) {
      json["steps"].push_back(step_to_json(step));
      totals.add(step.raw_bytes, step.stored_bytes, step.info.files);
    }
    return {json, describe_contents(written_) + totals.text()};
  }

 private:
  const Job& job_;
  std::unique_ptr<Writer> writer_;
  std::vector<StepStatistics> written_;
};

}  // namespace

Summary write_dataset(const Job& job, StepSource& source) {
  DatasetSink sink(job);
  write_steps(job, source, sink);
  return sink.summary();
}

}  // namespace wavepatch::convert
