#include "bindings/c/describing.hpp"
#include "wavepatch/support/amr.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

AmrGeometry geometry_from_c(const wavepatch_amr_geometry& given) {
  check_reserved(given, "wavepatch_amr_geometry");
  if (given.refinements < 1 || given.refinements > detail::kMostRefinements) {
    reject("an AMR mesh has 1 to ", detail::kMostRefinements, " refinements, not ",
           given.refinements);
  }
  AmrGeometry geometry{.domain = from_c(given.domain), .origin = std::to_array(given.origin)};
  if (given.dimensions != 0) geometry.dimensions = given.dimensions;
  const int axes = geometry.dimensions == 2 ? 2 : 3;
  if (axes == 2) std::tie(geometry.domain.lo[2], geometry.domain.hi[2]) = std::pair(0, 1);
  if (std::to_array(given.spacing) != std::array<double, 3>{})
    std::copy_n(given.spacing, axes, geometry.spacing.begin());
  for (std::int64_t r = 0; r + 1 < given.refinements; ++r) {
    Index3& ratio = geometry.ratios.emplace_back(Index3{1, 1, 1});
    for (int axis = 0; axis < axes; ++axis)
      ratio[axis] = given.ratios != nullptr ? given.ratios[3 * r + axis] : 2;
  }
  return geometry;
}

void add_box(OutputAmrField& field, int refinement, const wavepatch_box& box,
             std::vector<const void*> pointers, const wavepatch_memory* memory) {
  field.boxes.emplace_back(refinement,
                           OutputBox{from_c(box), field.type, std::move(pointers), from_c(memory)});
}

}  // namespace

wavepatch_status wavepatch_add_amr(wavepatch_output* output, const char* name,
                                   const wavepatch_amr_geometry* geometry,
                                   wavepatch_output_amr** mesh) {
  return add_part(output, mesh, [&](wavepatch_output& owner) -> wavepatch_output_amr& {
    OutputAmr& added = owner.held.add_amr(geometry_from_c(required(geometry, "the geometry")),
                                          optional_text(name));
    return owner.amr.emplace_back(wavepatch_output_amr{{output}, &added});
  });
}

wavepatch_status wavepatch_add_amr_field(wavepatch_output_amr* mesh, const char* name,
                                         wavepatch_type type, int components, int nodal,
                                         wavepatch_output_field** field) {
  return add_part(mesh, field, [&](wavepatch_output_amr& owner) -> wavepatch_output_field& {
    if (nodal < 0 || nodal > 7) reject(nodal, " is no combination of nodal axes");
    OutputAmrField& added = owner.held->add_field(
        required_text(name, "a field's name"), from_c(type), options_of(type, components),
        {(nodal & WAVEPATCH_NODAL_X) != 0, (nodal & WAVEPATCH_NODAL_Y) != 0,
         (nodal & WAVEPATCH_NODAL_Z) != 0});
    return owner.output->fields.emplace_back(
        wavepatch_output_field{owner, owner.held->geometry.dimensions, &added});
  });
}

wavepatch_status wavepatch_add_amr_box(wavepatch_output_field* field, int refinement,
                                       wavepatch_box box, const void* samples,
                                       const wavepatch_memory* memory) {
  return describing_field(
      field, [&](auto& found) { add_box(found.of_amr(), refinement, box, {samples}, memory); });
}

wavepatch_status wavepatch_add_amr_box_components(wavepatch_output_field* field, int refinement,
                                                  wavepatch_box box, const void* const* components,
                                                  const wavepatch_memory* memory) {
  return describing_field(field, [&](auto& found) {
    add_box(found.of_amr(), refinement, box,
            pointers_from_c(components, found.options().components), memory);
  });
}
