#include "meshes/unstructured/write/chunking.hpp"

#include <utility>

#include "meshes/unstructured/write/halving.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::detail {
namespace {

/// Smaller chunks repeat more points, and larger ones make a small region read more.
constexpr std::size_t kChunkCells = 16384;
/// For cells with many points.
constexpr std::size_t kChunkEntries = 1 << 19;

std::size_t parts_of(std::size_t count, std::size_t each) {
  return (count + each - 1) / each;
}

std::vector<std::uint32_t> in_order_of(const std::vector<std::int64_t>& numbers,
                                       std::vector<std::uint32_t> places) {
  std::vector<std::pair<std::int64_t, std::uint32_t>> keyed;
  keyed.reserve(places.size());
  for (const std::uint32_t place : places) keyed.emplace_back(numbers[place], place);
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, places.begin(), [](const auto& entry) { return entry.second; });
  return places;
}

std::vector<std::uint32_t> numbers_of(std::span<const PlacedItem> items) {
  std::vector<std::uint32_t> numbers(items.size());
  std::ranges::transform(items, numbers.begin(), &PlacedItem::number);
  return numbers;
}

std::vector<PlacedItem> cell_centres(const LocalMesh& mesh) {
  std::vector<PlacedItem> centres(mesh.types.size());
  for (std::uint32_t cell = 0; cell < centres.size(); ++cell) {
    const std::span<const std::uint32_t> points = mesh.points_of(cell);
    centres[cell].number = cell;
    if (points.empty()) continue;
    const double share = 1 / static_cast<double>(points.size());
    std::array<double, 3> centre{};
    for (const std::uint32_t point : points) {
      for (int axis = 0; axis < 3; ++axis) centre[axis] += mesh.positions[point][axis] * share;
    }
    centres[cell].place = place_from(mesh.positions[mesh.connectivity[0]], centre);
  }
  return centres;
}

}  // namespace

std::array<float, 3> place_from(const std::array<double, 3>& corner,
                                const std::array<double, 3>& position) {
  std::array<float, 3> place{};
  for (int axis = 0; axis < 3; ++axis)
    place[axis] = static_cast<float>(std::clamp(position[axis] - corner[axis], -1e30, 1e30));
  return place;
}

std::span<const std::uint32_t> ChunkCutter::faces_of_cell(std::uint32_t cell) const {
  if (mesh_.types[cell] != CellType::polyhedron) return {};
  const std::span<const std::uint32_t> faces = mesh_.faces;
  const std::size_t first =
      std::ranges::lower_bound(mesh_.polyhedra, std::pair(cell, std::size_t{0}))->second;
  return faces.subspan(first, end_of_polyhedron(faces, first) - first);
}

void ChunkCutter::find_points(CutChunk& chunk) {
  std::vector<std::uint32_t> points;
  for (const std::uint32_t point : chunk.cells.connectivity) {
    if (std::exchange(in_chunk_[point], 0) == kAbsent) points.push_back(point);
  }
  chunk.point_places = in_order_of(mesh_.point_numbers, std::move(points));
  for (const std::uint32_t point : chunk.point_places) in_chunk_[point] = chunk.cells.points++;
  for (std::uint32_t& point : chunk.cells.connectivity) point = in_chunk_[point];
  for (const std::uint32_t point : chunk.point_places) in_chunk_[point] = kAbsent;
}

CutChunk ChunkCutter::chunk_of(std::vector<std::uint32_t> cells) {
  check_interruption();
  CutChunk chunk{.cell_places = in_order_of(mesh_.cell_numbers, std::move(cells))};
  for (const std::uint32_t cell : chunk.cell_places) {
    chunk.cells.add(mesh_.types[cell], mesh_.points_of(cell));
    std::ranges::copy(faces_of_cell(cell), std::back_inserter(chunk.cells.faces));
  }
  chunk.cells.connectivity.shrink_to_fit();
  find_points(chunk);
  return chunk;
}

std::vector<CutChunk> ChunkCutter::cut(std::span<const std::uint32_t> unused) {
  std::vector<CutChunk> chunks;
  const std::function<void(std::span<PlacedItem>)> add_cells = [&](std::span<PlacedItem> group) {
    std::size_t entries = 0;
    for (const PlacedItem& cell : group)
      entries += mesh_.points_of(cell.number).size() + faces_of_cell(cell.number).size();
    if (entries > kChunkEntries && group.size() > 1) return for_each_group(group, 2, add_cells);
    chunks.push_back(chunk_of(numbers_of(group)));
  };
  std::vector<PlacedItem> items = cell_centres(mesh_);
  for_each_group(items, parts_of(items.size(), kChunkCells), add_cells);

  items.clear();
  for (const std::uint32_t point : unused)
    items.push_back({place_from(mesh_.positions[unused[0]], mesh_.positions[point]), point});
  for_each_group(items, parts_of(items.size(), kChunkCells), [&](std::span<PlacedItem> group) {
    chunks.push_back({{static_cast<std::uint32_t>(group.size())},
                      in_order_of(mesh_.point_numbers, numbers_of(group))});
  });
  return chunks;
}

}  // namespace wavepatch::detail
