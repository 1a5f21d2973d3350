#include "meshes/amr/description.hpp"

#include "core/format/packed_boxes.hpp"
#include "meshes/amr/kind.hpp"
#include "wavepatch/support/amr.hpp"

namespace wavepatch::detail {
namespace {

std::vector<BoxList> stored_boxes(const Json& lists, const AmrGeometry& geometry) {
  expect(std::ssize(lists) == geometry.refinements(), "each refinement needs a list of boxes");
  std::vector<BoxList> refinements;
  for (const Json& list : lists) {
    std::vector<Box> boxes = boxes_from_json(list);
    const Box domain = geometry.domain_at(static_cast<int>(refinements.size()));
    double cells = 0;
    for (const Box& box : boxes) {
      expect(domain.contains(box), "a box lies outside its domain");
      cells += real_volume(box);
    }
    expect(cells <= kMostAmrCells, "a refinement has more cells than the limit");
    refinements.emplace_back(std::move(boxes));
  }
  expect(!refinements[0].empty(), "refinement 0 has no boxes");
  return refinements;
}

/// Says where the refinements are in the array, and adds its fields to the mesh.
void complete_array(const Json& shifts, const Nodal& nodal, PatchArray& array, AmrInfo& mesh) {
  expect(array.sparse.has_value() && (mesh.geometry.dimensions == 3 || !nodal[2]),
         "an array does not suit an AMR mesh");
  const Centering centering = nodal == Nodal{} ? Centering::cell : Centering::point;
  std::vector<ArraySheet>& sheets = array.sparse.value().sheets;
  sheets.clear();
  for (const BoxList& boxes : mesh.boxes) {
    const Index3 shift = get_index(shifts.at(sheets.size()));
    const Box box = boxes.empty() ? Box{} : shifted(samples_on(boxes.hull(), nodal), shift);
    expect(array.grid.geometry.extent(centering).contains(box),
           "a refinement lies outside its array");
    sheets.push_back({concat("refinement ", sheets.size()), box, shift});
  }
  const Box corner{sheets[0].shift, sheets[0].shift};
  expect(array.leveled(centering).contains(sheets[0].box) &&
             refined(coarsened(corner, array.grid.patch), array.grid.patch) == corner,
         "refinement 0 has no levels");
  for (FieldInfo& field : array.grid.fields) {
    expect(field.centering == centering &&
               std::ranges::count(mesh.fields, field.name, &FieldInfo::name) == 0,
           "a field does not suit its AMR mesh");
    field.nodal = nodal;
    mesh.fields.push_back(field);
  }
  mesh.patch = array.grid.patch;
  mesh.max_level = array.grid.max_level();
}

}  // namespace

Json amr_geometry_to_json(const AmrGeometry& geometry) {
  return {{"dimensions", geometry.dimensions},
          {"domain", Json::array({geometry.domain.lo, geometry.domain.hi})},
          {"origin", geometry.origin},
          {"spacing", geometry.spacing},
          {"ratios", geometry.ratios}};
}

AmrGeometry amr_geometry_from_json(const Json& json) {
  AmrGeometry geometry;
  geometry.dimensions = static_cast<int>(get_integer(json.at("dimensions"), 2, 3));
  geometry.domain = {get_index(json.at("domain").at(0)), get_index(json.at("domain").at(1))};
  json.at("origin").get_to(geometry.origin);
  json.at("spacing").get_to(geometry.spacing);
  for (const Json& ratio : json.at("ratios")) geometry.ratios.push_back(get_index(ratio, 1));
  check_amr_geometry(geometry);
  return geometry;
}

void AmrKind::describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step) {
  const Json& json = *mesh.description;
  expect(!mesh.arrays.empty() && mesh.tables.empty() && mesh.shared.size() <= 1 &&
             json.at("nodal").size() == mesh.arrays.size(),
         "an AMR mesh is a patch array for each centering");
  AmrInfo amr;
  amr.name = mesh.name;
  amr.geometry = amr_geometry_from_json(json);
  amr.attributes = mesh.attributes;
  const Json& holder = mesh.shared.empty() ? json : *mesh.shared[0].part->description;
  amr.boxes = stored_boxes(holder.at("boxes"), amr.geometry);
  for (std::size_t a = 0; a < mesh.arrays.size(); ++a) {
    complete_array(json.at("shifts"), json["nodal"].at(a).get<Nodal>(), own.arrays[mesh.arrays[a]],
                   amr);
  }

  info.fields = amr.fields;
  for (const BoxList& boxes : amr.boxes) info.points += boxes.volume();
  const Geometry coarsest = grid_of(amr.geometry, 0, amr.boxes[0].hull());
  for (int axis = 0; axis < 3; ++axis) {
    info.bounds[axis] = {coarsest.origin[axis],
                         coarsest.coordinate(axis, coarsest.points[axis] - 1)};
  }
  step.amr.push_back(std::move(amr));
}

}  // namespace wavepatch::detail
