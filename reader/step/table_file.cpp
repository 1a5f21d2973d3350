#include "reader/step/table_file.hpp"

#include "core/tables/column_codec.hpp"

namespace wavepatch::detail {

const TableFile::Layout& TableFile::layout() {
  const auto held = lock();
  if (!layout_.leaves.empty()) return layout_;
  load(0, 1, [&](std::size_t /*section*/, ByteSpan bytes) {
    std::vector<std::int64_t> leaves;
    std::int64_t count = 0;
    for (ByteReader in(bytes); !in.done(); count += leaves.back()) {
      leaves.push_back(static_cast<std::int64_t>(in.varint()));
      expect(leaves.back() > 0 && leaves.back() <= kLargestLeaf, "a leaf has an impossible size");
    }
    expect(count == info_.count, "its leaves do not add up to its rows");
    layout_ = {leaves, chunk_shapes(leaves)};
  });
  return layout_;
}

const std::vector<ChunkPlace>& TableFile::places(int field) {
  return *IndexedFile::places(table_.fields[field], 2 * field + 1, 2 * field + 2,
                              std::ssize(layout().chunks))[0];
}

const std::vector<Interval>& TableFile::ranges(int field) {
  return IndexedFile::ranges(2 * field + 2, std::ssize(layout().leaves) *
                                                ranges_per_patch(table_.fields[field].components));
}

void TableFile::decode(int field, std::span<const std::size_t> chunks, const Visit& visit) {
  const FieldInfo& info = table_.fields[field];
  const std::vector<ChunkPlace>& all = places(field);
  std::vector<ChunkPlace> wanted;
  for (const std::size_t chunk : chunks) wanted.push_back(all[chunk]);
  context().workspaces.lend([&](Workspace& workspace) {
    const std::vector<ByteSpan> stored = read_chunks(wanted, workspace.chunks);
    examining(context().storage, name(), [&] {
      for (std::size_t i = 0; i < chunks.size(); ++i) {
        const std::int64_t count = layout_.chunks[chunks[i]].count;
        ByteReader in(stored[i]);
        for (int c = 0; c < info.components && count > 0; ++c) {
          visit(i, c, decode_column(in, info.type, count, workspace.column));
        }
        expect(in.done(), "a chunk is longer than its rows need");
      }
    });
  });
}

}  // namespace wavepatch::detail
