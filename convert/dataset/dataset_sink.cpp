#include "convert/dataset/dataset_sink.hpp"

#include "convert/pipeline/write_steps.hpp"
#include "core/format/manifest.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/file.hpp"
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
  for (const AmrInfo& mesh : step.amr) {
    text += concat(", ", counted(std::ssize(mesh.fields), "field"), " in ",
                   counted(mesh.geometry.refinements(), "refinement"));
  }
  for (const CurvilinearInfo& mesh : step.curvilinear) {
    text += concat(", ", counted(std::ssize(mesh.fields) - 1, "field"), " on ",
                   counted(std::ssize(mesh.blocks), "curvilinear block"));
  }
  for (const UnstructuredInfo& mesh : step.unstructured) {
    text += concat(", ", counted(std::ssize(mesh.fields) - 1, "field"), " on ",
                   counted(mesh.cells, "cell"), mesh.name.empty() ? "" : " of " + quote(mesh.name));
  }
  if (!step.variables.empty())
    text += concat(", ", counted(std::ssize(step.variables), "variable"));
  if (step.grids.empty()) return text;
  if (fields != 1 || step.grids.size() != 1) return concat(text, ", ", counted(fields, "field"));
  const FieldInfo& field = step.grids[0].fields[0];
  return concat(text, ", ", quote(field.name), ' ',
                step.grids[0].geometry.extent(field.centering).hi, ' ', field.type, ' ',
                describe_bound(field));
}

class DatasetOutput final : public OutputSink {
 public:
  explicit DatasetOutput(const Job& job) : job_(job) {}

  [[nodiscard]] std::vector<std::int64_t> existing_steps() const override {
    std::vector<std::int64_t> steps;
    if (!path_exists(fs::path(job_.request.output) / kManifestName)) return steps;
    for (const StepEntry& entry : Dataset(job_.request.output).steps()) steps.push_back(entry.step);
    return steps;
  }
  [[nodiscard]] bool commits_steps_together() const override { return true; }

  void begin(std::size_t count) override {
    WriteOptions options = job_.request.write;
    options.attributes = attributes;
    options.progress = progress;
    sink_.emplace(writer_.emplace(job_.ranks.communicator(), job_.request.output, options))
        .begin(count);
  }
  [[nodiscard]] std::optional<std::int64_t> last_step() const override {
    return sink_.value().last_step();
  }
  void write(const OutputStep& step) override { sink_.value().write(step); }
  void finish() override { sink_.value().finish(); }

  [[nodiscard]] Summary summary() const {
    Json json;
    Totals totals;
    for (const StepStatistics& step : sink_.value().written()) {
      json["steps"].push_back(step_to_json(step));
      totals.add(step.raw_bytes, step.stored_bytes, step.info.files);
    }
    std::string text = describe_contents(sink_.value().written()) + totals.text();
    if (const std::int64_t keep = job_.request.write.keep; keep > 0)
      text += concat("; the dataset keeps only its last ", counted(keep, "step"));
    return {json, text};
  }

 private:
  const Job& job_;
  std::optional<Writer> writer_;
  std::optional<DatasetSink> sink_;
};

}  // namespace

Summary write_dataset(const Job& job, InputSource& source) {
  DatasetOutput sink(job);
  write_steps(job, source, sink);
  return sink.summary();
}

}  // namespace wavepatch::convert
