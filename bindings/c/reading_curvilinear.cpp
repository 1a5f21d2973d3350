#include "bindings/c/reading.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/names.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

const CurvilinearMesh& held_by(const wavepatch_curvilinear* mesh) {
  return required(mesh, "the curvilinear mesh").held;
}

const CurvilinearBlock& held_by(const wavepatch_block* block) {
  return required(block, "the block").held;
}

std::array<double, 3> corner_from_c(const double* corner) {
  required(corner, "a corner of the bounds");
  return {corner[0], corner[1], corner[2]};
}

}  // namespace

wavepatch_status wavepatch_curvilinear_open(const wavepatch_step* step, const char* name,
                                            wavepatch_curvilinear** mesh) {
  return create(mesh,
                [&] { return required(step, "the step").held.curvilinear(optional_text(name)); });
}

wavepatch_status wavepatch_curvilinear_open_at(const wavepatch_step* step, int index,
                                               wavepatch_curvilinear** mesh) {
  return create(mesh, [&] {
    const Step& held = required(step, "the step").held;
    const std::string owner = concat("step ", held.info().step);
    return held.curvilinear(
        item_at(held.info().curvilinear, index, owner, "curvilinear mesh").name);
  });
}

wavepatch_status wavepatch_curvilinear_inquire(const wavepatch_curvilinear* mesh,
                                               wavepatch_curvilinear_info* info) {
  return guarded([&] {
    const CurvilinearInfo& held = held_by(mesh).info();
    required(info, "the info") = {held.name.c_str(),
                                  static_cast<int>(held.blocks.size()),
                                  held.max_level,
                                  to_c(held.attributes),
                                  {}};
  });
}

void wavepatch_curvilinear_close(wavepatch_curvilinear* mesh) {
  delete mesh;
}

wavepatch_status wavepatch_block_open(const wavepatch_curvilinear* mesh, const char* name,
                                      wavepatch_block** block) {
  return create(block, [&] { return held_by(mesh).block(optional_text(name)); });
}

wavepatch_status wavepatch_block_open_at(const wavepatch_curvilinear* mesh, int index,
                                         wavepatch_block** block) {
  return create(block, [&] {
    // Its message suits Fortran too, whose indices are one higher.
    item_at(held_by(mesh).info().blocks, index, "the curvilinear mesh", "block");
    return held_by(mesh).block_at(index);
  });
}

wavepatch_status wavepatch_block_inquire(const wavepatch_block* block, wavepatch_block_info* info) {
  return guarded([&] {
    const GridInfo& held = held_by(block).info();
    const Index3& points = held.geometry.points;
    required(info, "the info") = {held.name.c_str(),        {points[0], points[1], points[2]},
                                  held.geometry.dimensions, static_cast<int>(held.fields.size()),
                                  held.max_level(),         {}};
  });
}

wavepatch_status wavepatch_block_field_inquire(const wavepatch_block* block, int index,
                                               wavepatch_field_info* info) {
  return guarded([&] {
    const GridInfo& held = held_by(block).info();
    required(info, "the info") = to_c(item_at(held.fields, index, "the block", "field"), held);
  });
}

wavepatch_status wavepatch_block_field_open(const wavepatch_block* block, const char* name,
                                            wavepatch_field** field) {
  return create(field, [&] { return held_by(block).field(required_text(name, "the name")); });
}

wavepatch_status wavepatch_block_extent(const wavepatch_block* block, wavepatch_centering centering,
                                        int level, wavepatch_box* extent) {
  return guarded([&] {
    const auto converted = static_cast<Centering>(centering);
    if (!detail::is_valid(converted)) reject(static_cast<int>(centering), " is not a centering");
    required(extent, "the place for the extent") = to_c(held_by(block).extent(converted, level));
  });
}

wavepatch_status wavepatch_read_block(const wavepatch_block* block, const char* field,
                                      wavepatch_box box, int level, wavepatch_type type, void* out,
                                      const wavepatch_memory* memory) {
  return guarded([&] {
    const Field found = held_by(block).field(required_text(field, "the name"));
    if (from_c(type) != found.info().type) {
      reject(detail::describe_field({}, field), " is ", found.info().type, ", not ", from_c(type));
    }
    if (!from_c(box).empty()) required(static_cast<std::byte*>(out), "the array");
    held_by(block).read(field, from_c(box), level, out, from_c(memory));
  });
}

wavepatch_status wavepatch_block_boxes_meeting(const wavepatch_block* block, const double* lo,
                                               const double* hi, int64_t capacity,
                                               wavepatch_box* boxes, int64_t* count) {
  return guarded([&] {
    give_boxes(held_by(block).boxes_meeting({corner_from_c(lo), corner_from_c(hi)}), capacity,
               boxes, count);
  });
}

void wavepatch_block_close(wavepatch_block* block) {
  delete block;
}
