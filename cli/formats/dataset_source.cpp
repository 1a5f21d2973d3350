#include "cli/formats/dataset_source.hpp"

#include <cmath>
#include <map>

#include "cli/particles/dataset_sets.hpp"
#include "core/format/limits.hpp"
#include "core/format/mask.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

/// Without their masks, hidden samples would pass for data.
void add_masks(const Step& step, std::vector<Field>& fields) {
  for (const Field& field : std::vector(fields)) {
    const FieldInfo* mask = find_mask(field.grid().fields, field.info().centering);
    const auto is_that_mask = [&](const Field& other) { return &other.info() == mask; };
    if (mask == nullptr || std::ranges::any_of(fields, is_that_mask)) continue;
    fields.push_back(step.field(mask->name, field.grid().name));
  }
}

std::vector<Field> selected_fields(const Step& step, const Arguments& arguments) {
  std::vector<Field> fields;
  for (const std::string& name : arguments.fields) {
    const auto is_named = [&](const Field& field) { return field.info().name == name; };
    if (std::any_of(fields.begin(), fields.end(), is_named)) continue;
    fields.push_back(step.field(name, arguments.grid.value_or("")));
  }
  add_masks(step, fields);
  if (!fields.empty()) return fields;
  for (const GridInfo& grid : step.info().grids) {
    if (arguments.grid.value_or(grid.name) != grid.name) continue;
    for (const FieldInfo& field : grid.fields) fields.push_back(step.field(field.name, grid.name));
  }
  // The reader has the message for a grid that is not there.
  if (fields.empty() && arguments.grid) fields.push_back(step.field({}, *arguments.grid));
  return fields;
}

}  // namespace

Box selected_box(const Field& field, const Arguments& arguments) {
  Box box = field.extent();
  if (arguments.box) {
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] = (*arguments.box)[axis][0].value_or(0);
      box.hi[axis] = (*arguments.box)[axis][1].value_or(box.hi[axis]);
    }
  } else if (arguments.bounds) {
    std::array<Interval, 3> bounds;
    for (int axis = 0; axis < 3; ++axis) {
      bounds[axis] = {(*arguments.bounds)[axis][0].value_or(-HUGE_VAL),
                      (*arguments.bounds)[axis][1].value_or(HUGE_VAL)};
    }
    box = box_within(field.grid().geometry, bounds, field.info().centering);
    if (box.empty()) {
      reject("no sample is within the bounds; the grid spans ",
             describe_bounds(field.grid().geometry));
    }
  }
  check_request(field.grid(), field.info(), box, arguments.level);
  if (box.at_level(arguments.level).empty()) {
    reject("the box ", box, " holds no sample of level ", arguments.level,
           box.empty() ? "; its ends are excluded"
                       : concat(", whose indices are multiples of ", 1 << arguments.level));
  }
  return box;
}

LevelMesh selected_mesh(const std::vector<Field>& fields, const Arguments& arguments, int level) {
  // The box counts points, unless only cell fields are wanted.
  const Field& ruler = *std::min_element(
      fields.begin(), fields.end(),
      [](const Field& a, const Field& b) { return a.info().centering < b.info().centering; });
  return LevelMesh::within(ruler.grid().geometry, selected_box(ruler, arguments),
                           ruler.info().centering, level);
}

std::vector<GridSelection> select_grids(const Step& step, const Arguments& arguments) {
  std::map<const GridInfo*, std::vector<Field>> by_grid;
  for (const Field& field : selected_fields(step, arguments))
    by_grid[&field.grid()].push_back(field);

  std::vector<GridSelection> grids;
  for (const auto& [grid, fields] : by_grid) {
    const LevelMesh mesh = selected_mesh(fields, arguments, arguments.level);
    if (mesh.points.empty()) reject("the box holds no point of level ", arguments.level);
    grids.push_back({mesh, fields});
  }
  return grids;
}

Source select_from_step(const Step& step, const Arguments& arguments) {
  const bool only_particles =
      arguments.particles || (step.info().grids.empty() && !step.info().particles.empty());
  const std::vector<GridSelection> parts =
      only_particles ? std::vector<GridSelection>() : select_grids(step, arguments);
  Source source{step.info(), {}};
  add_particle_sets(step, parts, arguments, source);
  source.info.grids.clear();
  for (const GridSelection& part : parts) {
    const GridInfo& grid = part.info();
    source.info.grids.push_back({grid.name, part.mesh.geometry(grid.geometry), grid.patch, {}});
    for (const Field& field : part.fields) {
      source.info.grids.back().fields.emplace_back(field.info()).tolerance =
          error_bounds(field.info(), part.mesh.level);
    }
  }

  source.load = [parts](int grid, int number, const Box& box, Buffer& buffer) {
    const LevelMesh& mesh = parts[grid].mesh;
    const Field& field = parts[grid].fields[number];
    const FieldInfo& info = field.info();
    const Index3 shift = mesh.samples(field.grid().geometry, info.centering).lo;
    Box stored = box;
    for (int axis = 0; axis < 3; ++axis) {
      stored.lo[axis] += shift[axis];
      stored.hi[axis] += shift[axis];
    }
    const Region region{at_level_zero(stored, mesh.level),
                        mesh.level,
                        buffer.reserve(box.volume() * info.components * size_of(info.type)),
                        {.planar = true}};
    field.read({&region, 1});
    return component_views<const std::byte>(std::array<const std::byte*, 1>{buffer.data()}, box,
                                            region.memory, size_of(info.type), info.components);
  };
  return source;
}

}  // namespace wavepatch::cli
