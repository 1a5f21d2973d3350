#include "bindings/c/reading.hpp"
#include "wavepatch/support/amr.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

const AmrMesh& held_by(const wavepatch_amr* mesh) {
  return required(mesh, "the AMR mesh").held;
}

const AmrField& held_by(const wavepatch_amr_field* field) {
  return required(field, "the field").held;
}

wavepatch_amr_geometry geometry_to_c(const AmrGeometry& geometry) {
  static_assert(sizeof(Index3) == 3 * sizeof(std::int64_t));
  wavepatch_amr_geometry converted{};
  converted.domain = to_c(geometry.domain);
  std::ranges::copy(geometry.origin, converted.origin);
  std::ranges::copy(geometry.spacing, converted.spacing);
  converted.refinements = geometry.refinements();
  converted.ratios = reinterpret_cast<const std::int64_t*>(geometry.ratios.data());
  converted.dimensions = geometry.dimensions;
  return converted;
}

}  // namespace

wavepatch_status wavepatch_amr_open(const wavepatch_step* step, const char* name,
                                    wavepatch_amr** mesh) {
  return create(mesh, [&] { return required(step, "the step").held.amr(optional_text(name)); });
}

wavepatch_status wavepatch_amr_open_at(const wavepatch_step* step, int index,
                                       wavepatch_amr** mesh) {
  return create(mesh, [&] {
    const Step& held = required(step, "the step").held;
    const std::vector<AmrInfo>& meshes = held.info().amr;
    if (index < 0 || index >= std::ssize(meshes)) {
      fail(ErrorKind::not_found, "step ", held.info().step, " has no such AMR mesh; it has ",
           meshes.size());
    }
    return held.amr(meshes[index].name);
  });
}

wavepatch_status wavepatch_amr_inquire(const wavepatch_amr* mesh, wavepatch_amr_info* info) {
  return guarded([&] {
    const AmrInfo& held = held_by(mesh).info();
    required(info, "the info") = {held.name.c_str(),
                                  geometry_to_c(held.geometry),
                                  static_cast<int>(held.fields.size()),
                                  to_c(held.attributes),
                                  {}};
  });
}

wavepatch_status wavepatch_amr_boxes(const wavepatch_amr* mesh, int refinement, int part, int parts,
                                     int64_t capacity, wavepatch_box* boxes, int64_t* count) {
  return guarded(
      [&] { give_boxes(held_by(mesh).share(refinement, part, parts), capacity, boxes, count); });
}

void wavepatch_amr_close(wavepatch_amr* mesh) {
  delete mesh;
}

wavepatch_status wavepatch_amr_field_open(const wavepatch_amr* mesh, const char* name,
                                          wavepatch_amr_field** field) {
  return create(field, [&] { return held_by(mesh).field(optional_text(name)); });
}

wavepatch_status wavepatch_amr_field_open_at(const wavepatch_amr* mesh, int index,
                                             wavepatch_amr_field** field) {
  return create(field, [&] {
    const std::vector<FieldInfo>& fields = held_by(mesh).info().fields;
    if (index < 0 || index >= std::ssize(fields)) {
      fail(ErrorKind::not_found, "the AMR mesh has no such field; it has ", fields.size());
    }
    return held_by(mesh).field(fields[index].name);
  });
}

wavepatch_status wavepatch_amr_field_inquire(const wavepatch_amr_field* field,
                                             wavepatch_field_info* info) {
  return guarded([&] {
    const AmrField& held = held_by(field);
    const AmrGeometry& geometry = held.mesh().geometry;
    required(info, "the info") = to_c(held.info());
    info->grid = held.mesh().name.c_str();
    info->geometry = to_c(detail::grid_of(geometry, 0, geometry.domain));
    info->centering = static_cast<wavepatch_centering>(held.info().centering);
    info->extent = to_c(held.extent(0));
    for (int axis = 0; axis < 3; ++axis) info->nodal |= held.info().nodal[axis] ? 1 << axis : 0;
  });
}

wavepatch_status wavepatch_read_amr(const wavepatch_amr_field* field, wavepatch_type type,
                                    const wavepatch_amr_region* regions, int64_t count) {
  return guarded([&] {
    const AmrField& held = held_by(field);
    std::vector<AmrRegion> converted;
    for (std::int64_t i = 0; i < count; ++i) {
      const wavepatch_amr_region& given = (&required(regions, "the list of regions"))[i];
      check_reserved(given, "wavepatch_amr_region");
      converted.push_back({given.refinement, from_c(given.box), given.out, from_c(given.memory),
                           given.leave_gaps != 0 ? Unrefined::gap : Unrefined::coarser});
      held.check(converted.back(), from_c(type));
    }
    held.read(converted);
  });
}

wavepatch_status wavepatch_amr_boxes_meeting(const wavepatch_amr_field* field, int refinement,
                                             double min, double max, int component,
                                             int64_t capacity, wavepatch_box* boxes,
                                             int64_t* count) {
  return guarded([&] {
    give_boxes(held_by(field).boxes_meeting(refinement, {min, max}, component), capacity, boxes,
               count);
  });
}

void wavepatch_amr_field_close(wavepatch_amr_field* field) {
  delete field;
}
