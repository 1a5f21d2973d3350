#include "writer/tables/copy_table.hpp"

#include <numeric>

#include "writer/plan/file_cuts.hpp"
#include "writer/step/reductions.hpp"
#include "writer/tables/chunk_encoder.hpp"
#include "writer/tables/records.hpp"
#include "writer/tables/table_overview.hpp"
#include "writer/tables/tolerances.hpp"

namespace wavepatch::detail {
namespace {

class TableCopier {
 public:
  TableCopier(const Ranks& ranks, TableWork& work, Table& table)
      : ranks_(ranks),
        work_(work),
        table_(table),
        chunks_(*work.stored[0]->chunks),
        number_(work.stored[0]->numbers[0]),
        is_moved_(work.stored.size(), true) {
    for (const Column& column : work.columns) {
      if (column.bound.is_exact() &&
          work.stored[column.field]->suits(table.info.fields[column.field]))
        continue;
      if (column.field == 0 && !column.bound.is_exact())
        reject("positions with a new tolerance are sorted anew, so the rows must be given");
      is_moved_[column.field] = false;
    }
    table.info.files = chunks_.part().tables[number_].info.files;
    table.files.resize(table.info.files.size());
  }

  void resolve_codings() {
    std::vector<Extremes> extremes(work_.columns.size());
    for_each_own_file([&](std::size_t file) {
      if (moves_all()) return;
      load(file);
      work_.segments = segments_of(work_, decode_records(), table_.info.files[file].count);
      survey_columns(work_, extremes);
      work_.segments.clear();
    });
    include_all_ranks(ranks_, extremes);
    choose_codings(extremes, work_, table_.info);
    for (std::size_t f = 0; f < is_moved_.size(); ++f) {
      if (!is_moved_[f]) continue;
      table_.info.fields[f].range = work_.stored[f]->info.range;
      table_.info.fields[f].magnitude_range = work_.stored[f]->info.magnitude_range;
    }
  }

  void write(StepFiles& output, StepProgress& progress) {
    for_each_own_file([&](std::size_t file) {
      load(file);
      if (!moves_all()) encode_others();
      table_.files[file] =
          write_file(table_file_name(work_.number, static_cast<std::int64_t>(file)), output);
      for (std::size_t f = 0; f < fields_.size(); ++f)
        table_.info.fields[f].stored_bytes += fields_[f].bytes.size();
      progress.encoded(static_cast<double>(table_.info.files[file].count * work_.record_bytes), 0);
    });
    const std::optional<TableOverview>& overview = chunks_.part().tables[number_].overview;
    if (!overview) return;
    ranks_.first_does([&] { copy_overview(overview->info, output); });
    share_overview(ranks_, table_);
  }

 private:
  void copy_overview(const TableFileInfo& info, StepFiles& output) {
    try {
      load(table_.overview_number());
    } catch (const Error& error) {
      // No row is lost with it, so the copy can do without.
      if (error.kind() == ErrorKind::damaged) return;
      throw;
    }
    if (!moves_all()) encode_others();
    table_.overview = {info, write_file(table_overview_name(work_.number), output)};
  }

  [[nodiscard]] bool moves_all() const { return std::ranges::count(is_moved_, false) == 0; }

  void for_each_own_file(const std::function<void(std::size_t)>& visit) const {
    const auto files = static_cast<int>(table_.files.size());
    ranks_.all_do([&] {
      for (int file = 0; file < files; ++file) {
        if (aggregator_of(file, files, ranks_.size()) == ranks_.rank()) visit(file);
      }
    });
  }

  void load(std::size_t file) {
    leaves_.adopt(chunks_.leaves(number_, file));
    fields_.clear();
    for (const auto& stored : work_.stored)
      fields_.push_back(chunks_.read_rows(number_, file, stored->field));
  }

  const std::byte* decode_records() {
    const std::vector<std::int64_t>& sizes = leaves_.sizes();
    std::byte* records =
        records_.reserve(std::reduce(sizes.begin(), sizes.end()) * work_.record_bytes);
    std::vector<ByteReader> streams;
    streams.reserve(fields_.size());
    for (const EncodedStream& field : fields_) streams.emplace_back(field.bytes);
    Buffer scratch;
    for (const ChunkShape& chunk : chunk_shapes(sizes)) {
      if (chunk.count == 0) continue;
      for (const Column& column : work_.columns) {
        const std::byte* value =
            decode_column(streams[column.field], column.coding.type, chunk.count, scratch);
        for (std::int64_t leaf = chunk.first_leaf; leaf < chunk.end_leaf; ++leaf) {
          const Slice slice = slice_of(chunk.tier, sizes[leaf]);
          for (std::int64_t row = slice.first; row < slice.end; ++row, value += column.width) {
            std::memcpy(
                records + leaves_.records_of(leaf)[row] * work_.record_bytes + column.offset, value,
                column.width);
          }
        }
      }
    }
    return records;
  }

  void encode_others() {
    encoder_.encode(work_, table_.info, decode_records(), leaves_, chunk_shapes(leaves_.sizes()));
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      if (is_moved_[f]) continue;
      const ChunkEncoder::EncodedField& encoded = encoder_.field(f);
      fields_[f] = {.ranges = encoded.leaf_ranges};
      for (const ChunkPlace& place : encoded.places)
        fields_[f].add({encoded.bytes.data() + place.offset, place.size});
      FieldInfo& info = table_.info.fields[f];
      for (int c = 0; c < info.components; ++c) info.range[c].include(encoded.ranges[c]);
      if (info.components > 1) info.magnitude_range.include(encoded.ranges.back());
    }
  }

  FileRecord write_file(const std::string& name, StepFiles& output) const {
    std::vector<Bytes> sections(1);
    for (const std::int64_t size : leaves_.sizes()) put_varint(sections[0], size);
    std::uint64_t end = 0;
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      std::vector<ChunkPlace> places;
      ByteReader in(fields_[f].bytes);
      for (const std::uint32_t size : fields_[f].sizes)
        places.push_back({std::exchange(end, end + size), size, chunk_checksum(in.take(size))});
      sections.push_back(serialise_places(places));
      sections.push_back(serialise_ranges(fields_[f].ranges));
    }
    FileRecord record;
    const Bytes index = serialise_index(sections, record);
    output.create(name);
    output.write(0, index);
    record.size = index.size();
    for (const EncodedStream& field : fields_)
      output.write(std::exchange(record.size, record.size + field.bytes.size()), field.bytes);
    output.close();
    return record;
  }

  const Ranks& ranks_;
  TableWork& work_;
  Table& table_;
  const PartChunks& chunks_;
  int number_;
  /// By field.
  std::vector<bool> is_moved_;
  ChunkEncoder encoder_;

  // Of the file at hand.
  Leaves leaves_;
  std::vector<EncodedStream> fields_;
  Buffer records_;
};

}  // namespace

void copy_table(const Ranks& ranks, TableWork& work, Table& table, StepFiles& output,
                StepProgress& progress) {
  TableCopier copier(ranks, work, table);
  copier.resolve_codings();
  copier.write(output, progress);
}

}  // namespace wavepatch::detail
