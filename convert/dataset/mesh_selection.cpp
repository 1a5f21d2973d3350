#include "convert/dataset/mesh_selection.hpp"

#include "convert/dataset/variable_selection.hpp"
#include "meshes/grid/read/block_plan.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

bool is_among(const std::vector<FieldInfo>& fields, const std::string& name) {
  return std::ranges::count(fields, name, &FieldInfo::name) > 0;
}

/// With the position, and with what hides samples or shapes cells. Empty if none is named.
std::vector<FieldInfo> requested_fields(std::vector<FieldInfo> fields, const Request& request) {
  const auto is_named = [&](const FieldInfo& field) {
    return request.fields.empty() || std::ranges::count(request.fields, field.name) > 0;
  };
  if (std::ranges::none_of(fields, is_named)) return {};
  std::erase_if(fields, [&](const FieldInfo& field) {
    return !is_named(field) && field.name != kPosition && !is_mask(field) && !shapes_cells(field);
  });
  return fields;
}

Bounds requested_bounds(const Request& request) {
  Bounds bounds;
  for (int axis = 0; axis < 3 && request.bounds; ++axis) {
    bounds.lo[axis] = (*request.bounds)[axis][0].value_or(bounds.lo[axis]);
    bounds.hi[axis] = (*request.bounds)[axis][1].value_or(bounds.hi[axis]);
  }
  return bounds;
}

/// At level 0. It may be empty.
Box requested_points(const CurvilinearBlock& block, const Request& request) {
  const Box all = block.extent(Centering::point);
  Box box = request.bounds ? Box() : all;
  for (int axis = 0; axis < axes_to_cut(block.info()) && request.box; ++axis) {
    box.lo[axis] = (*request.box)[axis][0].value_or(0);
    box.hi[axis] = (*request.box)[axis][1].value_or(all.hi[axis]);
  }
  if (request.bounds) {
    for (const Box& part : block.boxes_meeting(requested_bounds(request))) box = hull(box, part);
  } else if (box.empty() || !all.contains(box)) {
    reject("the box ", box, " is empty or reaches outside the block",
           block.info().name.empty() ? "" : ' ' + quote(block.info().name),
           ", which has the points ", all);
  }
  return box;
}

GridSelection block_as_grid(const CurvilinearBlock& block, std::vector<FieldInfo> fields,
                            const Box& at_level_0, int level) {
  const GridInfo& stored = block.info();
  const LevelMesh part{
      level, covering(at_level_0, level).intersection(block.extent(Centering::point, level))};
  for (FieldInfo& field : fields) field.tolerance = field.error_at(level);
  const auto grid = std::make_shared<const GridInfo>(
      GridInfo{stored.name,
               {.points = part.points.size(), .dimensions = stored.geometry.dimensions},
               stored.patch,
               std::move(fields)});
  GridSelection selection{{0, {{}, part.points.size()}}, {}, true, {{stored.geometry, part}}};
  for (const FieldInfo& field : grid->fields) {
    const Index3 shift = part.samples(stored.geometry, field.centering).lo;
    selection.fields.emplace_back(
        grid, field, Index3{}, [=, name = field.name](const Region& region) {
          Memory memory = region.memory;
          if (memory.array) memory.array = shifted(*memory.array, shift);
          block.read(name, shifted(region.box, shift), level, region.out, memory);
        });
  }
  return selection;
}

bool is_requested(const Request& request, const CurvilinearInfo& mesh, const GridInfo& block) {
  return !request.grid || request.grid == mesh.name || request.grid == block.name;
}

/// Also adds the fields that are offered to `offered`, even if no block is within the bounds.
void select_blocks(const Step& step, const Request& request, MeshSelection& selection,
                   std::vector<FieldInfo>& offered) {
  for (const CurvilinearInfo& info : step.info().curvilinear) {
    BlockSelection taken{step.curvilinear(info.name), {}};
    for (int b = 0; b < std::ssize(info.blocks); ++b) {
      if (!is_requested(request, info, info.blocks[b])) continue;
      std::ranges::copy(info.blocks[b].fields, std::back_inserter(offered));
      std::vector<FieldInfo> fields = requested_fields(info.blocks[b].fields, request);
      const CurvilinearBlock block = taken.mesh.block_at(b);
      const Box points = fields.empty() ? Box() : requested_points(block, request);
      if (points.empty()) continue;
      taken.blocks.push_back(block_as_grid(block, std::move(fields), points, request.level));
      for (GridField& field : taken.blocks.back().fields) field = as_requested(field, request);
    }
    if (!taken.blocks.empty()) selection.curvilinear.push_back(std::move(taken));
  }
}

void select_cells(const Step& step, const Request& request, MeshSelection& selection,
                  std::vector<FieldInfo>& offered) {
  for (const UnstructuredInfo& info : step.info().unstructured) {
    if (request.grid.value_or(info.name) != info.name) continue;
    std::ranges::copy(info.fields, std::back_inserter(offered));
    // The ids always come along.
    for (const std::string& ids : {info.point_id_name, info.cell_id_name}) {
      if (!ids.empty() && !request.fields.empty()) offered.emplace_back().name = ids;
    }
    CellSelection taken{step.unstructured(info.name),
                        {requested_bounds(request)},
                        requested_fields(info.fields, request)};
    if (taken.fields.empty()) continue;
    if (request.box || request.level > 0) {
      reject(describe_mesh(kUnstructuredKind, info.name),
             " has neither indices nor levels, so select a part of it with --bounds");
    }
    for (const FieldInfo& field : taken.fields) taken.query.fields.push_back(field.name);
    selection.unstructured.push_back(std::move(taken));
  }
}

}  // namespace

MeshPiece CellSelection::read(int part, int parts) const {
  CellQuery own = query;
  own.part = part;
  own.parts = parts;
  return mesh.read(own);
}

MeshSelection select_meshes(const Step& step, const Request& with_variables) {
  const StepInfo& info = step.info();
  const std::optional<Request> for_meshes = without_variables(info, with_variables);
  if (!for_meshes) return {};
  const Request& request = *for_meshes;
  MeshSelection selection{.rest = request};
  std::vector<FieldInfo> offered;
  select_blocks(step, request, selection, offered);
  select_cells(step, request, selection, offered);
  if (offered.empty()) {
    if (!request.grid || !info.grids.empty() || !info.amr.empty() ||
        info.meshes.size() == info.particles.size())
      return selection;
    fail(ErrorKind::not_found, "step ", info.step, " has no mesh or block ", quote(*request.grid),
         "; its meshes: ", list_names(info.meshes),
         info.curvilinear.empty() ? "" : "; its blocks: " + list_names(info.curvilinear[0].blocks));
  }

  std::vector<FieldInfo> elsewhere;
  bool has_others = false;
  for (const MeshInfo& mesh : info.meshes) {
    if ((mesh.kind != kGridKind && mesh.kind != kAmrKind) ||
        request.grid.value_or(mesh.name) != mesh.name)
      continue;
    has_others = true;
    std::ranges::copy(mesh.fields, std::back_inserter(elsewhere));
  }
  std::erase_if(selection.rest->fields, [&](const std::string& name) {
    if (is_among(elsewhere, name)) return false;
    if (is_among(offered, name)) return true;
    std::ranges::copy(elsewhere, std::back_inserter(offered));
    std::ranges::stable_sort(offered, {}, &FieldInfo::name);
    const auto same_name = [](const FieldInfo& a, const FieldInfo& b) { return a.name == b.name; };
    offered.erase(std::unique(offered.begin(), offered.end(), same_name), offered.end());
    fail(ErrorKind::not_found, "step ", info.step, " has no field ", quote(name),
         "; its fields: ", list_names(offered));
  });
  if (!has_others || (!request.fields.empty() && selection.rest->fields.empty()))
    selection.rest.reset();
  if (selection.empty() && !selection.rest)
    reject(request.bounds ? "no cell is within the bounds" : "choose a field besides the ids");
  if (request.refinement && !selection.rest)
    reject("--refinement is for AMR meshes, and none is taken from step ", info.step);
  return selection;
}

std::optional<Field> select_block_field(const Step& step, const Request& request) {
  Request whole = request;
  whole.box.reset();
  whole.bounds.reset();
  whole.level = 0;
  const MeshSelection selection = select_meshes(step, whole);
  if (selection.empty()) return std::nullopt;
  if (selection.curvilinear.empty() && !selection.rest) {
    reject(
        "an array file cannot hold the cells of an unstructured mesh; extract it to a .vtu, or "
        "read it in Python");
  }
  if (selection.rest || !selection.unstructured.empty() || selection.curvilinear.size() > 1 ||
      selection.curvilinear[0].blocks.size() > 1) {
    reject("several meshes or blocks of step ", step.info().step,
           " fit, so give --field or --grid; its meshes: ", list_names(step.info().meshes),
           selection.curvilinear.empty()
               ? ""
               : "; its blocks: " + list_names(selection.curvilinear[0].mesh.info().blocks));
  }
  if (request.bounds) reject("an array has no positions, so select a part of a block with --box");
  const BlockSelection& taken = selection.curvilinear[0];
  const CurvilinearBlock block = taken.mesh.block(taken.blocks[0].info().name);
  const std::vector<FieldInfo>& fields = block.info().fields;
  if (request.fields.empty() && fields.size() > 2)
    reject("the block has several fields, so name one: ", list_names(fields));
  return block.field(request.fields.empty() ? fields.back().name : request.fields[0]);
}

}  // namespace wavepatch::convert
