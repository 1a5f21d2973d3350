// The calls that describe and read AMR meshes.
#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/describing.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::python {
namespace {

Json add_amr(Call& call) {
  using Vector = std::array<double, 3>;
  const AmrGeometry geometry{.domain = {call.get<Index3>("lo"), call.get<Index3>("hi")},
                             .origin = call.get<Vector>("origin"),
                             .spacing = call.get<Vector>("spacing"),
                             .ratios = call.get<std::vector<Index3>>("ratios"),
                             .dimensions = call.get<int>("dimensions")};
  OutputAmr& mesh = call.self<OutputStep>().add_amr(geometry, call.get<std::string>("name"));
  mesh.attributes = call.get<Attributes>("attributes");
  mesh.allow_gaps = call.get<bool>("allow_gaps");
  return {};
}

/// To the last AMR mesh.
Json add_amr_field(Call& call) {
  auto& meshes = call.self<OutputStep>().amr;
  if (meshes.empty()) detail::reject("there is no AMR mesh");
  OutputAmrField& field = meshes.back().add_field(
      call.get<std::string>("name"), detail::parse_enum<Type>(call.get<std::string>("type")),
      field_options(call), call.get<Nodal>("nodal"));
  for (const auto& [refinement, first, array] :
       call.get<std::vector<std::tuple<int, Index3, Array>>>("boxes")) {
    field.boxes.emplace_back(refinement, box_of(first, array, field.type));
  }
  return {};
}

AmrMesh amr_mesh_of(const Call& call) {
  const AmrMesh stored = call.self<Step>().amr(call.get<std::string>("mesh"));
  return stored.refined_by(call.get<std::vector<Index3>>("further_ratios"));
}

Json amr_boxes(Call& call) {
  return call.keep(amr_mesh_of(call).share(call.get<int>("refinement"), call.get<int>("part"),
                                           call.get<int>("parts")));
}

struct OpenRefinement {
  AmrField field;
  int refinement;
  Unrefined unrefined;
  /// The index that Python calls 0.
  Index3 first;
};

Json open_refinement(Call& call) {
  call.make<OpenRefinement>(OpenRefinement{
      amr_mesh_of(call).field(call.get<std::string>("name")), call.get<int>("refinement"),
      call.get<bool>("leave_gaps") ? Unrefined::gap : Unrefined::coarser,
      call.get<Index3>("first")});
  return {};
}

Json read_refinement(Call& call) {
  const auto& [field, refinement, unrefined, first] = call.self<OpenRefinement>();
  std::vector<AmrRegion> regions;
  for (const auto& [lo, hi, out] :
       call.get<std::vector<std::tuple<Index3, Index3, Array>>>("boxes")) {
    AmrRegion& region = regions.emplace_back(AmrRegion{
        .refinement = refinement, .box = detail::shifted({lo, hi}, first), .unrefined = unrefined});
    field.check(region, field.info().type);
    region.out = out.packed(field.info().type, region.box.volume() * field.info().components);
  }
  field.read(regions);
  return {};
}

Json amr_boxes_meeting(Call& call) {
  const auto& open = call.self<OpenRefinement>();
  return call.keep(open.field.boxes_meeting(open.refinement,
                                            {call.get<double>("low"), call.get<double>("high")},
                                            call.get<int>("component")));
}

}  // namespace

Calls amr_calls() {
  return {{"add_amr", add_amr},
          {"add_amr_field", add_amr_field},
          {"amr_boxes", amr_boxes},
          {"open_refinement", open_refinement},
          {"read_refinement", read_refinement},
          {"amr_boxes_meeting", amr_boxes_meeting}};
}

}  // namespace wavepatch::python
