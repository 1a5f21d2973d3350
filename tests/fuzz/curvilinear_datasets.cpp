// One file of a small curvilinear mesh is replaced, and all of it is read and viewed.
#include <cmath>

#include "tests/fuzz/viewing.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::fuzz {
namespace {

void write_blocks(const fs::path& path) {
  std::vector<float> values(1000);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(3 + 3 * std::sin(0.05 * static_cast<double>(i * (1 + i % 3))));
  OutputStep step;
  OutputCurvilinear& mesh = step.add_curvilinear("mesh");
  for (const Index3& points : {Index3{6, 4, 3}, Index3{4, 3, 1}}) {
    const bool is_solid = points[2] > 1;
    OutputGrid& block = mesh.add_block(points, is_solid ? "solid" : "sheet");
    block.add_field<float>(kPosition, {.components = 3, .tolerance = is_solid ? 0.01 : 0})
        .add_box({{}, points}, values.data());
    if (is_solid) {
      block.add_field<float>("c", {.centering = Centering::cell, .fill = 3.0})
          .add_box(block.geometry.extent(Centering::cell), values.data());
    }
    block.add_field<float>("p", {.tolerance = 0.1}).add_box({{}, points}, values.data());
  }
  Writer(path, {.patch = {4, 4, 4}, .sync = false}).write(step);
}

/// Valid metadata may describe far more than is worth reading here.
bool is_worth_reading(const CurvilinearInfo& mesh) {
  double values = 0;
  for (const GridInfo& block : mesh.blocks) {
    const auto points = static_cast<double>(block.geometry.extent(Centering::point).volume());
    for (const FieldInfo& field : block.fields) values += points * field.components;
  }
  return values <= 1 << 14;
}

void read_block(const CurvilinearBlock& block, Attempts& attempt) {
  for (const FieldInfo& field : block.info().fields) {
    for (const int level : {block.info().max_level(), 0}) {
      attempt([&] {
        const Box all = block.extent(field.centering, level);
        Bytes out(all.volume() * field.components * size_of(field.type));
        block.read(field.name, all, level, out.data());
      });
    }
    attempt([&] { std::ignore = block.field(field.name).patches_meeting({0, 1}, kMagnitude); });
  }
  attempt([&] { std::ignore = block.boxes_meeting({{1, 1, 1}, {2, 4, 4}}); });
}

void read_blocks(const fs::path& file) {
  const Step step = step_with(file);
  Attempts attempt;
  for (const MeshInfo& info : step.info().meshes) {
    if (info.kind != kCurvilinearKind) continue;
    const CurvilinearMesh mesh = step.curvilinear(info.name);
    if (!is_worth_reading(mesh.info())) continue;
    for (int block = 0; block < std::ssize(mesh.info().blocks); ++block)
      read_block(mesh.block_at(block), attempt);
    ViewSession session(step, with_all_fields(info));
    look_at(session, 1 << 20, attempt);
    measure_in(session, attempt);
    for (const std::string& finding : step.verify()) fail(ErrorKind::damaged, finding);
  }
  attempt.finish();
}

}  // namespace

Target blocks_target(const fs::path& folder) {
  write_blocks(folder / "blocks.wvp");
  const auto is_of_step = [](const std::string& name) {
    return name == "step.json" || name == "part.json" || name.starts_with("data-");
  };
  return replacing(files_in(folder, is_of_step), read_blocks);
}

}  // namespace wavepatch::fuzz
