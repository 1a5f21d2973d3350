#include "core/format/index_space.hpp"

#include <algorithm>

#include "core/format/packed_boxes.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

SparsePatches sparse_from_json(const Json& json, const GridInfo& grid) {
  const Box extent = grid.geometry.extent(Centering::point);
  const Box leveled{{}, get_index(json.at("leveled"), 0)};
  expect(extent.contains(leveled), "the levels lie outside their array");
  std::vector<Box> boxes = boxes_from_json(json.at("patches"));
  std::vector<Index3> positions;
  positions.reserve(boxes.size());
  for (const Box& box : boxes) {
    const Box whole = coarsened(box, grid.patch);
    expect(extent.contains(box) && whole.size() == Index3{1, 1, 1}, "a patch is out of place");
    expect(box.intersection(leveled).empty() ||
               (leveled.contains(box) && box.lo == refined(whole, grid.patch).lo),
           "a patch with levels is out of place");
    positions.push_back(whole.lo);
  }
  std::ranges::sort(positions);
  expect(!boxes.empty() && std::ranges::adjacent_find(positions) == positions.end(),
         "an array has no patch, or two in one place");
  return {BoxList(std::move(boxes)), leveled.hi};
}

}  // namespace

Json index_space_to_json(const PatchArray& array) {
  Json json{{"points", array.grid.geometry.points}, {"patch", array.grid.patch}};
  if (!array.sparse) return json;
  json["patches"] = boxes_to_json(array.sparse->boxes.all());
  json["leveled"] = array.sparse->leveled;
  return json;
}

PatchArray index_space_from_json(const Json& json) {
  PatchArray array;
  array.grid.geometry.points = get_index(json.at("points"), 1);
  array.grid.patch = get_index(json.at("patch"), 1);
  if (json.contains("patches")) {
    check_sparse_grid(array.grid);
    array.sparse = sparse_from_json(json, array.grid);
  } else {
    check_grid(array.grid);
  }
  return array;
}

}  // namespace wavepatch::detail
