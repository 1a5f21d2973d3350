#include "reader/step/particle_file.hpp"

#include "core/particles/column_codec.hpp"
#include "reader/catalogue/unknown_codec.hpp"

namespace wavepatch::detail {

const ParticleFile::Layout& ParticleFile::layout() {
  const auto lock = context_.storage.source().outages.lock(mutex_);
  if (!layout_.leaves.empty()) return layout_;
  sections_.load(0, 1, [&](std::size_t /*section*/, ByteSpan bytes) {
    std::vector<std::int64_t> leaves;
    std::int64_t count = 0;
    for (ByteReader in(bytes); !in.done(); count += leaves.back()) {
      leaves.push_back(static_cast<std::int64_t>(in.varint()));
      expect(leaves.back() > 0 && leaves.back() <= kLargestLeaf, "a leaf has an impossible size");
    }
    expect(count == info_.count, "its leaves do not add up to its particles");
    layout_ = {leaves, chunk_shapes(leaves)};
  });
  return layout_;
}

const std::vector<ChunkPlace>& ParticleFile::places(int field) {
  check_codec(context_.storage, name(), set_.fields[field]);
  const std::int64_t count = std::ssize(layout().chunks);
  const auto lock = context_.storage.source().outages.lock(mutex_);
  if (!places_.contains(field)) {
    sections_.load(2 * field + 1, 2 * field + 2, [&](std::size_t /*section*/, ByteSpan bytes) {
      places_.emplace(field, parse_places(bytes, count, sections_.data_size()));
    });
  }
  return places_[field];
}

const std::vector<Interval>& ParticleFile::ranges(int field) {
  const std::int64_t count =
      std::ssize(layout().leaves) * ranges_per_patch(set_.fields[field].components);
  const auto lock = context_.storage.source().outages.lock(mutex_);
  if (!ranges_.contains(field)) {
    sections_.load(2 * field + 2, 2 * field + 3, [&](std::size_t /*section*/, ByteSpan bytes) {
      ranges_.emplace(field, parse_ranges(bytes, count));
    });
  }
  return ranges_[field];
}

void ParticleFile::decode(int field, std::span<const std::size_t> chunks, const Visit& visit) {
  const FieldInfo& info = set_.fields[field];
  const std::vector<ChunkPlace>& all = places(field);
  std::vector<ChunkPlace> wanted;
  for (const std::size_t chunk : chunks) wanted.push_back(all[chunk]);
  context_.workspaces.lend([&](Workspace& workspace) {
    const std::vector<ByteSpan> stored = sections_.read_chunks(wanted, workspace.chunks);
    examining(context_.storage, sections_.name(), [&] {
      for (std::size_t i = 0; i < chunks.size(); ++i) {
        const std::int64_t count = layout_.chunks[chunks[i]].count;
        ByteReader in(stored[i]);
        for (int c = 0; c < info.components && count > 0; ++c) {
          visit(i, c, decode_column(in, info.type, count, workspace.column));
        }
        expect(in.done(), "a chunk is longer than its particles need");
      }
    });
  });
}

}  // namespace wavepatch::detail
