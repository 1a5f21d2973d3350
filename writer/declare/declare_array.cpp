#include "writer/declare/declare_array.hpp"

#include <map>
#include <set>

#include "core/format/index_space.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/declare/declare_field.hpp"

namespace wavepatch::detail {
namespace {

std::vector<LocalBox> checked_boxes(const OutputField& field, const FieldInfo& info,
                                    const Box& extent) {
  std::vector<LocalBox> boxes;
  for (const OutputBox& given : field.boxes) {
    const Box& box = given.box;
    if (box.hi[0] < box.lo[0] || box.hi[1] < box.lo[1] || box.hi[2] < box.lo[2]) {
      reject("the box ", box, " ends before it starts");
    }
    if (box.empty()) continue;
    if (!extent.contains(box)) {
      reject("the box ", box, " is not inside the grid's ", extent.hi, ' ', field.options.centering,
             's');
    }
    LocalBox& local = boxes.emplace_back(LocalBox{box, {}, given.source ? &given.source : nullptr});
    if (given.source && given.type == field.type) continue;
    local.views = checked_views(info, given.type, given.pointers, box, given.memory);
  }
  return boxes;
}

}  // namespace

Json declare_array(const std::string& mesh, const ArrayDeclaration& array) {
  const GridInfo grid{mesh, {.points = array.given->geometry.points}, array.patch, {}};
  array.sparse ? check_sparse_grid(grid) : check_grid(grid);
  Json json = index_space_to_json({.grid = grid, .sparse = array.sparse});
  json["fields"] = Json::array();
  std::set<std::string_view> names;
  for (const OutputField& field : array.given->fields) {
    in_context([&] { return describe_field(mesh, field.name); },
               [&] {
                 if (!names.insert(field.name).second) reject("it is added twice");
                 const Json declared = declare_field(field.name, field.type, field.options);
                 check_patch_bytes(grid, field_from_json(declared));
                 json["fields"].push_back(declared);
               });
  }
  return json;
}

void start_array(const std::string& mesh, const Json& declared, const OutputGrid* given,
                 PartWork& work) {
  std::map<std::string_view, const OutputField*> given_fields;
  if (given != nullptr) {
    for (const OutputField& field : given->fields) given_fields[field.name] = &field;
  }
  PatchArray& array = work.part->arrays.emplace_back(index_space_from_json(declared));
  GridInfo& grid = array.grid;
  grid.name = mesh;
  for (const Json& entry : declared["fields"]) {
    const DeclaredField parsed = declared_field(entry);
    FieldWork& field = work.fields.emplace_back();
    field.array = static_cast<int>(work.part->arrays.size() - 1);
    field.field = static_cast<int>(grid.fields.size());
    field.bound = parsed.bound;
    field.allow_gaps = parsed.allow_gaps;
    const FieldInfo& info = grid.fields.emplace_back(parsed.info);
    const auto mine = given_fields.find(info.name);
    if (mine == given_fields.end()) continue;
    const std::shared_ptr<const StoredSamples>& stored = mine->second->options.stored;
    if (stored && !stored->places.empty() && field.bound.is_exact() && stored->suits(info))
      field.stored = stored;
    field.boxes = in_context(
        [&] { return describe_field(mesh, info.name); },
        [&] { return checked_boxes(*mine->second, info, grid.geometry.extent(info.centering)); });
  }
  array.base_level = choose_base_level(grid);
  array.overviews.resize(grid.fields.size());
}

}  // namespace wavepatch::detail
