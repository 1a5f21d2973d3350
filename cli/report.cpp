#include "cli/report.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

namespace wavepatch::cli {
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

std::string describe_reading(const ReadStatistics& read) {
  return concat("; read ", byte_size(static_cast<double>(read.bytes_read)), " from ",
                counted(static_cast<std::int64_t>(read.files_opened), "file"));
}

struct Totals {
  std::uint64_t raw_bytes = 0;
  std::uint64_t stored_bytes = 0;
  std::int64_t files = 0;

  void add(std::uint64_t raw, std::uint64_t stored, std::uint64_t more_files) {
    raw_bytes += raw;
    stored_bytes += stored;
    files += static_cast<std::int64_t>(more_files);
  }
  [[nodiscard]] std::string text() const {
    const auto raw = static_cast<double>(raw_bytes);
    const auto stored = static_cast<double>(stored_bytes);
    return concat(", ", byte_size(raw), " to ", byte_size(stored), " (",
                  significant(raw / stored, 3), "x) in ", counted(files, "file"));
  }
};

}  // namespace

std::string counted(std::int64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string describe_bound(const FieldInfo& field) {
  const double largest = *std::max_element(field.tolerance.begin(), field.tolerance.end());
  return largest > 0 ? "within " + significant(largest, 4) : "lossless";
}

/// The same, for programs and for people.
struct Report::Words {
  Json json;
  std::string text;
};

void Report::say(const ReadStatistics& read, const Words& words) {
  if (!speak_) return;
  const double seconds = stopwatch_.lap();
  if (!arguments_.json) {
    std::cerr << concat("Wrote ", quote(arguments_.output), ": ", words.text, ", ",
                        significant(seconds, 2), " s\n");
    return;
  }
  Json json{{"bytes_read", read.bytes_read},
            {"files_opened", read.files_opened},
            {"reads", read.reads},
            {"seconds", seconds}};
  json.update(words.json);
  // A path need not be UTF-8.
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

void Report::warn(const std::set<std::string>& warnings) const {
  if (!speak_) return;
  for (const std::string& warning : warnings) {
    std::cerr << concat("wavepatch: warning: ", warning, '\n');
  }
}

void Report::dataset(const std::vector<StepStatistics>& steps, const ReadStatistics& read) {
  Json json;
  Totals totals;
  for (const StepStatistics& step : steps) {
    json["steps"].push_back(step_to_json(step));
    totals.add(step.raw_bytes, step.stored_bytes, step.info.files);
  }
  say(read, {json, describe_contents(steps) + totals.text()});
}

void Report::idx(const std::vector<IdxStatistics>& steps, const ReadStatistics& read) {
  Json json{{"renamed", steps.back().renamed}};
  Totals totals;
  for (const IdxStatistics& step : steps) {
    json["steps"].push_back({{"raw_bytes", step.raw_bytes},
                             {"stored_bytes", step.stored_bytes},
                             {"files", step.files},
                             {"writes", step.writes}});
    totals.add(step.raw_bytes, step.stored_bytes, step.files);
  }
  std::string text = counted(std::ssize(steps), "step");
  for (const auto& [own, plain] : steps.back().renamed) {
    text += concat(", ", quote(own), " (other programs see ", quote(plain), ')');
  }
  say(read, {json, text + totals.text()});
}

void Report::array(const StepInfo& step, const FieldInfo& field, const Index3& size,
                   const ReadStatistics& read) {
  say(read, {{{"step", step.step},
              {"field", field.name},
              {"level", arguments_.level},
              {"dims", size},
              {"type", to_string(field.type)},
              {"components", field.components}},
             concat("step ", step.step, ", ", quote(field.name), " at level ", arguments_.level,
                    ", ", size, ' ', field.type, describe_reading(read))});
}

void Report::vtk(const std::vector<std::int64_t>& steps, const VtkOutput& output,
                 const ReadStatistics& read) {
  say(read,
      {{{"steps", steps},
        {"fields", output.fields},
        {"level", arguments_.level},
        {"points", output.points},
        {"files", output.files}},
       concat(steps.size() == 1 ? concat("step ", steps[0]) : counted(std::ssize(steps), "step"),
              ", ", counted(std::ssize(output.fields), "field"), " at level ", arguments_.level,
              ", ", output.points, " points", describe_reading(read))});
}

void Report::particles(const StepInfo& step, const ParticleSelection& selection,
                       const ParticleOutput& output, const ReadStatistics& read) {
  const ParticleSetInfo& set = selection.set.info();
  const std::string kept =
      output.kept_files.empty()
          ? ""
          : concat("; kept ", counted(std::ssize(output.kept_files), "other .npy file"));
  say(read, {{{"step", step.step},
              {"particles", set.name},
              {"count", output.count},
              {"fields", selection.query.fields},
              {"files", output.files},
              {"kept_files", output.kept_files}},
             concat("step ", step.step, ", ", output.count, " of the ",
                    counted(set.count, "particle"), " of ", quote(set.name), ", ",
                    counted(std::ssize(selection.fields), "field"), kept, describe_reading(read))});
}

}  // namespace wavepatch::cli
