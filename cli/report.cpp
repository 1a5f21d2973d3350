#include "cli/report.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

Json start_json(const ReadStatistics& read, double seconds) {
  return {{"bytes_read", read.bytes_read},
          {"files_opened", read.files_opened},
          {"reads", read.reads},
          {"seconds", seconds}};
}

Json step_to_json(const StepStatistics& step) {
  const StepStatistics::Seconds& seconds = step.seconds;
  return {{"step", step.info.step},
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
  if (fields != 1 || step.grids.size() != 1)
    return concat("step ", step.step, ", ", counted(fields, "field"));
  const FieldInfo& field = step.grids[0].fields[0];
  return concat("step ", step.step, ", ", quote(field.name), ' ',
                step.grids[0].geometry.extent(field.centering).hi, ' ', field.type, ' ',
                describe_bound(field));
}

std::string describe_reading(const ReadStatistics& read, double seconds) {
  return concat("read ", byte_size(static_cast<double>(read.bytes_read)), " from ",
                counted(static_cast<std::int64_t>(read.files_opened), "file"), ", ",
                significant(seconds, 2), " s");
}

}  // namespace

std::string counted(std::int64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string describe_bound(const FieldInfo& field) {
  const double largest = *std::max_element(field.tolerance.begin(), field.tolerance.end());
  return largest > 0 ? "within " + significant(largest, 4) : "lossless";
}

void report_dataset(const Arguments& arguments, const std::vector<StepStatistics>& steps,
                    const ReadStatistics& read, double seconds) {
  Json json = start_json(read, seconds);
  double raw = 0;
  double stored = 0;
  std::int64_t files = 0;
  for (const StepStatistics& step : steps) {
    json["steps"].push_back(step_to_json(step));
    raw += static_cast<double>(step.raw_bytes);
    stored += static_cast<double>(step.stored_bytes);
    files += step.info.files;
  }
  if (arguments.json) {
    std::cout << json.dump() << '\n';
    return;
  }
  std::cerr << concat("Wrote ", quote(arguments.output), ": ", describe_contents(steps), ", ",
                      byte_size(raw), " to ", byte_size(stored), " (", significant(raw / stored, 3),
                      "x) in ", counted(files, "file"), ", ", significant(seconds, 2), " s\n");
}

void report_array(const Arguments& arguments, const StepInfo& step, const FieldInfo& field,
                  const Index3& size, const ReadStatistics& read, double seconds) {
  if (arguments.json) {
    Json json = start_json(read, seconds);
    json.update({{"step", step.step},
                 {"field", field.name},
                 {"level", arguments.level},
                 {"dims", size},
                 {"type", to_string(field.type)},
                 {"components", field.components}});
    std::cout << json.dump() << '\n';
    return;
  }
  std::cerr << concat("Wrote ", quote(arguments.output), ": step ", step.step, ", ",
                      quote(field.name), " at level ", arguments.level, ", ", size, ' ', field.type,
                      "; ", describe_reading(read, seconds), '\n');
}

void report_vtk(const Arguments& arguments, const std::vector<std::int64_t>& steps,
                const VtkOutput& output, const ReadStatistics& read, double seconds) {
  if (arguments.json) {
    Json json = start_json(read, seconds);
    json.update({{"steps", steps},
                 {"fields", output.fields},
                 {"level", arguments.level},
                 {"points", output.points},
                 {"files", output.files}});
    // A path need not be UTF-8.
    std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
    return;
  }
  std::cerr << concat(
      "Wrote ", quote(arguments.output), ": ",
      steps.size() == 1 ? concat("step ", steps[0]) : counted(std::ssize(steps), "step"), ", ",
      counted(std::ssize(output.fields), "field"), " at level ", arguments.level, ", ",
      output.points, " points; ", describe_reading(read, seconds), '\n');
}

}  // namespace wavepatch::cli
