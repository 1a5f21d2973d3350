#include "meshes/curvilinear/read/stored_blocks.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch {

using namespace detail;

CurvilinearMesh Step::curvilinear(std::string_view name) const {
  return CurvilinearMesh(
      std::make_shared<StoredBlocks>(stored_, stored_->find_mesh(kCurvilinearKind, name)));
}

const CurvilinearInfo& CurvilinearMesh::info() const& {
  return stored_->info();
}

CurvilinearBlock CurvilinearMesh::block_at(int index) const {
  if (index >= 0 && index < std::ssize(info().blocks)) return {stored_, index};
  fail(ErrorKind::not_found, describe_mesh(kCurvilinearKind, info().name), " has ",
       counted(std::ssize(info().blocks), "block"), ", and none at index ", index);
}

CurvilinearBlock CurvilinearMesh::block(std::string_view name) const {
  const std::vector<GridInfo>& blocks = info().blocks;
  const auto found = std::ranges::find(blocks, name, &GridInfo::name);
  if (found != blocks.end()) return {stored_, static_cast<int>(found - blocks.begin())};
  if (name.empty() && blocks.size() == 1) return {stored_, 0};
  const std::string mesh = describe_mesh(kCurvilinearKind, info().name);
  if (name.empty()) reject(mesh, " has several blocks, so name one: ", list_names(blocks));
  fail(ErrorKind::not_found, mesh, " has no block ", quote(name),
       "; its blocks: ", list_names(blocks));
}

const GridInfo& CurvilinearBlock::info() const& {
  return stored_->info().blocks[number_];
}

Field CurvilinearBlock::field(std::string_view name) const {
  return stored_->field(number_, name);
}

Box CurvilinearBlock::extent(Centering centering, int level) const {
  check_level(info(), level);
  return level_extent(info().geometry.points, centering, level);
}

const FieldInfo& CurvilinearBlock::check_request(std::string_view name, Type type, int level,
                                                 const std::optional<Box>& box) const {
  std::ignore = field(name);
  const FieldInfo& found = *std::ranges::find(info().fields, name, &FieldInfo::name);
  if (found.type != type) reject(describe_field({}, name), " is ", found.type, ", not ", type);
  const Box all = extent(found.centering, level);
  if (box && (!all.contains(*box) || std::ranges::min(box->size()) < 0)) {
    reject("the box ", *box, " is not inside the block, whose level ", level, " has the ",
           found.centering, "s ", all);
  }
  return found;
}

void CurvilinearBlock::read(std::string_view name, const Box& box, int level, void* out,
                            const Memory& memory) const {
  std::ignore = check_request(name, field(name).info().type, level, box);
  stored_->read(number_, name, std::array{LevelRegion{box, level, out, memory}});
}

std::vector<Box> CurvilinearBlock::boxes_meeting(const Bounds& bounds) const {
  view::Hull wanted;
  for (int axis = 0; axis < 3; ++axis) {
    wanted[axis] = {bounds.lo[axis], bounds.hi[axis]};
    if (!wanted[axis].empty()) continue;
    reject("the bounds along ", "xyz"[axis], " go from ", bounds.lo[axis], " to ", bounds.hi[axis],
           ", which is no interval");
  }
  if (info().fields[0].components == 2) wanted[2] = {0, 0};
  const auto is_wanted = [&](const view::Hull& box) { return meets(box, wanted); };
  const std::vector<view::Hull>& hulls = stored_->hulls(number_);
  std::vector<Box> boxes;
  for (std::int64_t patch = 0; patch < std::ssize(hulls); ++patch) {
    if (!is_wanted(hulls[patch])) continue;
    const Box points = stored_->points_of_cells_where(number_, patch, is_wanted);
    if (!points.empty()) boxes.push_back(points);
  }
  return boxes;
}

}  // namespace wavepatch
