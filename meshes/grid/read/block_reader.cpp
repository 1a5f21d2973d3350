#include "meshes/grid/read/block_reader.hpp"

#include <cstring>

#include "core/geometry/level_mesh.hpp"
#include "reader/view/samples.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

const GridInfo& grid_named(const StepInfo& step, const std::string& name) {
  const auto found = std::ranges::find(step.grids, name, &GridInfo::name);
  if (found != step.grids.end()) return *found;
  if (name.empty() && step.grids.size() == 1) return step.grids[0];
  fail(ErrorKind::not_found, "step ", step.step, " has no grid ", quote(name),
       "; its grids: ", list_names(step.grids));
}

/// Fills the layers of `box` beyond `stored` with the layers before them.
void repeat_last_samples(std::byte* samples, const Box& box, const Box& stored, std::size_t width) {
  std::size_t layer_bytes = width;
  std::int64_t layers = box.volume();
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t length = box.size()[axis];
    for (std::int64_t end = length; end <= layers && box.hi[axis] > stored.hi[axis];
         end += length) {
      std::byte* last = samples + (end - 1) * layer_bytes;
      std::memcpy(last, last - layer_bytes, layer_bytes);
    }
    layer_bytes *= length;
    layers /= length;
  }
}

}  // namespace

BlockReader::BlockReader(const Step& step, view::Content content)
    : step_(step), content_(std::move(content)), grid_(&grid_named(step_.info(), content_.mesh)) {
  for (const FieldInfo& chosen : chosen_fields(grid_->fields, content_)) {
    stored_.push_back(field(chosen.name));
    shown_.push_back(as_shown(chosen, content_));
  }
}

Field BlockReader::field(const std::string& name) const {
  return step_.field(name, grid_->name);
}

double BlockReader::bytes_of(std::span<const BlockShape> shapes) const {
  double points = 0;
  for (const BlockShape& shape : shapes) points += static_cast<double>(shape.points.volume());
  return points * tuple_bytes(shown_);
}

Box BlockReader::samples_of(const BlockShape& shape, const FieldInfo& field) const {
  return LevelMesh{shape.level, shape.points}.samples(grid_->geometry, field.centering);
}

std::vector<view::Block> BlockReader::read(std::span<const BlockShape> shapes) const {
  std::vector<view::Block> blocks;
  for (const BlockShape& shape : shapes) {
    const Box extent = extent_of(grid_->geometry, shape);
    blocks.push_back({shape.level, extent, extent, geometry_of(grid_->geometry, shape)});
  }
  for (const Field& stored : stored_) {
    const FieldInfo& info = stored.info();
    std::vector<Region> regions;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const int level = shapes[i].level;
      const Box box = samples_of(shapes[i], info);
      blocks[i].arrays.push_back(allocate_samples(info, box.volume()));
      regions.push_back({at_level_zero(box.intersection(stored.extent().at_level(level)), level),
                         level, blocks[i].arrays.back().get(), Memory{.array = box}});
    }
    stored.read(regions);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      check_interruption();
      const Box& box = *regions[i].memory.array;
      std::shared_ptr<std::byte>& samples = blocks[i].arrays.back();
      repeat_last_samples(samples.get(), box, stored.extent().at_level(shapes[i].level),
                          tuple_bytes(info));
      convert_samples(samples, box.volume(), info, content_);
    }
  }
  return blocks;
}

}  // namespace wavepatch::detail
