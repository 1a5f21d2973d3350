#include "meshes/curvilinear/read/stored_blocks.hpp"

#include <bit>

#include "core/codec/bound.hpp"
#include "core/geometry/level_mesh.hpp"
#include "meshes/grid/read/block_plan.hpp"
#include "reader/view/samples.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {

Box level_extent(const Index3& points, Centering centering, int level) {
  const Box all = covering({{}, points}, level);
  return centering == Centering::point ? all : cells_among(all);
}

StoredBlocks::StoredBlocks(std::shared_ptr<const StoredStep> step, std::size_t place)
    : step_(std::move(step)),
      record_(step_->metadata().meshes[place]),
      info_(&*std::ranges::find(step_->info().curvilinear, record_.name, &CurvilinearInfo::name)),
      arrays_(arrays_of_blocks(record_)) {}

std::optional<Field> StoredBlocks::field_in(int array, std::string_view name) const {
  if (name == kPosition) return StoredField(step_->shared(record_.shared[0]), array, 0).to_field();
  const int number = record_.arrays[array];
  const std::vector<FieldInfo>& fields = step_->own()->part().arrays[number].grid.fields;
  const auto found = std::ranges::find(fields, name, &FieldInfo::name);
  if (found == fields.end()) return std::nullopt;
  return StoredField(step_->own(), number, static_cast<int>(found - fields.begin())).to_field();
}

std::optional<Field> StoredBlocks::find_field(int block, std::string_view name) const {
  return field_in(arrays_[block].whole, name);
}

Field StoredBlocks::field(int block, std::string_view name) const {
  if (std::optional<Field> found = find_field(block, name)) return *found;
  const GridInfo& grid = info().blocks[block];
  fail(ErrorKind::not_found, grid.name.empty() ? "" : concat("block ", quote(grid.name), " of "),
       describe_mesh(kCurvilinearKind, info().name), " has no field ", quote(name),
       "; its fields: ", list_names(grid.fields));
}

/// Of those points in the region that are last along just the `axes`, which has a bit for each.
void StoredBlocks::read_last_points(int block, const Field& whole, int axes,
                                    const LevelRegion& region) const {
  const Box regular = whole.extent().at_level(region.level);
  Box wanted = region.box.intersection(regular);
  Box stored = at_level_zero(region.box, region.level);
  std::optional<Field> face;
  int level = region.level;
  for (int axis = 0; axis < 3; ++axis) {
    stored.hi[axis] = ((wanted.hi[axis] - 1) << region.level) + 1;
    if ((axes >> axis & 1) == 0) continue;
    wanted.lo[axis] = regular.hi[axis];
    wanted.hi[axis] = region.box.hi[axis];
    stored.lo[axis] = whole.extent().hi[axis] - 1;
    if (const std::optional<int> array = arrays_[block].faces[axis]; array && !face) {
      face = field_in(*array, whole.info().name);
      if (face) stored.lo[axis] = 0;
    }
    stored.hi[axis] = stored.lo[axis] + 1;
    level = std::min(level, std::countr_zero(static_cast<std::uint64_t>(stored.lo[axis])));
  }
  if (wanted.empty()) return;

  const FieldInfo& info = whole.info();
  const std::size_t width = size_of(info.type);
  const Box fine = stored.at_level(level);
  Bytes samples(fine.volume() * tuple_bytes(info));
  face.value_or(whole).read(std::array{Region{stored, level, samples.data()}});
  const std::vector<View> targets =
      component_views<std::byte>(std::array{static_cast<std::byte*>(region.out)}, region.box,
                                 region.memory, width, info.components);
  Index3 strides = packed_strides(fine.size(), tuple_bytes(info));
  for (std::int64_t& stride : strides) stride <<= region.level - level;
  for (int c = 0; c < info.components; ++c)
    copy_box({samples.data() + c * width, wanted.lo, strides}, targets[c], wanted, width);
}

void StoredBlocks::read(int block, std::string_view name,
                        std::span<const LevelRegion> regions) const {
  const Field whole = field(block, name);
  std::vector<Region> regular;
  for (const LevelRegion& region : regions) {
    Memory memory = region.memory;
    memory.array = memory.array.value_or(region.box);
    regular.push_back({at_level_zero(region.box.intersection(whole.extent().at_level(region.level)),
                                     region.level),
                       region.level, region.out, memory});
  }
  whole.read(regular);
  for (const LevelRegion& region : regions) {
    for (int axes = 1; axes < 8 && !region.box.empty(); ++axes)
      read_last_points(block, whole, axes, region);
  }
}

const std::vector<view::Hull>& StoredBlocks::hulls(int block) const {
  const auto lock = step_->own()->context().storage.source().outages.lock(mutex_);
  if (const auto known = hulls_.find(block); known != hulls_.end()) return known->second;
  const Field positions = field(block, kPosition);
  const PatchGrid patches(positions.grid(), Centering::point);
  std::vector<view::Hull> all;
  for (int axis = 0; axis < positions.info().components; ++axis) {
    const std::vector<Interval> ranges = positions.patch_ranges(axis);
    all.resize(ranges.size(), {Interval(), Interval(),
                               positions.info().components == 2 ? Interval{0, 0} : Interval()});
    for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
      for (const std::int64_t near : patches.patches_in(points_of_cells(patches, patch)))
        all[patch][axis].include(ranges[near]);
    }
  }
  return hulls_[block] = std::move(all);
}

Box StoredBlocks::points_of_cells_where(
    int block, std::int64_t patch, const std::function<bool(const view::Hull&)>& is_wanted) const {
  const Field positions = field(block, kPosition);
  const PatchGrid patches(positions.grid(), Centering::point);
  const Box points = points_of_cells(patches, patch);
  const int axes = positions.info().components;
  Box found;
  with_float(positions.info().type, [&]<class T>(T /*zero*/) {
    const std::vector<T> values = positions.read<T>(points);
    const Index3 strides = packed_strides(points.size(), axes);
    const auto around = [&](const Box& some) {
      view::Hull bounds{Interval(), Interval(), axes == 2 ? Interval{0, 0} : Interval()};
      for_each_index(shifted(some, negated(points.lo)), [&](const Index3& at) {
        const T* point = &values[at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2]];
        for (int axis = 0; axis < axes; ++axis) bounds[axis].include({point[axis], point[axis]});
      });
      return bounds;
    };
    const Box cells =
        patches.box(patch).intersection(level_extent(patches.extent().hi, Centering::cell, 0));
    // Row by row first, since most rows are far away.
    for_each_index(
        {cells.lo, {std::min(cells.lo[0] + 1, cells.hi[0]), cells.hi[1], cells.hi[2]}},
        [&](const Index3& start) {
          const Box row =
              Box{start, {points.hi[0], start[1] + 2, start[2] + 2}}.intersection(points);
          if (found.contains(row) || !is_wanted(around(row))) return;
          for (std::int64_t x = cells.lo[0]; x < cells.hi[0]; ++x) {
            const Box corners =
                Box{{x, start[1], start[2]}, {x + 2, row.hi[1], row.hi[2]}}.intersection(row);
            if (is_wanted(around(corners))) found = hull(found, corners);
          }
        });
  });
  return found;
}

}  // namespace wavepatch::detail
