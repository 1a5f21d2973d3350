#include "meshes/unstructured/write/mesh_copy.hpp"

#include <deque>

#include "meshes/unstructured/cell_codec.hpp"
#include "meshes/unstructured/value_codec.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::detail {
namespace {

class MeshCopier {
 public:
  MeshCopier(const Ranks& ranks, std::span<const CopiedField> fields, int threads)
      : ranks_(ranks),
        fields_(fields),
        threads_(threads),
        cells_(*fields[0].stored->shared[kCellPart]),
        positions_(*fields[0].stored->shared[kPositionPart]),
        details_(static_cast<int>(cells_.part().chunk_lists.size())) {}

  void run(CopiedParts& kept, MeshDeclaration& mesh) {
    ranks_.all_do([&] {
      refresh(cells_, kept.cells);
      refresh(positions_, kept.positions);
    });
    cell_lists_ = &kept.cells.lists;
    PartDeclaration cells{*cells_.part().description};
    cells.chunk_lists = kept.cells.lists;
    cells.chunk_lists[0].raw_bytes = raw_bytes_of_cells();

    PartDeclaration positions = blank_part();
    if (is_moved(fields_[0])) {
      describe(moved_info(fields_[0]), positions);
      const std::uint64_t raw_bytes = positions.chunk_lists[0].raw_bytes;
      positions.chunk_lists = kept.positions.lists;
      positions.chunk_lists[0].raw_bytes = raw_bytes;
    } else {
      positions = part_with(fields_.first(1));
      positions.chunk_lists.push_back(new_summaries((*positions.chunk_lists[0].streams)[0]));
    }
    mesh.own = part_with(fields_.subspan(1));
    mesh.shared = {std::move(cells), std::move(positions)};
  }

 private:
  static bool is_moved(const CopiedField& field) {
    return field.declared.bound.is_exact() && field.stored->suits(field.declared.info);
  }

  static FieldInfo moved_info(const CopiedField& field) {
    FieldInfo info = field.declared.info;
    info.range = field.stored->info.range;
    info.magnitude_range = field.stored->info.magnitude_range;
    info.stored_bytes = field.stored->info.stored_bytes;
    return info;
  }

  [[nodiscard]] std::int64_t first_of_rank(std::int64_t chunks, int rank) const {
    return chunks * rank / ranks_.size();
  }

  [[nodiscard]] EncodedStream own_share(const PartChunks& part, int list, int stream) const {
    const std::int64_t count = part.part().chunk_lists[list].count;
    return part.read_stream(list, stream, first_of_rank(count, ranks_.rank()),
                            first_of_rank(count, ranks_.rank() + 1));
  }

  [[nodiscard]] EncodedStream own_share(const CopiedField& field, int detail) const {
    return own_share(*field.stored->chunks, field.stored->numbers[detail], field.stored->field);
  }

  void refresh(const PartChunks& part, CopiedParts::Lists& kept) const {
    if (kept.fingerprint == part.fingerprint()) return;
    kept = {};
    for (int list = 0; list < std::ssize(part.part().chunk_lists); ++list) {
      const auto streams = std::make_shared<EncodedChunks>();
      while (streams->size() < part.part().chunk_lists[list].ranges_per_chunk.size())
        streams->push_back(own_share(part, list, static_cast<int>(streams->size())));
      kept.lists.push_back({streams, 0, list == 0});
    }
    kept.fingerprint = part.fingerprint();
  }

  /// Of all chunks.
  const std::vector<ChunkSummary>& summaries() {
    if (!summaries_.empty()) return summaries_;
    const EncodedStream all =
        positions_.read_stream(details_, 0, 0, positions_.part().chunk_lists[details_].count);
    for (ByteReader in(all.bytes); !in.done();) summaries_.push_back(get_summary(in));
    expect(std::ssize(summaries_) == cells_.part().chunk_lists[0].count,
           "the mesh does not have a summary for each chunk");
    return summaries_;
  }

  [[nodiscard]] std::uint64_t samples(Centering centering) const {
    const Json& counts = *cells_.part().description;
    if (centering == Centering::point) return counts.at("points");
    std::uint64_t cells = 0;
    for (const Json& count : counts.at("cells")) cells += count.get<std::uint64_t>();
    return cells;
  }

  /// As VTK has them.
  std::uint64_t raw_bytes_of_cells() {
    const Json& counts = *cells_.part().description;
    std::uint64_t numbers = samples(Centering::cell) * (counts.at("cell_ids") == "" ? 1 : 2);
    if (counts.at("point_ids") != "") numbers += samples(Centering::point);
    for (const ChunkSummary& summary : summaries()) numbers += summary.size(Detail::cells).entries;
    return samples(Centering::cell) + numbers * sizeof(std::int64_t);
  }

  [[nodiscard]] PartDeclaration blank_part() const {
    PartDeclaration part{{{"fields", Json::array()}}};
    for (int detail = 0; detail < details_; ++detail)
      part.chunk_lists.push_back({nullptr, 0, detail == 0});
    return part;
  }

  void describe(const FieldInfo& info, PartDeclaration& part) const {
    part.description["fields"].push_back(stored_field_to_json(info));
    part.chunk_lists[0].raw_bytes += samples(info.centering) * info.components * size_of(info.type);
  }

  PartDeclaration part_with(std::span<const CopiedField> fields) {
    PartDeclaration part = blank_part();
    std::vector<EncodedChunks> lists(details_);
    for (const CopiedField& field : fields) {
      if (is_moved(field)) {
        describe(moved_info(field), part);
        ranks_.all_do([&] {
          for (int d = 0; d < details_; ++d) lists[d].push_back(own_share(field, d));
        });
        continue;
      }
      const EncodedFields encoded = encode_again(field);
      describe(encoded.fields[0], part);
      for (int d = 0; d < details_; ++d) lists[d].push_back((*encoded.lists[d].streams)[0]);
    }
    for (int d = 0; d < details_; ++d)
      part.chunk_lists[d].streams = std::make_shared<EncodedChunks>(std::move(lists[d]));
    if (fields.empty()) part.chunk_lists.clear();
    return part;
  }

  /// The values of each chunk follow those of the chunk before, from detail to detail.
  void plan_chunks() {
    const std::int64_t first = first_of_rank(std::ssize(summaries()), ranks_.rank());
    IntegerCodec integers;
    std::array<std::uint32_t, 2> next{};
    for (int d = 0; d < details_; ++d) {
      std::vector<PlannedChunk>& chunks = plan_.chunks.emplace_back();
      const EncodedStream& stream = (*(*cell_lists_)[d].streams)[kCellStream];
      ByteReader in(stream.bytes);
      for (const std::uint32_t size : stream.sizes) {
        const ChunkSize& most = summaries_[first + chunks.size()].sizes[d];
        PlannedChunk& chunk =
            chunks.emplace_back(PlannedChunk{{}, decode_cells(in.take(size), integers, most)});
        for (int c = 0; c < 2; ++c) {
          chunk.sources[c].resize(chunk.cells.count(static_cast<Centering>(c)));
          for (std::uint32_t& source : chunk.sources[c]) source = next[c]++;
        }
      }
    }
  }

  void decode_values(const CopiedField& field, GivenField& values) const {
    const FieldInfo& info = values.info();
    ValueCodec codec;
    for (int d = 0; d < details_; ++d) {
      const EncodedStream stream = own_share(field, d);
      ByteReader all(stream.bytes);
      for (std::size_t i = 0; i < stream.sizes.size(); ++i) {
        const ChunkCells& cells = plan_.chunks[d][i].cells;
        const std::size_t each = cells.count(info.centering) * size_of(info.type);
        Neighbourhood neighbourhood(cells);
        Bytes decoded(each * info.components);
        ByteReader in(all.take(stream.sizes[i]));
        for (int c = 0; c < info.components; ++c)
          codec.decode(in, info.type, info.centering, neighbourhood, decoded.data() + c * each);
        if (each > 0) values.append(std::move(decoded));
      }
    }
  }

  EncodedFields encode_again(const CopiedField& field) {
    const auto mask = std::ranges::find_if(fields_.subspan(1), [&](const CopiedField& other) {
      return is_mask(other.declared.info) &&
             other.declared.info.centering == field.declared.info.centering;
    });
    const bool is_masked = mask != fields_.end() && &*mask != &field && &field != fields_.data();
    std::deque<GivenField> values;
    ranks_.all_do([&] {
      if (plan_.chunks.empty()) plan_chunks();
      decode_values(field, values.emplace_back(field.declared.info, nullptr, 0));
      if (is_masked) decode_values(*mask, values.emplace_back(mask->declared.info, nullptr, 0));
    });
    const FieldToEncode given{&values[0], field.declared.bound, is_masked ? &values[1] : nullptr};
    return encode_fields(ranks_, plan_, {&given, 1}, threads_);
  }

  /// With the boxes that the positions have now.
  GivenChunks new_summaries(const EncodedStream& positions) {
    const std::int64_t first = first_of_rank(std::ssize(summaries()), ranks_.rank());
    Bytes entry;
    for (std::size_t c = 0; c < positions.sizes.size(); ++c) {
      ChunkSummary summary = summaries_[first + c];
      std::copy_n(&positions.ranges[c * positions.ranges_per_chunk],
                  fields_[0].declared.info.components, summary.box.begin());
      put_summary(entry, summary);
    }
    const auto list = std::make_shared<EncodedChunks>(1);
    if (!entry.empty()) (*list)[0].add(entry);
    return {list, 0, false};
  }

  const Ranks& ranks_;
  std::span<const CopiedField> fields_;
  int threads_;
  const PartChunks& cells_;
  const PartChunks& positions_;
  int details_;
  const std::vector<GivenChunks>* cell_lists_ = nullptr;
  std::vector<ChunkSummary> summaries_;
  /// Once a field has to be encoded.
  MeshPlan plan_;
};

}  // namespace

void copy_mesh(const Ranks& ranks, std::span<const CopiedField> fields, int threads,
               CopiedParts& kept, MeshDeclaration& mesh) {
  MeshCopier(ranks, fields, threads).run(kept, mesh);
}

}  // namespace wavepatch::detail
