#include "reader/step/stored_step.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/amr.hpp"

namespace wavepatch {

using namespace detail;

AmrMesh Step::amr(std::string_view name) const {
  const std::vector<AmrInfo>& meshes = info().amr;
  const auto named = std::ranges::find(meshes, name, &AmrInfo::name);
  if (named != meshes.end()) return {stored_, *named};
  if (name.empty() && meshes.size() == 1) return {stored_, meshes[0]};
  if (name.empty() && !meshes.empty()) {
    reject("step ", info().step, " has several AMR meshes, so name one: ", list_names(meshes));
  }
  stored_->refuse_unreadable([&](const MeshInfo& mesh) { return mesh.name == name; });
  fail(ErrorKind::not_found, "step ", info().step, " has no AMR mesh",
       name.empty() ? "" : concat(' ', quote(name), "; its AMR meshes: ", list_names(meshes)));
}

AmrField AmrMesh::field(std::string_view name) const {
  if (name.empty() && info().fields.size() > 1) {
    reject(describe_amr(info().name),
           " has several fields, so name one: ", list_names(info().fields));
  }
  const auto record = std::ranges::find_if(step_->metadata().meshes, [&](const MeshRecord& mesh) {
    return mesh.kind == kAmrKind && mesh.name == info().name;
  });
  for (const int array : record->arrays) {
    const std::vector<FieldInfo>& fields = step_->own()->part().arrays[array].grid.fields;
    for (int f = 0; f < std::ssize(fields); ++f) {
      if (name.empty() || fields[f].name == name)
        return {info_, std::make_shared<StoredField>(step_->own(), array, f)};
    }
  }
  fail(ErrorKind::not_found, describe_amr(info().name), " of step ", step_->info().step,
       " has no field ", quote(name), "; its fields: ", list_names(info().fields));
}

AmrMesh AmrMesh::refined_by(std::span<const Index3> ratios) const {
  AmrMesh refined = *this;
  if (ratios.empty()) return refined;
  auto more = std::make_shared<AmrInfo>(info());
  more->geometry.ratios.insert(more->geometry.ratios.end(), ratios.begin(), ratios.end());
  check_amr_geometry(more->geometry);
  more->boxes.resize(more->geometry.refinements());
  refined.info_ = std::move(more);
  return refined;
}

std::vector<Box> AmrMesh::share(int refinement, int part, int parts) const {
  check_refinement(info().geometry, refinement);
  if (part < 0 || part >= parts) reject("there is no part ", part, " among ", parts);
  const BoxList& all = info().boxes[refinement];
  std::vector<Box> mine;
  for (const std::size_t i : share_of_boxes(all.all(), part, parts)) mine.push_back(all[i]);
  return mine;
}

}  // namespace wavepatch
