#include "wavepatch/field.hpp"

#include "reader/patches/batch_reader.hpp"
#include "reader/patches/memory_guards.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch {

using namespace detail;

namespace {

/// For a single patch, its data file is no more to open than the overview.
bool overview_serves(const StoredField& field, const Region& region) {
  const std::optional<OverviewRecord>& overview = field.array().overviews[field.number()];
  if (!overview || region.level < overview->level ||
      !field.array().leveled(field.info().centering).contains(region.box)) {
    return false;
  }
  const Index3& patch = field.grid().patch;
  for (int axis = 0; axis < 3; ++axis) {
    if (region.box.lo[axis] / patch[axis] != (region.box.hi[axis] - 1) / patch[axis]) return true;
  }
  return false;
}

Overview overview_from_patches(const StoredField& field) {
  const FieldInfo& info = field.info();
  const int finest = field.array().overviews[field.number()].value().level;
  const PatchGrid patches = field.patches();
  Overview overview(field.array(), info, finest);
  std::vector<Region> levels;
  for (int level = finest; level <= field.grid().max_level(); ++level) {
    levels.push_back({field.array().leveled(info.centering), level});
  }
  read_batches(field, plan_batches(levels, patches, field.patch_map(), field.tuple_bytes()),
               nullptr, [&](const PatchRequest& request, const DecodedLevel& decoded) {
                 const Box patch = patches.box(request.patch);
                 for (int c = 0; c < info.components; ++c) {
                   copy_box(decoded.view(c, patch, info.type), overview.view(decoded.level, c),
                            patch.at_level(decoded.level), size_of(info.type));
                 }
               });
  return overview;
}

void read_regions(const StoredField& field, std::span<const Region> regions) {
  const FieldInfo& info = field.info();
  const std::size_t width = size_of(info.type);
  std::vector<Region> from_patches;
  std::vector<std::vector<View>> targets;
  for (const Region& region : regions) {
    const Box box = region.box.at_level(region.level);
    if (box.empty()) continue;
    const std::array out{static_cast<std::byte*>(region.out)};
    auto views = component_views<std::byte>(out, box, region.memory, width, info.components);
    if (overview_serves(field, region)) {
      Overview& overview = field.part().overview(field.array_number(), field.number(),
                                                 [&] { return overview_from_patches(field); });
      for (int c = 0; c < info.components; ++c) {
        copy_box(overview.view(region.level, c), views[c], box, width);
      }
    } else {
      from_patches.push_back(region);
      targets.push_back(std::move(views));
    }
  }
  if (from_patches.empty()) return;
  check_patch_count(field.part(), field.array_number());

  const PatchGrid patches = field.patches();
  const LevelVisitor copy_out = [&](const PatchRequest& request, const DecodedLevel& decoded) {
    const Box patch = patches.box(request.patch);
    for (const int r : request.regions) {
      if (from_patches[r].level != decoded.level) continue;
      const Box box = from_patches[r].box.intersection(patch).at_level(decoded.level);
      for (int c = 0; c < info.components; ++c) {
        copy_box(decoded.view(c, patch, info.type), targets[r][c], box, width);
      }
    }
  };
  const Placer place = [&](const PatchRequest& request, int level) {
    std::vector<Destination> destinations;
    const auto at_level = [&](int r) { return from_patches[r].level == level; };
    if (std::ranges::count_if(request.regions, at_level) != 1) return destinations;
    const int r = *std::ranges::find_if(request.regions, at_level);
    const Box patch = patches.box(request.patch);
    const Box wanted = from_patches[r].box.intersection(patch).at_level(level);
    for (const View& view : targets[r]) {
      destinations.emplace_back(view, patch.at_level(level), wanted, width);
    }
    return destinations;
  };
  ReadContext& context = field.part().context();
  PatchCache* cache = context.cache.enabled() ? &context.cache : nullptr;
  const auto batches = plan_batches(from_patches, patches, field.patch_map(), field.tuple_bytes(),
                                    context.storage.source().tuning());
  read_batches(field, batches, cache, copy_out, place);
}

}  // namespace

const FieldInfo& Field::info() const& {
  return stored_->info();
}
const GridInfo& Field::grid() const& {
  return stored_->grid();
}
Box Field::extent() const {
  return grid().geometry.extent(info().centering);
}

void Field::check_complex(const Memory& memory) const {
  if (info().meaning != Meaning::complex)
    reject(describe_field(grid().name, info().name), " is not complex");
  if (memory.planar) reject("the parts of a std::complex lie side by side, so it cannot be planar");
}

void Field::check_request(Type type, const Box& box, int level) const {
  if (type != info().type) {
    reject(describe_field(grid().name, info().name), " is ", info().type, ", not ", type);
  }
  detail::check_request(grid(), info(), box, level);
}

Box Field::plane(int axis, std::int64_t index, int level) const {
  if (axis < 0 || axis > 2) reject("an axis is 0, 1 or 2, not ", axis);
  Box box = extent();
  check_request(info().type, box, level);
  if (index < 0 || index >= box.hi[axis]) {
    reject("there is no plane at ", "xyz"[axis], " = ", index, "; the last is ", box.hi[axis] - 1);
  }
  box.lo[axis] = index >> level << level;
  box.hi[axis] = box.lo[axis] + 1;
  return box;
}

void Field::read(std::span<const Region> regions) const {
  for (const Region& region : regions) check_request(info().type, region.box, region.level);
  within_memory(*stored_, [&] { read_regions(*stored_, regions); });
}

std::int64_t Field::patch_count() const {
  return stored_->patches().count();
}

Box Field::patch_box(std::int64_t patch) const {
  if (patch < 0 || patch >= patch_count()) {
    reject("there is no patch ", patch, "; the last is ", patch_count() - 1);
  }
  return stored_->patches().box(patch);
}

std::vector<std::int64_t> Field::patches_in(const Box& box) const {
  check_request(info().type, box, 0);
  return stored_->patches().patches_in(box);
}

}  // namespace wavepatch
