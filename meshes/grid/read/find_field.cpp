#include "reader/step/stored_step.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch {

using namespace detail;

Field Step::field(std::string_view name, std::string_view grid) const {
  const std::vector<GridInfo>& grids = info().grids;
  const auto is_named = [&](const GridInfo& candidate) { return candidate.name == grid; };
  if (!grid.empty() && std::none_of(grids.begin(), grids.end(), is_named)) {
    stored_->refuse_unreadable([&](const MeshInfo& mesh) { return mesh.name == grid; });
    fail(ErrorKind::not_found, "step ", info().step, " has no grid ", quote(grid),
         "; its grids: ", list_names(grids));
  }
  struct Candidate {
    std::string_view name;
    int field;
  };
  std::vector<Candidate> all;
  std::vector<Candidate> matches;
  for (int g = 0; g < std::ssize(grids); ++g) {
    if (!grid.empty() && !is_named(grids[g])) continue;
    for (int f = 0; f < std::ssize(grids[g].fields); ++f) {
      all.push_back({grids[g].fields[f].name, f});
      if (name.empty() || name == all.back().name) matches.push_back({grids[g].name, f});
    }
  }
  // Such a mesh may have the field that is meant, even if a grid has one too.
  stored_->refuse_unreadable([&](const MeshInfo& mesh) {
    return grid.empty() &&
           (name.empty() || std::ranges::count(mesh.fields, name, &FieldInfo::name) > 0);
  });
  for (const MeshInfo& mesh : info().meshes) {
    if (!matches.empty() || mesh.kind == kGridKind || mesh.kind == kParticleKind) continue;
    if (!name.empty() && std::ranges::count(mesh.fields, name, &FieldInfo::name) == 0) continue;
    fail(ErrorKind::not_found, "step ", info().step, " has ",
         name.empty() ? "its fields" : describe_field({}, name), " on ",
         mesh.kind == kAmrKind ? "an AMR mesh" : describe_mesh(mesh.kind, mesh.name),
         " and not on a grid, so open that mesh first");
  }
  if (matches.empty()) {
    fail(ErrorKind::not_found, "step ", info().step, " has no field",
         name.empty() ? "s" : concat(' ', quote(name), "; its fields: ", list_names(all)));
  }
  if (matches.size() > 1 && name.empty()) {
    reject("step ", info().step, " has several fields, so name one: ", list_names(all));
  }
  if (matches.size() > 1) {
    // An empty name means the grid without a name, where there is one.
    const auto unnamed = std::find_if(matches.begin(), matches.end(),
                                      [](const Candidate& match) { return match.name.empty(); });
    if (unnamed == matches.end()) {
      reject("several grids have a field ", quote(name), ", so name one: ", list_names(matches));
    }
    matches = {*unnamed};
  }
  const auto mesh = std::ranges::find_if(stored_->metadata().meshes, [&](const MeshRecord& one) {
    return one.kind == kGridKind && one.name == matches[0].name;
  });
  return StoredField(stored_->own(), mesh->arrays[0], matches[0].field).to_field();
}

}  // namespace wavepatch
