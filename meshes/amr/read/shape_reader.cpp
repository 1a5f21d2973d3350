#include "meshes/amr/read/shape_reader.hpp"

#include <algorithm>

#include "core/geometry/patch_grid.hpp"
#include "meshes/amr/read/tile_plan.hpp"
#include "reader/view/samples.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::detail {
namespace {

/// A step may have fewer refinements than the one for which the last was chosen.
AmrInfo up_to(AmrInfo mesh, std::optional<int> last) {
  if (last && *last < 0) reject("a refinement is 0 or more, not ", *last);
  const int finest = std::min(finest_refinement(mesh), last.value_or(kMostRefinements));
  mesh.boxes.resize(finest + 1);
  mesh.geometry.ratios.resize(finest);
  return mesh;
}

FieldInfo mask_of_cells() {
  FieldInfo mask;
  mask.name = concat(kMaskName, " (cells)");
  mask.type = Type::uint8;
  mask.centering = Centering::cell;
  mask.tolerance = {0};
  mask.range = {{}};
  return mask;
}

}  // namespace

ShapeReader::ShapeReader(const Step& step, const view::Content& content)
    : stored_(step.amr(content.mesh)),
      mesh_(up_to(stored_.info(), content.refinement)),
      stages_(mesh_) {
  for (const FieldInfo& field : chosen_fields(mesh_.fields, content)) {
    const auto add = [&](Centering centering) {
      fields_.emplace_back(stored_.field(field.name), centering, content);
    };
    if (is_mask(field) && field.centering == Centering::cell) {
      stored_mask_.emplace(stored_.field(field.name), Centering::cell, content);
    } else if (is_on_points(field, mesh_.geometry.dimensions)) {
      add(Centering::point);
    } else {
      if (content.point_values != view::PointValues::instead) add(Centering::cell);
      if (content.point_values != view::PointValues::no) add(Centering::point);
    }
  }
  for (const ShownField& field : fields_) infos_.push_back(field.info());
  infos_.push_back(mask_of_cells());
}

double ShapeReader::bytes_of(std::span<const AmrShape> shapes) const {
  double bytes = 0;
  for (const AmrShape& shape : shapes) {
    for (const FieldInfo& field : infos_) {
      bytes += real_volume(samples_on(shape.tile.cells, field.nodal)) *
               static_cast<double>(tuple_bytes(field));
    }
  }
  return bytes;
}

bool ShapeReader::is_sharp_everywhere(const view::Focus& focus) const {
  const int last = stages_.finest();
  if (last == finest_refinement(stored_.info())) return true;
  const Sight sight(stages_, focus.drawings, has_holes());
  return std::ranges::all_of(stored_.info().boxes[last + 1], [&](const Box& box) {
    return sight.pixels({last, coarsened(box, stored_.info().geometry.ratios[last])}, last) <= 1;
  });
}

view::Block ShapeReader::empty_block(const AmrShape& shape) const {
  const Tile& tile = shape.tile;
  const Box whole = shape.whole.empty() ? tile.cells : shape.whole;
  const Index3 corner = mesh_.geometry.domain_at(tile.refinement()).at_level(tile.level()).lo;
  const auto points_of = [&](const Box& cells) {
    return shifted(samples_on(cells, {true, true, mesh_.geometry.dimensions == 3}),
                   negated(corner));
  };
  view::Block block{.level = tile.level(),
                    .extent = points_of(tile.cells),
                    .owned = points_of(shape.owned.empty() ? tile.cells : shape.owned),
                    .geometry = stages_.geometry({tile.stage, whole}),
                    .refinement = tile.refinement()};
  for (int axis = 0; axis < 3; ++axis) {
    block.geometry.origin[axis] =
        block.geometry.coordinate(axis, tile.cells.lo[axis] - whole.lo[axis]);
  }
  block.geometry.points = block.extent.size();
  return block;
}

void ShapeReader::hide_cells(const AmrShape& shape, std::byte* mask) const {
  const Tile& tile = shape.tile;
  const View flags = packed_view(mask, tile.cells, 1);
  const auto set = [&](const std::vector<Box>& boxes, std::uint8_t bits) {
    for (const Box& box : boxes) fill_box(bits, flags, box.intersection(tile.cells), 1);
  };
  // VTK's filters go by the first flag or by the second, and not by both.
  constexpr std::uint8_t kCovered = kRefinedCellBit | hiding_bit(Centering::cell);
  set(shape.covered, kCovered);
  if (shape.cells == AmrShape::Cells::box) {
    if (tile.stage < stages_.finest())
      set(stages_.covered_by(stages_.at_stage(tile, tile.stage + 1)), kCovered);
    return;
  }
  std::vector<Box> present;
  if (shape.cells == AmrShape::Cells::uniform && tile.stage > 0) {
    for (const Box& box : stages_.present(stages_.at_stage(tile, 0)))
      present.push_back(stages_.at_stage({0, box}, tile.stage).cells);
  } else {
    present = stages_.present(tile);
  }
  set(cover_of(tile.cells, std::move(present)).uncovered, hiding_bit(Centering::cell));
}

std::vector<view::Block> ShapeReader::read(std::span<const AmrShape> shapes) const {
  std::vector<view::Block> blocks;
  for (const AmrShape& shape : shapes) blocks.push_back(empty_block(shape));
  for (const ShownField& field : fields_) {
    const auto arrays = field.read(stages_, shapes);
    for (std::size_t i = 0; i < shapes.size(); ++i) blocks[i].arrays.push_back(arrays[i]);
  }
  auto masks = stored_mask_ ? stored_mask_->read(stages_, shapes)
                            : std::vector<ShownField::Samples>(shapes.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    // Others always have a mask, since VTK drops an array that one block lacks when it joins them.
    if (!masks[i] && (has_holes() || shapes[i].cells != AmrShape::Cells::uniform)) {
      masks[i] = allocate_samples(infos_.back(), shapes[i].tile.cells.volume());
      std::fill_n(masks[i].get(), shapes[i].tile.cells.volume(), std::byte{0});
    }
    if (masks[i]) hide_cells(shapes[i], masks[i].get());
    blocks[i].arrays.push_back(masks[i]);
  }
  return blocks;
}

}  // namespace wavepatch::detail
