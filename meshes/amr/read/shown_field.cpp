#include "meshes/amr/read/shown_field.hpp"

#include <utility>

#include "core/geometry/level_mesh.hpp"
#include "meshes/amr/read/averaging.hpp"
#include "reader/view/samples.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {
namespace {

/// What is averaged is in memory twice, so it is read this much at a time.
constexpr std::int64_t kSamplesPerRead = 1 << 24;

Nodal nodal_for(Centering centering, const AmrInfo& mesh) {
  return centering == Centering::point ? Nodal{true, true, mesh.geometry.dimensions == 3} : Nodal{};
}

}  // namespace

ShownField::ShownField(AmrField stored, Centering centering, view::Content content)
    : stored_(std::move(stored)),
      content_(std::move(content)),
      shown_(as_shown(stored_.info(), content_)) {
  shown_.centering = centering;
  shown_.nodal = nodal_for(centering, stored_.mesh());
  for (int axis = 0; axis < 3; ++axis) {
    if (shown_.nodal[axis] != stored_.info().nodal[axis])
      (shown_.nodal[axis] ? below_ : above_)[axis] = 1;
  }
  if (shown_.nodal != stored_.info().nodal && !is_float(stored_.info().type))
    shown_.type = Type::float64;
}

std::vector<ShownField::Samples> ShownField::read(const Stages& stages,
                                                  std::span<const AmrShape> shapes) const {
  std::vector<Samples> arrays;
  std::vector<Wanted> wanted;
  std::int64_t count = 0;
  for (const AmrShape& shape : shapes) {
    const bool is_averaged = below_ != Index3{};
    wanted.push_back({{shape.tile.stage, samples_on(shape.tile.cells, shown_.nodal)},
                      is_averaged && shape.cells != AmrShape::Cells::uniform});
    count += shape.tile.cells.volume();
    if (count < kSamplesPerRead && &shape != &shapes.back()) continue;
    std::ranges::copy(read_samples(stages, std::exchange(wanted, {})), std::back_inserter(arrays));
    count = 0;
  }
  return arrays;
}

std::vector<ShownField::Samples> ShownField::read_samples(const Stages& stages,
                                                          std::span<const Wanted> wanted) const {
  const FieldInfo& info = stored_.info();
  std::vector<Samples> arrays;
  std::vector<AmrRegion> regions;
  for (const auto& [tile, meets_coarser] : wanted) {
    Box needed{shifted(tile.cells, negated(below_)).lo, shifted(tile.cells, above_).hi};
    needed = needed.intersection(
        samples_on(stages.extent(tile.refinement()), info.nodal).at_level(tile.level()));
    regions.push_back({.refinement = tile.refinement(),
                       .box = at_level_zero(needed, tile.level()),
                       .out = arrays.emplace_back(allocate_samples(info, needed.volume())).get(),
                       .level = tile.level()});
  }
  stored_.read(regions);

  for (std::size_t i = 0; i < wanted.size(); ++i) {
    check_interruption();
    const Box have = regions[i].box.at_level(regions[i].level);
    const Box& box = wanted[i].samples.cells;
    convert_samples(arrays[i], have.volume(), info, content_);
    if (have == box && shown_.nodal == info.nodal) continue;
    const Samples before = std::exchange(arrays[i], allocate_samples(shown_, box.volume()));
    average_neighbours({before.get(), have, as_shown(info, content_).type, info.components},
                       {arrays[i].get(), box, shown_.type, info.components}, below_, above_);
  }
  match_coarser_points(stages, wanted, arrays);
  return arrays;
}

void ShownField::match_coarser_points(const Stages& stages, std::span<const Wanted> wanted,
                                      std::span<const Samples> arrays) const {
  const AmrInfo& mesh = stages.mesh();
  std::vector<std::pair<std::size_t, Box>> borders;
  std::vector<Wanted> coarser;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto& [refinement, points] = wanted[i].samples;
    if (!wanted[i].meets_coarser || refinement <= 0) continue;
    const Box cells =
        Box{shifted(points, negated(below_)).lo, points.hi}.intersection(stages.extent(refinement));
    for (const Box& outside : cover_of(cells, mesh.boxes[refinement].within(cells)).uncovered) {
      borders.emplace_back(i, samples_on(outside, shown_.nodal).intersection(points));
      coarser.push_back({{refinement - 1, points_around(borders.back().second,
                                                        mesh.geometry.ratios[refinement - 1])},
                         true});
    }
  }
  if (coarser.empty()) return;
  const std::vector<Samples> values = read_samples(stages, coarser);
  for (std::size_t b = 0; b < borders.size(); ++b) {
    const auto& [i, box] = borders[b];
    interpolate_points({values[b].get(), coarser[b].samples.cells, shown_.type, shown_.components},
                       {arrays[i].get(), wanted[i].samples.cells, shown_.type, shown_.components},
                       box, mesh.geometry.ratios[coarser[b].samples.stage]);
  }
}

}  // namespace wavepatch::detail
