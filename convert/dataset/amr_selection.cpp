#include "convert/dataset/amr_selection.hpp"

#include <algorithm>

#include "convert/dataset/grid_selection.hpp"
#include "convert/dataset/resampled_amr.hpp"
#include "convert/pipeline/file_format.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

bool has_named_field(const std::vector<FieldInfo>& fields, const std::string& name) {
  return std::ranges::count(fields, name, &FieldInfo::name) > 0;
}

/// With their masks, without which hidden samples would pass for data.
std::vector<FieldInfo> named_fields(const AmrInfo& mesh, const std::vector<std::string>& names) {
  std::vector<FieldInfo> fields = mesh.fields;
  const auto is_named = [&](const FieldInfo& field) {
    return names.empty() || std::ranges::count(names, field.name) > 0;
  };
  if (std::ranges::none_of(fields, is_named)) return {};
  std::erase_if(fields,
                [&](const FieldInfo& field) { return !is_named(field) && !is_mask(field); });
  return fields;
}

}  // namespace

std::vector<AmrSelection> select_amr(const Step& step, const Request& request) {
  std::vector<AmrSelection> meshes;
  for (const AmrInfo& mesh : step.info().amr) {
    if (request.grid.value_or(mesh.name) != mesh.name) continue;
    std::vector<FieldInfo> fields = named_fields(mesh, request.fields);
    if (fields.empty()) continue;
    if (request.level > 0)
      reject(describe_amr(mesh.name),
             " has refinements in place of levels, so give --refinement and not --level");
    meshes.push_back({step.amr(mesh.name), std::move(fields),
                      request.refinement.value_or(finest_refinement(mesh))});
  }
  if (!request.refinement) return meshes;
  int most = -1;
  for (AmrSelection& amr : meshes) {
    const int last = amr.mesh.info().geometry.refinements() - 1;
    most = std::max(most, last);
    amr.refinement = std::min(amr.refinement, last);
  }
  if (most < 0)
    reject("--refinement is for AMR meshes, and none is taken from step ", step.info().step);
  // Refinements come and go during a run. But --box would count other cells in such a step.
  const bool is_series =
      !request.is_extraction || request.steps || extension_of(request.output) == ".pvd";
  if (most < *request.refinement && (!is_series || request.box)) {
    fail(ErrorKind::not_found, "step ", step.info().step, " has no refinement ",
         *request.refinement, "; its refinements are 0 to ", most);
  }
  return meshes;
}

std::string describe_resolution(const Step& step, const Request& request) {
  const std::vector<AmrSelection> amr = select_amr(step, request);
  return amr.empty() ? concat("level ", request.level) : concat("refinement ", amr[0].refinement);
}

std::optional<Request> without_amr(const StepInfo& step, const std::vector<AmrSelection>& amr,
                                   Request request) {
  const auto is_chosen = [&](const GridInfo& grid) {
    return request.grid.value_or(grid.name) == grid.name;
  };
  const auto is_on_a_grid = [&](const std::string& name) {
    return std::ranges::any_of(step.grids, [&](const GridInfo& grid) {
      return is_chosen(grid) && has_named_field(grid.fields, name);
    });
  };
  const bool names_fields = !request.fields.empty();
  std::erase_if(request.fields, [&](const std::string& name) {
    return !is_on_a_grid(name) && std::ranges::any_of(amr, [&](const AmrSelection& one) {
      return has_named_field(one.fields, name);
    });
  });
  if (names_fields && request.fields.empty()) return std::nullopt;
  if (std::ranges::any_of(step.grids, is_chosen)) return request;
  for (const AmrInfo& mesh : step.amr) {
    if (request.grid.value_or(mesh.name) != mesh.name) continue;
    if (!names_fields) return std::nullopt;
    fail(ErrorKind::not_found, "step ", step.step, " has no field ", quote(request.fields[0]),
         "; its fields: ", list_names(mesh.fields));
  }
  return request;
}

Box selected_cells(const AmrSelection& amr, const Request& request) {
  const AmrGeometry& geometry = amr.mesh.info().geometry;
  if (!request.box && !request.bounds) return geometry.domain;
  const GridField ruler = cells_of(amr.mesh.info(), amr.refinement);
  const Box cells = coarsened(shifted(selected_box(ruler, request), ruler.first_index()),
                              geometry.ratio_between(0, amr.refinement));
  if (amr.mesh.info().boxes[0].meeting(cells).empty())
    reject(describe_amr(amr.mesh.info().name), " has no box in that region");
  return cells;
}

void add_amr_meshes(const std::vector<AmrSelection>& meshes, const Request& request,
                    StepContent& source) {
  source.info.amr.clear();
  std::vector<std::vector<AmrField>> fields;
  for (const AmrSelection& amr : meshes) {
    AmrInfo& part = source.info.amr.emplace_back(amr.mesh.info());
    const Box cells = selected_cells(amr, request);
    part.geometry.origin = part.geometry.corner_of(0, cells.lo);
    part.geometry.domain = cells;
    if (request.refinement) part.geometry.ratios.resize(amr.refinement);
    part.boxes.resize(part.geometry.refinements());
    for (int r = 0; r < part.geometry.refinements(); ++r)
      part.boxes[r] = BoxList(part.boxes[r].within(part.geometry.domain_at(r)));
    part.fields = amr.fields;
    fields.emplace_back();
    for (const FieldInfo& field : amr.fields) fields.back().push_back(amr.mesh.field(field.name));
  }
  source.amr_samples = [fields](int mesh, int field, int refinement,
                                std::size_t /*box*/) -> SampleSource {
    return [stored = fields[mesh][field], refinement](const Box& box, void* out) {
      const AmrRegion region{refinement, box, out, {.planar = true}};
      stored.read({&region, 1});
    };
  };
}

void refuse_averaging(const Step& step, const Request& request) {
  for (const AmrSelection& amr : select_amr(step, request)) {
    const int dimensions = amr.mesh.info().geometry.dimensions;
    for (const FieldInfo& field : amr.fields) {
      if (field.nodal == Nodal{} || is_on_points(field, dimensions)) continue;
      reject(quote(request.output), " cannot hold field ", quote(field.name), ", which is on the ",
             describe_centering(field.nodal, dimensions),
             "; choose others with --field, or use extract, which averages it to the cells");
    }
  }
}

}  // namespace wavepatch::convert
