#include <deque>

#include "meshes/amr/read/resampling.hpp"
#include "reader/patches/memory_guards.hpp"
#include "wavepatch/amr.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch {

using namespace detail;

namespace {

/// Which of the samples in `region` lie on the boxes of a refinement that is `ratio` times coarser.
Cover samples_covered(const Box& region, const BoxList& coarser, const Index3& ratio,
                      const Nodal& nodal) {
  std::vector<Box> boxes;
  for (const std::int64_t i : coarser.meeting(coarsened(region.grown({1, 1, 1}), ratio))) {
    boxes.push_back(samples_on(refined(coarser[i], ratio), nodal));
  }
  return cover_of(region, std::move(boxes));
}

/// Turns regions of refinements into regions of the array, which are then read at once.
class StackedRead {
 public:
  StackedRead(const AmrInfo& mesh, const StoredField& field)
      : mesh_(mesh), field_(field), info_(field.info()) {}

  void add(const AmrRegion& region) {
    const Box wanted = region.box.at_level(region.level);
    if (wanted.empty()) return;
    const std::array out{static_cast<std::byte*>(region.out)};
    const std::vector<View> views = component_views<std::byte>(
        out, wanted, region.memory, size_of(info_.type), info_.components);
    Memory memory = region.memory;
    memory.array = memory.array.value_or(wanted);

    Cover cover =
        samples_covered(region.box, mesh_.boxes[region.refinement], {1, 1, 1}, info_.nodal);
    for (const Box& box : cover.covered)
      add_stored(region.refinement, {box, region.level, region.out, memory});
    for (int r = region.refinement - 1; r >= 0 && region.unrefined == Unrefined::coarser; --r) {
      cover.uncovered = add_coarser(r, mesh_.geometry.ratio_between(r, region.refinement),
                                    cover.uncovered, views);
    }
    const SampleBits gap = gap_value(info_.type, shape_of(info_, 0).fill);
    for (const Box& box : cover.uncovered) {
      for (const View& view : views)
        fill_box(gap, view, box.at_level(region.level), size_of(info_.type));
    }
  }

  void read(const Field& array) const {
    array.read(regions_);
    const std::size_t width = size_of(info_.type);
    for (const Coarser& part : coarser_) {
      check_interruption();
      const Box source = coarser_samples(part.box, part.ratio, info_.nodal);
      for (std::size_t c = 0; c < part.targets.size(); ++c) {
        repeat_coarser(
            packed_view(part.samples.data() + c * source.volume() * width, source, width),
            part.targets[c], part.box, part.ratio, info_.nodal, width);
      }
    }
  }

 private:
  /// Samples that a coarser refinement has to give.
  struct Coarser {
    Box box;
    Index3 ratio;
    std::vector<View> targets;
    Bytes samples;
  };

  void add_stored(int refinement, Region region) {
    const SparsePatches& sparse = field_.array().sparse.value();
    const Index3& shift = sparse.sheets[refinement].shift;
    region.box = shifted(region.box, shift);
    region.memory.array =
        shifted(region.memory.array.value(), Box{shift, shift}.at_level(region.level).lo);
    std::int64_t stored = 0;
    for (const Box& part : sparse.boxes.within(region.box)) stored += part.volume();
    if (stored != region.box.volume()) {
      fail(ErrorKind::damaged,
           quote(field_.part().context().storage.locate(field_.part().directory())),
           " is damaged: a box of refinement ", refinement, " lies outside the patches");
    }
    regions_.push_back(region);
  }

  /// Returns the parts of `boxes` that this refinement does not cover either.
  std::vector<Box> add_coarser(int refinement, const Index3& ratio, const std::vector<Box>& boxes,
                               const std::vector<View>& targets) {
    std::vector<Box> rest;
    for (const Box& box : boxes) {
      const Cover cover = samples_covered(box, mesh_.boxes[refinement], ratio, info_.nodal);
      rest.insert(rest.end(), cover.uncovered.begin(), cover.uncovered.end());
      for (const Box& part : cover.covered) {
        const Box source = coarser_samples(part, ratio, info_.nodal);
        coarser_.push_back({part, ratio, targets, Bytes(source.volume() * field_.tuple_bytes())});
        add_stored(refinement,
                   {source, 0, coarser_.back().samples.data(), {.array = source, .planar = true}});
      }
    }
    return rest;
  }

  const AmrInfo& mesh_;
  const StoredField& field_;
  const FieldInfo& info_;
  std::vector<Region> regions_;
  std::deque<Coarser> coarser_;
};

}  // namespace

AmrField::AmrField(std::shared_ptr<const AmrInfo> mesh, std::shared_ptr<const StoredField> stored)
    : mesh_(std::move(mesh)), stored_(std::move(stored)), array_(stored_->to_field()) {}

Box AmrField::extent(int refinement) const {
  return samples_on(mesh().geometry.domain_at(refinement), info().nodal);
}

std::vector<Box> AmrField::boxes(int refinement) const {
  check_refinement(mesh().geometry, refinement);
  std::vector<Box> boxes;
  for (const Box& cells : mesh().boxes[refinement])
    boxes.push_back(samples_on(cells, info().nodal));
  return boxes;
}

void AmrField::check(const AmrRegion& region, Type type) const {
  const Box& box = region.box;
  if (type != info().type)
    reject(describe_field({}, info().name), " is ", info().type, ", not ", type);
  const Box all = extent(region.refinement);
  for (int axis = 0; axis < 3; ++axis) {
    if (box.hi[axis] < box.lo[axis]) reject("the box ", box, " ends before it starts");
    if (box.lo[axis] >= all.lo[axis] && box.hi[axis] <= all.hi[axis]) continue;
    reject("the box ", box, " reaches outside the domain: in refinement ", region.refinement, ", ",
           describe_field({}, info().name), " has the samples ", all);
  }
  if (region.level != 0 && region.refinement > 0) reject("only refinement 0 has levels above 0");
  check_level(array_.grid(), region.level);
  if (real_volume(box.at_level(region.level)) > kMostAmrCells) {
    fail(ErrorKind::out_of_memory, "the box ", box, " of refinement ", region.refinement,
         " is too large for any memory");
  }
}

void AmrField::read(std::span<const AmrRegion> regions) const {
  for (const AmrRegion& region : regions) check(region, info().type);
  within_memory(*stored_, [&] {
    StackedRead reading(mesh(), *stored_);
    for (const AmrRegion& region : regions) reading.add(region);
    reading.read(array_);
  });
}

std::vector<Box> AmrField::boxes_meeting(int refinement, const Interval& values,
                                         int component) const {
  check_refinement(mesh().geometry, refinement);
  if (mesh().boxes[refinement].empty()) return {};
  const ArraySheet& sheet = stored_->array().sparse.value().sheets[refinement];
  std::vector<Box> found;
  for (const std::int64_t patch : array_.patches_meeting(values, component)) {
    const Box inside = array_.patch_box(patch).intersection(sheet.box);
    if (inside.empty()) continue;
    const Cover cover = samples_covered(shifted(inside, negated(sheet.shift)),
                                        mesh().boxes[refinement], {1, 1, 1}, info().nodal);
    found.insert(found.end(), cover.covered.begin(), cover.covered.end());
  }
  return found;
}

}  // namespace wavepatch
