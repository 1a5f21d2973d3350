#include "writer/share/shared_parts.hpp"

#include "core/format/line_ends.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/interruption.hpp"
#include "writer/patches/patch_exchange.hpp"
#include "writer/tables/records.hpp"

namespace wavepatch::detail {
namespace {

/// A hash of this rank's boxes, samples, rows and chunks. It is 0 if the rank has none, so that a
/// part that is only a description has the same key on any number of ranks.
std::uint64_t hash_samples(const PartWork& work, int rank) {
  std::uint64_t hash = 0;
  const auto include = [&](const auto& value) {
    hash = checksum(std::as_bytes(std::span(&value, 1)), hash);
  };
  Buffer buffer;
  for (const FieldWork& field : work.fields) {
    if (field.is_moved) {
      // Its files stand for its samples, which need not be read at every step then.
      if (rank > 0) continue;
      include(field.stored->chunks->fingerprint());
      include(std::array{field.array, field.field, field.stored->numbers[0], field.stored->field});
      continue;
    }
    const PatchGrid patches = work.patches(field);
    for (std::int32_t b = 0; b < std::ssize(field.boxes); ++b) {
      include(std::array{rank, field.array, field.field});
      include(field.boxes[b].box);
      for (const std::int64_t patch : patches.patches_in(field.boxes[b].box)) {
        check_interruption();
        const Box piece = patches.box(patch).intersection(field.boxes[b].box);
        const std::size_t bytes = piece.volume() * work.tuple_bytes(field);
        pack_piece(field, work.info(field), {piece, rank, b}, buffer.reserve(bytes));
        hash = checksum({buffer.data(), bytes}, hash);
      }
    }
  }
  for (const TableWork& table : work.tables) {
    for (const Segment& segment : table.segments) {
      include(std::array{rank, table.number});
      check_interruption();
      for (std::size_t c = 0; c < table.columns.size(); ++c) {
        hash = checksum(
            {pack_column(table, segment, c, buffer), segment.count * table.columns[c].width}, hash);
      }
    }
  }
  for (const GivenChunks& chunks : work.chunks) {
    for (const EncodedStream& stream : *chunks.streams) {
      if (stream.sizes.empty()) continue;
      include(rank);
      hash = checksum(stream.bytes, checksum(std::as_bytes(std::span(stream.sizes)), hash));
    }
  }
  return hash;
}

/// True if the dataset has the part already.
bool find_or_place(const Ranks& ranks, std::optional<Store>& store, const PartWork& work,
                   SharedReference& reference) {
  std::uint64_t samples = 0;
  ranks.all_do([&] { samples = hash_samples(work, ranks.rank()); });
  ranks.sum({&samples, 1});
  reference.key += samples;

  StoredSharedPart stored;
  ranks.first_does([&] { stored = store->find_or_place_shared(reference.key); });
  ranks.broadcast(stored.folder);
  ranks.broadcast(stored.metadata);
  reference.folder = stored.folder;
  if (stored.metadata.empty()) return false;
  ranks.all_do([&] {
    reference.checksum = checksum(json_as_written(stored.metadata));
    reference.part = parse_shared_part(reference, std::move(stored.metadata));
  });
  return true;
}

}  // namespace

void find_or_place_shared_parts(const Ranks& ranks, std::optional<Store>& store, StepWork& work) {
  auto part = work.parts.begin();
  for_each_shared(work.metadata, [&](SharedReference& reference) {
    part = find_or_place(ranks, store, *part, reference) ? work.parts.erase(part) : std::next(part);
  });
}

}  // namespace wavepatch::detail
