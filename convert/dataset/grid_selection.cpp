#include "convert/dataset/grid_selection.hpp"

#include <cmath>
#include <map>

#include "convert/dataset/amr_selection.hpp"
#include "convert/dataset/resampled_amr.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/packing.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// No stored grid has more, but the empty space of an AMR mesh may.
constexpr std::int64_t kMostSamplesTaken = kMostPatches << 18;

/// Without their masks, hidden samples would pass for data.
void add_masks(const Step& step, std::vector<Field>& fields) {
  for (const Field& field : std::vector(fields)) {
    const FieldInfo* mask = find_mask(field.grid().fields, field.info().centering);
    const auto is_that_mask = [&](const Field& other) { return &other.info() == mask; };
    if (mask == nullptr || std::ranges::any_of(fields, is_that_mask)) continue;
    fields.push_back(step.field(mask->name, field.grid().name));
  }
}

std::vector<Field> selected_fields(const Step& step, const Request& request) {
  std::vector<Field> fields;
  for (const std::string& name : request.fields) {
    const auto is_named = [&](const Field& field) { return field.info().name == name; };
    if (std::any_of(fields.begin(), fields.end(), is_named)) continue;
    fields.push_back(step.field(name, request.grid.value_or("")));
  }
  add_masks(step, fields);
  if (!fields.empty()) return fields;
  for (const GridInfo& grid : step.info().grids) {
    if (request.grid.value_or(grid.name) != grid.name) continue;
    for (const FieldInfo& field : grid.fields) fields.push_back(step.field(field.name, grid.name));
  }
  // The reader has the message for a grid that is not there.
  if (fields.empty() && request.grid) fields.push_back(step.field({}, *request.grid));
  return fields;
}

}  // namespace

Box selected_box(const GridField& field, const Request& request) {
  Box box = field.extent();
  if (request.box) {
    const Box all = shifted(box, field.first_index());
    box = all;
    for (int axis = 0; axis < axes_to_cut(field.grid()); ++axis) {
      box.lo[axis] = (*request.box)[axis][0].value_or(all.lo[axis]);
      box.hi[axis] = (*request.box)[axis][1].value_or(all.hi[axis]);
    }
    if (all.lo != Index3{} && !all.contains(box))
      reject("the box ", box, " reaches outside the mesh, which has the samples ", all);
    box = shifted(box, negated(all.lo));
  } else if (request.bounds) {
    std::array<Interval, 3> bounds;
    bounds.fill({-HUGE_VAL, HUGE_VAL});
    for (int axis = 0; axis < axes_to_cut(field.grid()); ++axis) {
      bounds[axis] = {(*request.bounds)[axis][0].value_or(-HUGE_VAL),
                      (*request.bounds)[axis][1].value_or(HUGE_VAL)};
    }
    box = box_within(field.grid().geometry, bounds, field.info().centering);
    if (box.empty()) {
      reject("no sample is within the bounds; the grid spans ",
             describe_bounds(field.grid().geometry));
    }
  }
  check_request(field.grid(), field.info(), box, request.level);
  if (box.at_level(request.level).empty()) {
    reject("the box ", box, " holds no sample of level ", request.level,
           box.empty() ? "; its ends are excluded"
                       : concat(", whose indices are multiples of ", 1 << request.level));
  }
  if (real_volume(box.at_level(request.level)) > kMostSamplesTaken) {
    reject("the box ", box, " has more than ", kMostSamplesTaken,
           " samples; choose a smaller --box or a lower --refinement");
  }
  return box;
}

LevelMesh selected_mesh(const std::vector<GridField>& fields, const Request& request, int level) {
  // The box counts points, unless only cell fields are wanted.
  const GridField& ruler =
      *std::min_element(fields.begin(), fields.end(), [](const GridField& a, const GridField& b) {
        return a.info().centering < b.info().centering;
      });
  return LevelMesh::within(ruler.grid().geometry, selected_box(ruler, request),
                           ruler.info().centering, level);
}

GridField as_requested(const GridField& field, const Request& request) {
  const std::optional<Packing> packing = Packing::of(field.info());
  if (!packing || request.keeps_packing) return field;
  const auto grid = std::make_shared<GridInfo>(field.grid());
  FieldInfo& values = *std::ranges::find(grid->fields, field.info().name, &FieldInfo::name);
  values = packing->unpacked();
  return {grid, values, field.first_index(), [field, packing = *packing](const Region& region) {
            const FieldInfo& info = packing.unpacked();
            const Box box = region.box.at_level(region.level);
            const std::size_t width = size_of(info.type);
            const std::int64_t count = box.volume() * info.components;
            Bytes stored(count * size_of(field.info().type));
            field.read({region.box, region.level, stored.data(), {.planar = true}});
            Bytes unpacked(count * width);
            packing.unpack(stored.data(), count, unpacked.data());
            const std::byte* next = unpacked.data();
            for (const View& target :
                 component_views<std::byte>(std::array{static_cast<std::byte*>(region.out)}, box,
                                            region.memory, width, info.components)) {
              copy_box(packed_view(next, box, width), target, box, width);
              next += box.volume() * width;
            }
          }};
}

void require_convertible(const StepInfo& step) {
  for (const MeshInfo& mesh : step.meshes) {
    mesh.require_readable();
    if (mesh.kind == kGridKind || mesh.kind == kAmrKind || mesh.kind == kCurvilinearKind ||
        mesh.kind == kUnstructuredKind || mesh.kind == kParticleKind)
      continue;
    fail(ErrorKind::unsupported, "the mesh ", quote(mesh.name), " is of the kind ",
         quote(mesh.kind), ", which cannot be converted");
  }
}

std::vector<GridSelection> select_grids(const Step& step, const Request& request,
                                        bool resamples_amr) {
  if (!request.grid && request.fields.empty()) require_convertible(step.info());
  const std::vector<AmrSelection> amr = select_amr(step, request);
  std::map<const GridInfo*, std::vector<GridField>> by_grid;
  if (const std::optional<Request> rest = without_amr(step.info(), amr, request)) {
    for (const Field& field : selected_fields(step, *rest))
      by_grid[&field.grid()].push_back(as_requested(GridField(field), request));
  }
  std::vector<GridSelection> grids;
  const auto add = [&](const std::vector<GridField>& fields) {
    const LevelMesh mesh = selected_mesh(fields, request, request.level);
    if (mesh.points.empty()) reject("the box holds no point of level ", request.level);
    grids.push_back({mesh, fields});
  };
  for (const auto& [grid, fields] : by_grid) add(fields);
  for (std::size_t i = 0; resamples_amr && i < amr.size(); ++i) add(resampled_fields(step, amr[i]));
  return grids;
}

GridField select_field(const Step& step, const Request& request) {
  const std::vector<AmrSelection> amr = select_amr(step, request);
  const std::string name = request.fields.empty() ? "" : request.fields[0];
  if (amr.empty()) return GridField(step.field(name, request.grid.value_or("")));
  const std::optional<Request> rest = without_amr(step.info(), amr, request);
  if (amr.size() > 1 || (rest && !selected_fields(step, *rest).empty())) {
    reject("several meshes of step ", step.info().step,
           " fit, so give --field or --grid; its meshes: ", list_names(step.info().meshes));
  }
  return resampled_samples(amr[0].mesh.field(name), amr[0].refinement);
}

}  // namespace wavepatch::convert
