#include "meshes/curvilinear/description.hpp"

#include <set>

#include "meshes/curvilinear/kind.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

double common_pointwise_tolerance(const FieldInfo& first, const FieldInfo& second) {
  for (const FieldInfo* field : {&first, &second}) {
    if (field->pointwise_tolerance == 0 && std::ranges::max(field->tolerance) > 0) return 0;
  }
  return std::max(first.pointwise_tolerance, second.pointwise_tolerance);
}

void include_field(const FieldInfo& field, std::vector<FieldInfo>& all) {
  const auto known = std::ranges::find(all, field.name, &FieldInfo::name);
  if (known == all.end()) return all.push_back(field);
  expect(known->type == field.type && known->components == field.components &&
             known->centering == field.centering,
         "the blocks of a curvilinear mesh disagree on a field");
  known->pointwise_tolerance = common_pointwise_tolerance(*known, field);
  for (int c = 0; c < field.components; ++c) {
    known->tolerance[c] = std::max(known->tolerance[c], field.tolerance[c]);
    known->range[c].include(field.range[c]);
  }
  known->magnitude_range.include(field.magnitude_range);
  known->stored_bytes += field.stored_bytes;
}

void check_face(const GridInfo& block, int axis, const GridInfo& fields,
                const GridInfo& positions) {
  Index3 points = block.geometry.points;
  points[axis] = 1;
  std::vector<FieldInfo> found = block.fields;
  for (const GridInfo* face : {&fields, &positions}) {
    expect(face->geometry.points == points && face->max_level() >= block.max_level(),
           "the face of a curvilinear block has another size");
    for (const FieldInfo& field : face->fields) include_field(field, found);
  }
}

}  // namespace

Json describe_block(const std::string& name, const std::array<bool, 3>& has_face) {
  return {{"name", name}, {"faces", has_face}};
}

std::vector<BlockArrays> arrays_of_blocks(const MeshRecord& mesh) {
  std::vector<BlockArrays> blocks;
  int next = 0;
  for (const Json& block : mesh.shared[0].part->description->at("blocks")) {
    BlockArrays& arrays = blocks.emplace_back(BlockArrays{next++});
    for (int axis = 0; axis < 3; ++axis) {
      if (block.at("faces").at(axis).get<bool>()) arrays.faces[axis] = next++;
    }
  }
  expect(next == std::ssize(mesh.arrays) && next == std::ssize(mesh.shared[0].part->arrays),
         "the arrays of a curvilinear mesh do not match its blocks");
  return blocks;
}

void CurvilinearKind::describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step) {
  expect(mesh.tables.empty() && mesh.shared.size() == 1,
         "a curvilinear mesh is patch arrays, with one shared part");
  const Part& shared = *mesh.shared[0].part;
  CurvilinearInfo& found =
      step.curvilinear.emplace_back(CurvilinearInfo{mesh.name, {}, {}, mesh.attributes});
  const auto fields_in = [&](int array) -> const GridInfo& {
    const PatchArray& fields = own.arrays[mesh.arrays[array]];
    const PatchArray& positions = shared.arrays[array];
    expect(!fields.sparse && !positions.sparse && positions.grid.fields.size() == 1 &&
               positions.grid.fields[0].name == kPosition &&
               fields.grid.patch == positions.grid.patch &&
               fields.grid.geometry.points == positions.grid.geometry.points,
           "the positions of a curvilinear block do not match its fields");
    return fields.grid;
  };
  std::set<std::string> names;
  for (const BlockArrays& arrays : arrays_of_blocks(mesh)) {
    const Json& described = shared.description->at("blocks").at(found.blocks.size());
    GridInfo& block = found.blocks.emplace_back(fields_in(arrays.whole));
    described.at("name").get_to(block.name);
    expect(names.insert(block.name).second, "two blocks have the same name");
    block.geometry.dimensions = block.geometry.points[2] == 1 ? 2 : 3;
    own.arrays[mesh.arrays[arrays.whole]].grid.geometry = block.geometry;
    block.fields.insert(block.fields.begin(), shared.arrays[arrays.whole].grid.fields[0]);
    check_grid(block);
    check_position(block.fields[0], describe_mesh(kName, mesh.name));
    for (const FieldInfo& field : block.fields) include_field(field, found.fields);
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<int> face = arrays.faces[axis];
      if (face) check_face(block, axis, fields_in(*face), shared.arrays[*face].grid);
    }
    found.max_level =
        found.blocks.size() == 1 ? block.max_level() : std::min(found.max_level, block.max_level());
    info.points += block.geometry.extent(Centering::point).volume();
  }
  expect(!found.blocks.empty(), "a curvilinear mesh has no block");
  info.fields = found.fields;
  info.bounds[2] = {0, 0};
  std::ranges::copy(found.fields[0].range, info.bounds.begin());
}

}  // namespace wavepatch::detail
