#include "meshes/unstructured/write/mesh_plan.hpp"

#include <numeric>

#include "meshes/unstructured/cell_codec.hpp"
#include "meshes/unstructured/write/coarsening.hpp"
#include "meshes/unstructured/write/outer_surface.hpp"
#include "wavepatch/support/parallel.hpp"
#include "writer/ranks/parcels.hpp"

namespace wavepatch::detail {
namespace {

/// A mesh with fewer is shown whole at once, so it needs nothing coarser.
constexpr std::int64_t kFewestCellsForPictures = 1 << 18;

template <class T>
std::vector<T> picked(const std::vector<T>& values, std::span<const std::uint32_t> places) {
  std::vector<T> some;
  if (values.empty()) return some;
  some.reserve(places.size());
  for (const std::uint32_t place : places) some.push_back(values[place]);
  return some;
}

std::array<Bytes, kStreamsOfCells> encode_chunk(const LocalMesh& mesh, const CutChunk& chunk,
                                                Detail detail, IntegerCodec& integers) {
  std::array<Bytes, kStreamsOfCells> streams;
  encode_cells(chunk.cells, integers, streams[kCellStream]);
  const auto put_list = [&](int stream, const std::vector<std::int64_t>& values,
                            const std::vector<std::uint32_t>& places) {
    integers.put_differences<std::int64_t>(streams[stream], picked(values, places));
  };
  put_list(kNumberStream, mesh.point_numbers, chunk.point_places);
  if (detail != Detail::cells) return streams;
  put_list(kNumberStream, mesh.cell_numbers, chunk.cell_places);
  put_list(kIdStream, mesh.point_ids, chunk.point_places);
  put_list(kIdStream, mesh.cell_ids, chunk.cell_places);
  return streams;
}

/// Adds the list of the next Detail.
void add_list(const LocalMesh& mesh, const JoinedPoints& points, std::span<const CutChunk> chunks,
              int threads, MeshPlan& plan) {
  const auto detail = static_cast<Detail>(plan.chunks.size());
  std::vector<PlannedChunk>& planned = plan.chunks.emplace_back(chunks.size());
  std::vector<std::array<Bytes, kStreamsOfCells>> encoded(chunks.size());
  std::vector<IntegerCodec> codecs(threads);
  parallel_for(chunks.size(), threads, [&](std::size_t c, int worker) {
    const ChunkCells& cells = chunks[c].cells;
    encoded[c] = encode_chunk(mesh, chunks[c], detail, codecs[worker]);
    planned[c].sources = {picked(points.sources, chunks[c].point_places),
                          picked(mesh.cell_sources, chunks[c].cell_places)};
    plan.summaries[c].sizes[static_cast<std::size_t>(detail)] = {
        cells.points, static_cast<std::uint32_t>(cells.count()),
        static_cast<std::uint32_t>(cells.connectivity.size() + cells.faces.size())};
  });
  const auto streams = std::make_shared<EncodedChunks>(kStreamsOfCells);
  for (const auto& chunk : encoded) {
    for (int s = 0; s < kStreamsOfCells; ++s) (*streams)[s].add(chunk[s]);
  }
  plan.cells.chunk_lists.push_back({streams, 0, detail == Detail::cells});
}

void keep_cells(std::vector<CutChunk> chunks, std::vector<PlannedChunk>& planned) {
  for (std::size_t c = 0; c < chunks.size(); ++c) {
    ChunkCells& cells = planned[c].cells = std::move(chunks[c].cells);
    cells.faces = std::vector<std::uint32_t>();
    cells.offsets.shrink_to_fit();
    cells.connectivity.shrink_to_fit();
  }
}

void add_pictures(const Ranks& ranks, const LocalMesh& mesh, const JoinedPoints& points,
                  std::span<const CutChunk> chunks, ChunkCutter& cutter, int threads,
                  MeshPlan& plan) {
  std::vector<CutChunk> surfaces = outer_surface(ranks, mesh, chunks);
  const Coarsening coarsening(ranks, mesh, chunks, surfaces);
  std::vector<CutChunk> coarse_surfaces(chunks.size());
  std::vector<CutChunk> coarse_volumes(chunks.size());
  parallel_for(chunks.size(), threads, [&](std::size_t c, int /*worker*/) {
    coarse_surfaces[c] = coarsening.of_surface(surfaces[c]);
    coarse_volumes[c] = coarsening.of_cells(chunks[c]);
    const auto is_flat = [](CellType type) { return shape_of(type).dimensions < 3; };
    ChunkSummary& summary = plan.summaries[c];
    summary.is_own_surface =
        surfaces[c].cells.count() > 0 &&
        (summary.has_curved_cells || std::ranges::all_of(chunks[c].cells.types, is_flat));
    if (summary.is_own_surface) surfaces[c] = {};
  });
  for (std::vector<CutChunk>* list : {&surfaces, &coarse_surfaces, &coarse_volumes}) {
    for (CutChunk& chunk : *list) cutter.find_points(chunk);
    add_list(mesh, points, *list, threads, plan);
    keep_cells(std::move(*list), plan.chunks.back());
  }
}

void count_cells_by_type(const Ranks& ranks, const LocalMesh& mesh, UnstructuredInfo& info) {
  std::array<std::uint64_t, 256> counts{};
  for (const CellType type : mesh.types) ++counts[static_cast<std::size_t>(type)];
  ranks.sum(counts);
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] > 0) info.cells_by_type[static_cast<CellType>(type)] = counts[type];
  }
}

}  // namespace

MeshPlan plan_mesh(const Ranks& ranks, LocalMesh mesh, const MeshOutline& outline, int threads) {
  UnstructuredInfo info = outline.info;
  const bool has_keys =
      outline.has_point_numbers || (!info.point_id_name.empty() && outline.pieces > 1);
  const JoinedPoints points = join_points(ranks, mesh, has_keys, outline.has_point_numbers);
  const auto [first_cell, cells] = before_and_total(ranks, std::ssize(mesh.types));
  if (!outline.has_cell_numbers) {
    mesh.cell_numbers.resize(mesh.types.size());
    std::iota(mesh.cell_numbers.begin(), mesh.cell_numbers.end(), first_cell);
  }

  ChunkCutter cutter(mesh);
  std::vector<CutChunk> chunks = cutter.cut(points.unused);
  MeshPlan plan{points.traffic, points.copies, {}, {}, {}};
  for (const CutChunk& chunk : chunks)
    plan.summaries.push_back(
        {.has_curved_cells = std::ranges::any_of(chunk.cells.types, is_curved)});
  add_list(mesh, points, chunks, threads, plan);
  if (cells >= kFewestCellsForPictures)
    add_pictures(ranks, mesh, points, chunks, cutter, threads, plan);

  keep_cells(std::move(chunks), plan.chunks[0]);
  GivenChunks& exact = plan.cells.chunk_lists[0];
  std::array<std::uint64_t, 2> bytes{
      (*exact.streams)[kCellStream].bytes.size() + (*exact.streams)[kNumberStream].bytes.size(),
      // As VTK has them.
      mesh.types.size() +
          sizeof(std::int64_t) * (mesh.types.size() + mesh.connectivity.size() + mesh.faces.size() +
                                  mesh.point_ids.size() + mesh.cell_ids.size())};
  ranks.sum(bytes);
  std::tie(info.connectivity_bytes, exact.raw_bytes) = std::pair(bytes[0], bytes[1]);
  info.points = points.count;
  count_cells_by_type(ranks, mesh, info);
  plan.cells.description = describe_cells(info);
  return plan;
}

}  // namespace wavepatch::detail
