#include "convert/vtk/step_files.hpp"

#include "convert/dataset/dataset_sets.hpp"
#include "convert/vtk/step_values.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

FileChoice choice_for(const Request& request, const StepEntry& step, std::size_t mesh,
                      std::size_t meshes, const std::shared_ptr<const std::string>& step_values) {
  const std::string extension = extension_of(request.output);
  FileChoice choice{is_collection(extension) ? "" : ".vt" + extension.substr(extension.size() - 1),
                    extension.starts_with(".pvt"),
                    {},
                    step_values};
  const std::string stem = concat(fs::path(request.output).replace_extension().string(),
                                  extension == ".pvd" ? concat('_', step.step) : "",
                                  extension == ".vtm" || meshes > 1 ? concat('_', mesh) : "");
  choice.path = [=, has_pieces = choice.has_pieces](std::int64_t piece, const std::string& own) {
    if (has_pieces) return concat(stem, '_', piece, own);
    return is_collection(extension) ? stem + own : request.output;
  };
  return choice;
}

/// An empty cut or contour is stored as particles without any field. Its series may be of any kind.
bool is_nothing(const StepInfo& step) {
  const auto is_blank = [](const ParticleSetInfo& set) {
    return set.count == 0 && set.fields.empty();
  };
  return !step.particles.empty() && step.meshes.size() == step.particles.size() &&
         std::ranges::all_of(step.particles, is_blank);
}

/// The sets that a copy of the step would have beside these meshes.
std::vector<std::pair<std::string, ParticleRows>> select_rows(
    const Job& job, const Step& step, const std::vector<GridSelection>& grids,
    const MeshSelection& meshes) {
  const Request& request = job.request;
  StepContent taken;
  for (const CellSelection& mesh : meshes.unstructured)
    taken.info.unstructured.push_back(mesh.mesh.info());
  add_particle_sets(step, grids, job, taken);
  std::vector<std::pair<std::string, ParticleRows>> sets;
  for (int i = 0; i < std::ssize(taken.info.particles); ++i) {
    const ParticleSetInfo& set = taken.info.particles[i];
    const auto all = static_cast<double>(step.particles(set.name).info().count);
    const auto most = static_cast<std::int64_t>(all * request.fraction.value_or(1));
    sets.emplace_back(set.name,
                      ParticleRows{set.fields, std::min(most, request.count.value_or(most)),
                                   [load = taken.load_particles, i](int part, int parts) {
                                     return load(i, part, parts);
                                   }});
  }
  return sets;
}

void check_mesh_count(const StepInfo& info, std::size_t count, const Request& request) {
  if (count == 0) {
    reject("step ", info.step,
           info.particles.empty()
               ? " has no fields on a mesh"
               : " has only particles, which go into a .vtp, a .pvd or a folder");
  }
  if (count > 1 && !is_collection(extension_of(request.output))) {
    reject("a VTK file holds one grid or mesh, so extract to a .vtm, or name one with --grid: ",
           info.meshes.size() == 1 && !info.curvilinear.empty()
               ? list_names(info.curvilinear[0].blocks)
               : list_names(info.meshes));
  }
}

}  // namespace

StepFiles plan_files(const Job& job, const Step& step) {
  const StepInfo& info = step.info();
  const Request request = request_for_meshes(info, job.request);
  const std::string extension = extension_of(request.output);
  StepFiles files{{info.step, info.time}};
  if (extension == ".pvd" && !request.particles && is_nothing(info)) return files;
  if (!request.particles && !request.grid && request.fields.empty()) require_convertible(info);

  const bool only_particles = is_collection(extension) &&
                              (request.particles || (!info.particles.empty() &&
                                                     info.meshes.size() == info.particles.size()));
  const MeshSelection selection = only_particles ? MeshSelection() : select_meshes(step, request);
  std::vector<GridSelection> grids;
  if (selection.rest) grids = select_grids(step, *selection.rest, true);
  std::map<std::size_t, std::string> names_of_only_blocks;
  for (const BlockSelection& mesh : selection.curvilinear) {
    if (mesh.blocks[0].info().name.empty())
      names_of_only_blocks[grids.size()] = mesh.mesh.info().name;
    std::ranges::copy(mesh.blocks, std::back_inserter(grids));
  }
  std::vector<std::pair<std::string, ParticleRows>> sets;
  if (is_collection(extension))
    sets = select_rows({job.ranks, request, job.output, job.progress}, step, grids, selection);
  const std::size_t count = grids.size() + selection.unstructured.size() + sets.size();
  check_mesh_count(info, count, request);

  const auto values = std::make_shared<const std::string>(step_value_elements(step, job.request));
  const auto add_field = [&](const FieldInfo& field) {
    if (std::ranges::count(files.fields, field.name) == 0) files.fields.push_back(field.name);
  };
  const auto choice = [&] {
    return choice_for(request, files.entry, files.meshes.size(), count, values);
  };
  for (const GridSelection& grid : grids) {
    files.meshes.push_back(grid_files(job, grid, choice()));
    files.points = grid.mesh.points.size();
    for (const GridField& field : std::span(grid.fields).subspan(grid.is_curvilinear ? 1 : 0))
      add_field(field.info());
  }
  for (const auto& [place, name] : names_of_only_blocks) files.meshes[place].name = name;
  for (const CellSelection& mesh : selection.unstructured) {
    files.meshes.push_back(
        cell_files(job, mesh, choice(), static_cast<int>(files.meshes.size() % job.ranks.size())));
    files.has_cells = true;
    std::ranges::for_each(std::span(mesh.fields).subspan(1), add_field);
  }
  for (const auto& [name, rows] : sets) {
    files.meshes.push_back(point_files(job, name, rows, choice()));
    ++files.particle_sets;
    if (!rows.fields.empty()) std::ranges::for_each(std::span(rows.fields).subspan(1), add_field);
  }
  return files;
}

}  // namespace wavepatch::convert
