#include "convert/vtk/vtk_sink.hpp"

#include "convert/dataset/amr_selection.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "convert/vtk/step_files.hpp"
#include "convert/vtk/vtk_elements.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Of a .pvd or a .vtm file. Step numbers stand in for times that do not rise, as in the ParaView
/// reader.
std::string collection_text(const std::vector<StepFiles>& steps, bool is_series) {
  const bool rising = std::adjacent_find(steps.begin(), steps.end(), [](auto& a, auto& b) {
                        return a.entry.time >= b.entry.time;
                      }) == steps.end();
  const bool has_parts =
      std::ranges::any_of(steps, [](const StepFiles& step) { return step.meshes.size() > 1; });
  const char* type = is_series ? "Collection" : "vtkMultiBlockDataSet";
  std::string text = concat(start_file(type), '<', type, ">\n");
  for (const StepFiles& step : steps) {
    for (std::size_t m = 0; m < step.meshes.size(); ++m) {
      const MeshFiles& mesh = step.meshes[m];
      text += "<DataSet";
      if (is_series)
        text +=
            attribute("timestep", rising ? step.entry.time : static_cast<double>(step.entry.step));
      if (!is_series || has_parts) {
        text += attribute(is_series ? "part" : "index", m);
        if (!mesh.name.empty()) text += attribute("name", mesh.name);
      }
      text += attribute("file", fs::path(mesh.paths[0]).filename().string()) + "/>\n";
    }
  }
  return concat(text, "</", type, ">\n</VTKFile>\n");
}

/// Of one step, on all ranks.
struct Counts {
  std::uint64_t cells = 0;
  std::uint64_t particles = 0;
};

/// Their files have the numbers from `file` on. Returns the counts of the last step.
Counts write_meshes(const Job& job, std::vector<StepFiles>& plans, StagedFiles& staged, int file) {
  const auto work_of = [](const MeshFiles& mesh) { return std::max(mesh.work, 1.0); };
  double total = 0;
  for (const StepFiles& plan : plans) {
    for (const MeshFiles& mesh : plan.meshes) total += work_of(mesh);
  }
  ScratchArrays scratch(job.ranks, staged);
  double done = 0;
  Counts counts;
  for (StepFiles& plan : plans) {
    counts = {};
    for (std::size_t m = 0; m < plan.meshes.size(); ++m) {
      MeshFiles& mesh = plan.meshes[m];
      const Progress progress = [&](double part) {
        job.progress((done + part * work_of(mesh)) / total);
      };
      // Letting go of the function closes the step's indexes and files.
      (m + plan.particle_sets < plan.meshes.size() ? counts.cells : counts.particles) +=
          std::exchange(mesh.write, nullptr)({staged.files(), file, scratch, progress});
      file += static_cast<int>(mesh.paths.size());
      done += work_of(mesh);
    }
  }
  // Every rank has counted all particles.
  job.ranks.sum({&counts.cells, 1});
  return counts;
}

Summary summary_of(const std::vector<std::int64_t>& steps, const StepFiles& last,
                   const Counts& counts, int level, const std::string& resolution) {
  Summary summary{
      {{"steps", steps}, {"fields", last.fields}, {"level", level}},
      concat(steps.size() == 1 ? concat("step ", steps[0]) : counted(std::ssize(steps), "step"),
             ", ", counted(std::ssize(last.fields), "field"),
             last.points ? " at " + resolution : "")};
  if (last.meshes.size() > 1) {
    summary.text += concat(", ", last.meshes.size(), " meshes");
  } else if (last.points) {
    summary.json["points"] = *last.points;
    summary.text += concat(", ", *last.points, " points");
  }
  if (last.has_cells) {
    summary.json["cells"] = counts.cells;
    summary.text += concat(", ", counted(static_cast<std::int64_t>(counts.cells), "cell"));
  }
  if (last.particle_sets > 0) {
    summary.json["count"] = counts.particles;
    summary.text += concat(", ", counted(static_cast<std::int64_t>(counts.particles), "particle"));
  }
  return summary;
}

}  // namespace

Summary write_vtk_files(const Job& job, InputSource& source) {
  const Ranks& ranks = job.ranks;
  const Request& request = job.request;
  const std::string extension = extension_of(request.output);
  const bool has_list = is_collection(extension) || extension.starts_with(".pvt");
  std::vector<std::string> paths(has_list ? 1 : 0, request.output);
  std::vector<StepFiles> plans;
  std::string resolution;
  double bytes = 0;
  ranks.all_do([&] {
    for (const std::int64_t number : source.steps()) {
      const Step step = source.dataset()->step(number);
      for (const MeshFiles& mesh : plans.emplace_back(plan_files(job, step)).meshes) {
        std::ranges::copy(mesh.paths, std::back_inserter(paths));
        bytes += mesh.bytes;
      }
      if (plans.back().points) resolution = describe_resolution(step, request);
    }
  });
  const auto has_particles = [](const StepFiles& plan) { return plan.particle_sets > 0; };
  if (request.selects_particles() && std::ranges::none_of(plans, has_particles))
    reject("--fraction, --count and --where select particles, and no chosen step has any");

  const StepFiles& last = plans.back();
  StagedFiles staged(ranks, paths, request.write);
  staged.refuse_more_than_the_disk(bytes);
  ranks.first_does([&] {
    if (!has_list) return;
    staged.files().write(
        0, 0,
        bytes_of(is_collection(extension) ? collection_text(plans, extension == ".pvd")
                                          : last.meshes[0].summary));
  });
  const Counts counts = write_meshes(job, plans, staged, has_list ? 1 : 0);
  if (counts.cells == 0 && request.bounds && !last.points && !has_particles(last) &&
      plans.size() == 1)
    reject("no cell is within the bounds");
  staged.publish();

  Summary summary = summary_of(source.steps(), last, counts, request.level, resolution);
  summary.json["files"] = paths;
  return summary;
}

}  // namespace wavepatch::convert
