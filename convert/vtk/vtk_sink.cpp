#include "convert/vtk/vtk_sink.hpp"

#include "convert/dataset/amr_selection.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "convert/vtk/mesh_files.hpp"
#include "convert/vtk/vtk_elements.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

struct StepFiles {
  StepEntry entry;
  std::vector<MeshFiles> meshes{};
  std::vector<std::string> fields{};
  /// Of its last grid or block, if it has any.
  std::optional<Index3> points{};
  bool has_cells = false;
};

/// Such a file lists the files of several meshes.
bool is_collection(std::string_view extension) {
  return extension == ".pvd" || extension == ".vtm";
}

FileChoice choice_for(const Request& request, const StepEntry& step, std::size_t mesh,
                      std::size_t meshes) {
  const std::string extension = extension_of(request.output);
  FileChoice choice{is_collection(extension) ? "" : ".vt" + extension.substr(extension.size() - 1),
                    extension.starts_with(".pvt"),
                    {},
                    step.time};
  const std::string stem = concat(fs::path(request.output).replace_extension().string(),
                                  extension == ".pvd" ? concat('_', step.step) : "",
                                  extension == ".vtm" || meshes > 1 ? concat('_', mesh) : "");
  choice.path = [=, has_pieces = choice.has_pieces](std::int64_t piece, const std::string& own) {
    if (has_pieces) return concat(stem, '_', piece, own);
    return is_collection(extension) ? stem + own : request.output;
  };
  return choice;
}

StepFiles plan_files(const Ranks& ranks, const Step& step, const Request& request) {
  const StepInfo& info = step.info();
  // A series of cuts or contours may have steps without anything.
  const auto is_empty = [](const ParticleSetInfo& set) { return set.count == 0; };
  if (extension_of(request.output) == ".pvd" && !info.particles.empty() &&
      info.meshes.size() == info.particles.size() && std::ranges::all_of(info.particles, is_empty))
    return {{info.step, info.time}};
  if (!request.grid && request.fields.empty()) require_convertible(info);
  const MeshSelection selection = select_meshes(step, request);
  std::vector<GridSelection> grids;
  if (selection.rest) grids = select_grids(step, *selection.rest, true);
  std::map<std::size_t, std::string> names_of_only_blocks;
  for (const BlockSelection& mesh : selection.curvilinear) {
    if (mesh.blocks[0].info().name.empty())
      names_of_only_blocks[grids.size()] = mesh.mesh.info().name;
    std::ranges::copy(mesh.blocks, std::back_inserter(grids));
  }
  const std::size_t count = grids.size() + selection.unstructured.size();
  if (count == 0) {
    reject("step ", info.step,
           info.particles.empty() ? " has no fields"
                                  : " has only particles, which go into a .vtp or a folder");
  }
  if (count > 1 && !is_collection(extension_of(request.output))) {
    reject("a VTK file holds one grid or mesh, so extract to a .vtm, or name one with --grid: ",
           info.meshes.size() == 1 && !info.curvilinear.empty()
               ? list_names(info.curvilinear[0].blocks)
               : list_names(info.meshes));
  }

  StepFiles files{{info.step, info.time}};
  const auto add_field = [&](const std::string& name) {
    if (std::ranges::count(files.fields, name) == 0) files.fields.push_back(name);
  };
  const auto choice = [&] { return choice_for(request, files.entry, files.meshes.size(), count); };
  for (const GridSelection& grid : grids) {
    files.meshes.push_back(grid_files(ranks, grid, choice()));
    files.points = grid.mesh.points.size();
    for (const GridField& field : std::span(grid.fields).subspan(grid.is_curvilinear ? 1 : 0))
      add_field(field.info().name);
  }
  for (const auto& [place, name] : names_of_only_blocks) files.meshes[place].name = name;
  for (const CellSelection& mesh : selection.unstructured) {
    files.meshes.push_back(
        cell_files(ranks, mesh, choice(), static_cast<int>(files.meshes.size() % ranks.size())));
    files.has_cells = true;
    for (const FieldInfo& field : std::span(mesh.fields).subspan(1)) add_field(field.name);
  }
  return files;
}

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

}  // namespace

Summary write_vtk_files(const Job& job, InputSource& source) {
  const Ranks& ranks = job.ranks;
  const Request& request = job.request;
  const std::vector<std::int64_t>& steps = source.steps();
  const std::string extension = extension_of(request.output);
  const bool has_list = is_collection(extension) || extension.starts_with(".pvt");
  std::vector<std::string> paths(has_list ? 1 : 0, request.output);
  std::vector<StepFiles> plans;
  std::string resolution;
  double bytes = 0;
  double meshes = 0;
  ranks.all_do([&] {
    for (const std::int64_t number : steps) {
      const Step step = source.dataset()->step(number);
      for (const MeshFiles& mesh : plans.emplace_back(plan_files(ranks, step, request)).meshes) {
        std::ranges::copy(mesh.paths, std::back_inserter(paths));
        bytes += mesh.bytes;
        ++meshes;
      }
      resolution = describe_resolution(step, request);
    }
  });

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
  int file = has_list ? 1 : 0;
  double done = 0;
  std::uint64_t cells = 0;
  for (StepFiles& plan : plans) {
    cells = 0;
    for (MeshFiles& mesh : plan.meshes) {
      // Letting go of the function closes the step's indexes and files.
      cells += std::exchange(mesh.write, nullptr)(
          staged.files(), file, [&](double part) { job.progress((done + part) / meshes); });
      file += static_cast<int>(mesh.paths.size());
      ++done;
    }
  }
  ranks.sum({&cells, 1});
  if (cells == 0 && request.bounds && !last.points && plans.size() == 1)
    reject("no cell is within the bounds");
  staged.publish();

  Summary summary{
      {{"steps", steps}, {"fields", last.fields}, {"level", request.level}},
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
    summary.json["cells"] = cells;
    summary.text += concat(", ", counted(static_cast<std::int64_t>(cells), "cell"));
  }
  summary.json["files"] = paths;
  return summary;
}

}  // namespace wavepatch::convert
