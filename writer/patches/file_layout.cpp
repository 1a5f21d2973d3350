#include "writer/patches/file_layout.hpp"

#include <algorithm>

#include "core/format/file_index.hpp"

namespace wavepatch::detail {
namespace {

/// Calls `visit(field, its items)` for each field among `items`.
template <class Visit>
void for_each_field(const PartWork& work, std::span<const Item> items, const Visit& visit) {
  while (!items.empty()) {
    const auto end = std::find_if(items.begin(), items.end(),
                                  [&](const Item& item) { return item.field != items[0].field; });
    visit(work.fields[items[0].field], std::span(items.begin(), end));
    items = {end, items.end()};
  }
}

/// Calls `visit(item, level)` for the chunks of `count` items of one field, in the file's order.
template <class Visit>
void for_each_chunk(Layout layout, std::size_t count, int base_level, const Visit& visit) {
  const std::size_t levels = base_level + 1;
  for (std::size_t i = 0; i < count * levels; ++i) {
    const bool by_level = layout == Layout::level;
    visit(by_level ? i % count : i / levels, base_level - (by_level ? i / count : i % levels));
  }
}

/// Each rank describes its items in the order of the file, so only the next of each is looked at.
class Contributors {
 public:
  explicit Contributors(const std::map<int, Bytes>& descriptions) {
    for (const auto& [rank, description] : descriptions)
      wait_for_turn(rank, ByteReader(description));
  }

  /// Calls `take(rank, its description)`, unless the item lies in a gap.
  template <class Take>
  void read(const Item& item, const Take& take) {
    auto found = by_next_item_.extract({item.field, item.patch});
    if (!found) return;
    auto& [rank, in] = found.mapped();
    take(rank, in);
    wait_for_turn(rank, in);
  }

 private:
  void wait_for_turn(int rank, ByteReader in) {
    if (in.done()) return;
    const auto item = in.get<Item>();
    by_next_item_.try_emplace({item.field, item.patch}, rank, in);
  }

  std::map<std::pair<int, int>, std::pair<int, ByteReader>> by_next_item_;
};

}  // namespace

Bytes describe_items(const PartWork& work, std::span<const Item> items) {
  Bytes out;
  for (const Item& item : items) {
    const HeldPatch& patch = work.fields[item.field].encoded.at(item.patch);
    put(out, item);
    for (std::size_t level = 0; level < patch.levels(); ++level) {
      put(out, std::array{patch.size(level), patch.checksum(level)});
    }
    put_bytes(out, std::as_bytes(std::span(patch.ranges())));
  }
  return out;
}

std::vector<HeldChunk> chunks_of(const PartWork& work, std::span<const Item> items) {
  std::vector<HeldChunk> chunks;
  for_each_field(work, items, [&](const FieldWork& field, std::span<const Item> own) {
    for_each_chunk(work.part->layout, own.size(), work.base_level(field),
                   [&](std::size_t i, std::size_t level) {
                     const HeldPatch& patch = field.encoded.at(own[i].patch);
                     if (patch.size(level) > 0) chunks.push_back({&patch, level});
                   });
  });
  return chunks;
}

FileLayout lay_out_file(const PartWork& work, std::span<const Item> items,
                        const std::map<int, Bytes>& descriptions, FileRecord& record) {
  Contributors contributors(descriptions);
  FileLayout layout;
  std::vector<Bytes> sections;
  std::uint64_t data_size = 0;
  for_each_field(work, items, [&](const FieldWork& field, std::span<const Item> run) {
    std::vector<int> owners(run.size());
    const int base_level = work.base_level(field);
    const std::size_t ranges_each = ranges_per_patch(work.info(field).components);
    std::vector places(base_level + 1, std::vector<ChunkPlace>(run.size()));
    std::vector<Interval> ranges(run.size() * ranges_each);
    for (std::size_t i = 0; i < run.size(); ++i) {
      contributors.read(run[i], [&](int rank, ByteReader& in) {
        owners[i] = rank;
        for (auto& level : places) level[i] = {0, in.get<std::uint32_t>(), in.get<std::uint32_t>()};
        for (std::size_t r = 0; r < ranges_each; ++r)
          ranges[i * ranges_each + r] = in.get<Interval>();
      });
    }
    for_each_chunk(work.part->layout, run.size(), base_level,
                   [&](std::size_t i, std::size_t level) {
                     ChunkPlace& place = places[level][i];
                     if (place.size == 0) return;
                     place.offset = data_size;
                     data_size += place.size;
                     layout.extents[owners[i]].push_back({place.offset, place.size});
                   });
    for (int level = base_level; level >= 0; --level)
      sections.push_back(serialise_places(places[level]));
    sections.push_back(serialise_ranges(ranges));
  });

  layout.index = serialise_index(sections, record);
  record.size = layout.index.size() + data_size;
  for (auto& [rank, extents] : layout.extents) {
    for (FileRange& extent : extents) extent.offset += layout.index.size();
  }
  return layout;
}

}  // namespace wavepatch::detail
