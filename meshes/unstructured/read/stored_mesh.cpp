#include "meshes/unstructured/read/stored_mesh.hpp"

#include <numeric>

#include "meshes/unstructured/cell_codec.hpp"
#include "meshes/unstructured/value_codec.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::detail {
namespace {

/// `wanted` says by centering which lists the stream has.
void decode_lists(ByteSpan bytes, const ChunkCells& cells, std::array<bool, 2> wanted,
                  IntegerCodec& integers, std::array<std::vector<std::int64_t>, 2>& lists) {
  ByteReader in(bytes);
  for (int i = 0; i < 2; ++i) {
    lists[i].resize(wanted[i] ? cells.count(static_cast<Centering>(i)) : 0);
    integers.get_differences<std::int64_t>(in, lists[i]);
  }
  expect(in.done(), "a chunk is longer than its numbers need");
}

/// Callers go by the description, to know whether there are polyhedra or the cells are poly data.
void check_cell_types(const ChunkCells& cells, const UnstructuredInfo& mesh) {
  std::array<bool, 256> is_listed{};
  for (const auto& [type, count] : mesh.cells_by_type)
    is_listed[static_cast<std::size_t>(type)] = count > 0;
  const auto is_known = [&](CellType type) { return is_listed[static_cast<std::size_t>(type)]; };
  expect(std::ranges::all_of(cells.types, is_known),
         "a cell has a type that its mesh does not list");
}

}  // namespace

StoredMesh::StoredMesh(std::shared_ptr<const StoredStep> step, std::size_t place)
    : step_(std::move(step)),
      record_(step_->metadata().meshes[place]),
      info_(
          &*std::ranges::find(step_->info().unstructured, record_.name, &UnstructuredInfo::name)) {}

int StoredMesh::field_number(std::string_view name) const {
  const auto found = std::ranges::find(info().fields, name, &FieldInfo::name);
  if (found != info().fields.end()) return static_cast<int>(found - info().fields.begin());
  fail(ErrorKind::not_found, describe_mesh(kUnstructuredKind, info().name), " has no field ",
       quote(name), "; its fields: ", list_names(info().fields));
}

const std::vector<ChunkSummary>& StoredMesh::summaries() const {
  const auto lock = step_->own()->context().storage.source().outages.lock(mutex_);
  if (summaries_) return *summaries_;
  const StoredChunks& list =
      step_->shared(record_.shared[kPositionPart])->chunks(details_of(record_));
  std::vector<ChunkSummary> all;
  // In portions, since only the index of a file shows that the count is true.
  constexpr std::int64_t kEntriesAtOnce = 1 << 16;
  for (std::int64_t first = 0; first < list.list().count; first += kEntriesAtOnce) {
    std::vector<std::int64_t> entries(std::min(kEntriesAtOnce, list.list().count - first));
    std::iota(entries.begin(), entries.end(), first);
    list.read(0, entries, [&](std::size_t /*entry*/, ByteSpan bytes) {
      for (ByteReader in(bytes); !in.done();) all.push_back(get_summary(in));
    });
  }
  std::int64_t cells = 0;
  for (const ChunkSummary& summary : all) cells += summary.size(Detail::cells).cells;
  if (std::ssize(all) != info().chunks || cells != info().cells) {
    fail(ErrorKind::damaged, describe_mesh(kUnstructuredKind, info().name), " is damaged: it has ",
         info().cells, " cells in ", info().chunks, " chunks, and summaries of ", cells, " in ",
         all.size());
  }
  return summaries_.emplace(std::move(all));
}

std::pair<const StoredChunks&, int> StoredMesh::stream_of(int field, Detail detail) const {
  const int list = static_cast<int>(detail);
  if (field == 0) return {step_->shared(record_.shared[kPositionPart])->chunks(list), 0};
  return {step_->own()->chunks(record_.chunk_lists[list]), field - 1};
}

std::span<const Interval> StoredMesh::ranges(int field, std::int64_t chunk) const {
  const auto [list, stream] = stream_of(field, Detail::cells);
  return list.ranges(stream, chunk);
}

void StoredMesh::load_batch(Detail detail, std::span<const std::int64_t> chunks,
                            std::span<const int> fields, std::span<ChunkPtr> out) const {
  const StoredChunks& of_cells =
      step_->shared(record_.shared[kCellPart])->chunks(static_cast<int>(detail));
  const std::vector<ChunkSummary>& all = summaries();
  const bool is_exact = detail == Detail::cells;
  std::vector<LoadedChunk> loaded(chunks.size());
  ValueCodec codec;
  of_cells.read(kCellStream, chunks, [&](std::size_t i, ByteSpan bytes) {
    const ChunkSize& size = all[chunks[i]].size(detail);
    const ChunkCells& cells = loaded[i].cells = decode_cells(bytes, codec.integers(), size);
    expect(cells.points == size.points && cells.count() == size.cells &&
               cells.connectivity.size() + cells.faces.size() == size.entries,
           "a chunk is smaller than its summary says");
    if (is_exact) check_cell_types(cells, info());
  });
  of_cells.read(kNumberStream, chunks, [&](std::size_t i, ByteSpan bytes) {
    decode_lists(bytes, loaded[i].cells, {true, is_exact}, codec.integers(), loaded[i].numbers);
    const auto is_possible = [](std::int64_t number) { return number >= 0 && number <= kMostRows; };
    for (const std::vector<std::int64_t>& numbers : loaded[i].numbers)
      expect(std::ranges::all_of(numbers, is_possible), "a point or cell has an impossible number");
  });
  const std::array has_ids{!info().point_id_name.empty(), !info().cell_id_name.empty()};
  if (is_exact && (has_ids[0] || has_ids[1])) {
    of_cells.read(kIdStream, chunks, [&](std::size_t i, ByteSpan bytes) {
      decode_lists(bytes, loaded[i].cells, has_ids, codec.integers(), loaded[i].ids);
    });
  }
  std::vector<Neighbourhood> neighbourhoods;
  neighbourhoods.reserve(loaded.size());
  for (const LoadedChunk& chunk : loaded) neighbourhoods.emplace_back(chunk.cells);
  for (const int number : fields) {
    const FieldInfo& field = info().fields[number];
    const auto [list, stream] = stream_of(number, detail);
    list.read(stream, chunks, [&](std::size_t i, ByteSpan bytes) {
      const std::size_t each = loaded[i].cells.count(field.centering) * size_of(field.type);
      expect(each * field.components <= kMostPatchBytes, "a chunk is larger than the limit");
      Bytes& column = loaded[i].columns.emplace_back(each * field.components);
      ByteReader in(bytes);
      for (int c = 0; c < field.components; ++c)
        codec.decode(in, field.type, field.centering, neighbourhoods[i], column.data() + c * each);
      expect(in.done(), "a chunk is longer than its values need");
    });
  }
  for (std::size_t i = 0; i < loaded.size(); ++i)
    out[i] = std::make_shared<LoadedChunk>(std::move(loaded[i]));
}

std::vector<ChunkPtr> StoredMesh::load(Detail detail, std::span<const std::int64_t> chunks,
                                       std::span<const int> fields) const {
  // Coarse chunks are so small that opening and asking would take most of the time.
  const std::size_t batch = detail == Detail::cells ? 8 : detail == Detail::surface ? 64 : 1024;
  std::vector<ChunkPtr> loaded(chunks.size());
  parallel_for((chunks.size() + batch - 1) / batch, step_->own()->context().reading_threads(),
               [&](std::size_t number, int /*worker*/) {
                 const std::size_t first = number * batch;
                 const std::size_t count = std::min(batch, chunks.size() - first);
                 load_batch(detail, chunks.subspan(first, count), fields,
                            std::span(loaded).subspan(first, count));
               });
  return loaded;
}

}  // namespace wavepatch::detail
