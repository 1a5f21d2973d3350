// The calls that describe and read curvilinear meshes.
#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/describing.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::python {
namespace {

Json add_curvilinear(Call& call) {
  call.self<OutputStep>().add_curvilinear(call.get<std::string>("name")).attributes =
      call.get<Attributes>("attributes");
  return {};
}

OutputCurvilinear& last_curvilinear(const Call& call) {
  auto& meshes = call.self<OutputStep>().curvilinear;
  if (meshes.empty()) detail::reject("there is no curvilinear mesh");
  return meshes.back();
}

Json add_block(Call& call) {
  last_curvilinear(call).add_block(call.get<Index3>("points"), call.get<std::string>("name"));
  return {};
}

/// To the last block.
Json add_block_field(Call& call) {
  auto& blocks = last_curvilinear(call).blocks;
  if (blocks.empty()) detail::reject("there is no block");
  add_boxes(call, blocks.back());
  return {};
}

Json open_curvilinear(Call& call) {
  call.make<CurvilinearMesh>(call.self<Step>().curvilinear(call.get<std::string>("name")));
  return {};
}

CurvilinearBlock block_of(const Call& call) {
  return call.self<CurvilinearMesh>().block_at(call.get<int>("block"));
}

struct OpenBlockField {
  CurvilinearBlock block;
  Field field;
};

Json open_block_field(Call& call) {
  const CurvilinearBlock block = block_of(call);
  call.make<OpenBlockField>(OpenBlockField{block, block.field(call.get<std::string>("name"))});
  return {};
}

/// For value queries, which are those of a grid's field.
Json open_patches(Call& call) {
  call.make<Field>(call.self<OpenBlockField>().field);
  return {};
}

/// The boxes are at level 0, as for a grid, where they may pass the block's last point.
Json read_block(Call& call) {
  const auto& [block, field] = call.self<OpenBlockField>();
  const FieldInfo& info = field.info();
  const int level = call.get<int>("level");
  for (const auto& [lo, hi, out] :
       call.get<std::vector<std::tuple<Index3, Index3, Array>>>("boxes")) {
    const Box box = Box{lo, hi}.at_level(level);
    block.read(info.name, box, level, out.packed(info.type, box.volume() * info.components));
  }
  return {};
}

Json block_boxes_meeting(Call& call) {
  using Corner = std::array<double, 3>;
  return call.keep(block_of(call).boxes_meeting({call.get<Corner>("lo"), call.get<Corner>("hi")}));
}

}  // namespace

Calls curvilinear_calls() {
  return {{"add_curvilinear", add_curvilinear},
          {"add_block", add_block},
          {"add_block_field", add_block_field},
          {"open_curvilinear", open_curvilinear},
          {"open_block_field", open_block_field},
          {"open_patches", open_patches},
          {"read_block", read_block},
          {"block_boxes_meeting", block_boxes_meeting}};
}

}  // namespace wavepatch::python
