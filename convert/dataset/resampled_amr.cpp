#include "convert/dataset/resampled_amr.hpp"

#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/strided_view.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

std::shared_ptr<GridInfo> grid_around(const AmrInfo& mesh, int refinement) {
  return std::make_shared<GridInfo>(
      GridInfo{mesh.name,
               grid_of(mesh.geometry, refinement, cells_around(mesh, refinement)),
               mesh.patch,
               {}});
}

std::function<void(const Region&)> reader_of(const AmrField& field, int refinement) {
  return
      [field, refinement, first = cells_around(field.mesh(), refinement).lo](const Region& region) {
        AmrRegion stored{refinement, shifted(region.box, first), region.out, region.memory};
        if (stored.memory.array) stored.memory.array = shifted(*stored.memory.array, first);
        field.read({&stored, 1});
      };
}

/// A viewer gets the same averages.
std::function<void(const Region&)> averager_of(const Step& step, const AmrSelection& amr,
                                               const FieldInfo& field) {
  const AmrInfo& mesh = amr.mesh.info();
  if (amr.refinement > finest_refinement(mesh))
    reject("refinement ", amr.refinement, " has no boxes to average field ", quote(field.name),
           " on");
  const auto session =
      std::make_shared<ViewSession>(step, view::Content{.kind = kAmrKind,
                                                        .mesh = mesh.name,
                                                        .fields = {field.name},
                                                        .refinement = amr.refinement,
                                                        .resampled = true});
  return [session, field](const Region& region) {
    const view::Block block =
        session->measure({.region = samples_on(region.box, {true, true, true})})[0];
    const auto place = std::ranges::find(session->fields(), field.name, &FieldInfo::name) -
                       session->fields().begin();
    const std::size_t width = size_of(field.type);
    const auto from = component_views<std::byte>(std::array{block.arrays[place].get()}, region.box,
                                                 {}, width, field.components);
    const auto to = component_views<std::byte>(std::array{static_cast<std::byte*>(region.out)},
                                               region.box, region.memory, width, field.components);
    for (std::size_t c = 0; c < to.size(); ++c) copy_box(from[c], to[c], region.box, width);
  };
}

}  // namespace

std::vector<GridField> resampled_fields(const Step& step, const AmrSelection& amr) {
  const AmrInfo& mesh = amr.mesh.info();
  const std::shared_ptr<GridInfo> grid = grid_around(mesh, amr.refinement);
  grid->fields = amr.fields;
  std::vector<GridField> fields;
  for (FieldInfo& field : grid->fields) {
    const bool is_averaged =
        field.nodal != Nodal{} && !is_on_points(field, mesh.geometry.dimensions);
    if (is_averaged) {
      field.centering = Centering::cell;
      field.fill.reset();
      if (!is_float(field.type)) field.type = Type::float64;
    }
    fields.emplace_back(grid, field, cells_around(mesh, amr.refinement).lo,
                        is_averaged ? averager_of(step, amr, field)
                                    : reader_of(amr.mesh.field(field.name), amr.refinement));
  }
  return fields;
}

GridField resampled_samples(const AmrField& field, int refinement) {
  const std::shared_ptr<GridInfo> grid = grid_around(field.mesh(), refinement);
  const FieldInfo& info = grid->fields.emplace_back(field.info());
  Geometry& geometry = grid->geometry;
  for (int axis = 0; axis < geometry.dimensions && info.centering == Centering::point; ++axis) {
    if (info.nodal[axis]) continue;
    --geometry.points[axis];
    geometry.origin[axis] += geometry.spacing[axis] / 2;
  }
  return {grid, info, cells_around(field.mesh(), refinement).lo, reader_of(field, refinement)};
}

GridField cells_of(const AmrInfo& mesh, int refinement) {
  const std::shared_ptr<GridInfo> grid = grid_around(mesh, refinement);
  grid->fields.emplace_back().centering = Centering::cell;
  grid->fields[0].name = mesh.fields[0].name;
  return {grid, grid->fields[0], cells_around(mesh, refinement).lo, {}};
}

}  // namespace wavepatch::convert
