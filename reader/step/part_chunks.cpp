#include "reader/step/part_chunks.hpp"

#include <numeric>

#include "reader/patches/memory_guards.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::detail {
namespace {

class ChunksInFiles final : public PartChunks {
 public:
  explicit ChunksInFiles(std::shared_ptr<const StoredPart> stored) : stored_(std::move(stored)) {}

  [[nodiscard]] const Part& part() const override { return stored_->part(); }

  void read_patches(int array, int number, std::span<const std::int64_t> patches,
                    const std::function<void(std::int64_t, EncodedPatch)>& take) const override {
    check_patch_count(*stored_, array);
    const StoredField field(stored_, array, number);
    const PatchGrid grid = field.patches();
    std::vector<Region> regions;
    regions.reserve(patches.size());
    for (const std::int64_t patch : patches) regions.push_back({grid.box(patch)});
    const std::int64_t each = ranges_per_patch(field.info().components);
    Buffer buffer;
    for (const Batch& batch : plan_batches(regions, grid, field.patch_map(), field.tuple_bytes(),
                                           stored_->context().storage.source().tuning())) {
      check_interruption();
      const auto levels = field.places(batch.file, *batch.run, 0);
      const std::vector<Interval>& ranges = field.ranges(batch.file, *batch.run);
      std::vector<ChunkPlace> places;
      for (const PatchRequest& request : batch.patches) {
        for (const std::vector<ChunkPlace>* level : levels)
          places.push_back((*level)[request.in_run]);
      }
      const std::vector<ByteSpan> chunks = stored_->file(batch.file).read_chunks(places, buffer);
      auto chunk = chunks.begin();
      for (const PatchRequest& request : batch.patches) {
        EncodedPatch patch;
        for (; patch.chunks.size() < levels.size(); ++chunk)
          patch.chunks.emplace_back(chunk->begin(), chunk->end());
        const auto first = ranges.begin() + request.in_run * each;
        patch.ranges.assign(first, first + each);
        take(request.patch, std::move(patch));
      }
    }
  }

  [[nodiscard]] std::vector<std::int64_t> leaves(int table, std::size_t file) const override {
    return stored_->table_file(table, file).layout().leaves;
  }

  [[nodiscard]] EncodedStream read_rows(int table, std::size_t number, int field) const override {
    TableFile& file = stored_->table_file(table, number);
    EncodedStream rows;
    Buffer buffer;
    for (const ByteSpan chunk : file.read_chunks(file.places(field), buffer)) rows.add(chunk);
    rows.ranges = file.ranges(field);
    return rows;
  }

  [[nodiscard]] EncodedStream read_stream(int list, int stream, std::int64_t first,
                                          std::int64_t end) const override {
    constexpr std::int64_t kChunksAtOnce = 256;
    const StoredChunks& chunks = stored_->chunks(list);
    EncodedStream read{chunks.list().ranges_per_chunk[stream]};
    for (; first < end; first += kChunksAtOnce) {
      check_interruption();
      std::vector<std::int64_t> some(std::min(kChunksAtOnce, end - first));
      std::iota(some.begin(), some.end(), first);
      chunks.read(stream, some, [&](std::size_t /*place*/, ByteSpan bytes) { read.add(bytes); });
      for (const std::int64_t chunk : some)
        std::ranges::copy(chunks.ranges(stream, chunk), std::back_inserter(read.ranges));
    }
    return read;
  }

 private:
  std::shared_ptr<const StoredPart> stored_;
};

}  // namespace

std::shared_ptr<const PartChunks> chunks_of_part(std::shared_ptr<const StoredPart> part) {
  return std::make_shared<ChunksInFiles>(std::move(part));
}

}  // namespace wavepatch::detail
