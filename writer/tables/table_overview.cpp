#include "writer/tables/table_overview.hpp"

#include <numeric>

#include "core/tables/sample_order.hpp"
#include "writer/ranks/parcels.hpp"
#include "writer/tables/file_writer.hpp"

namespace wavepatch::detail {

TableOverviewWriter::TableOverviewWriter(const TableWork& work, Table& table)
    : work_(work), table_(table) {
  // Enough for a picture, and a small part of the table and of rank 0's work.
  constexpr std::int64_t kRowsOfAPicture = 100'000;
  constexpr std::int64_t kMostBytes = 16 << 20;
  constexpr std::int64_t kLeastReduction = 16;
  if (table.files.size() <= kMostFilesWithoutOverview) return;
  count_ = std::min({kRowsOfAPicture, kMostBytes / static_cast<std::int64_t>(work.record_bytes),
                     table.info.count / kLeastReduction});
  for (const TableFileInfo& file : table.info.files) sizes_.push_back(file.count);
  shares_ = share_out(count_, sizes_);
}

void TableOverviewWriter::take_rows(int file, const std::byte* records, const Leaves& leaves) {
  if (count_ == 0) return;
  Bytes& rows = taken_[file];
  std::vector<std::int64_t> next(leaves.sizes().size());
  for (const std::int32_t leaf : parts_in_order(shares_[file], leaves.sizes())) {
    put_bytes(rows, records + leaves.records_of(leaf)[next[leaf]++] * work_.record_bytes,
              work_.record_bytes);
  }
}

Bytes TableOverviewWriter::in_order(ByteSpan by_file) const {
  std::vector<std::int64_t> next(shares_.size());
  std::exclusive_scan(shares_.begin(), shares_.end(), next.begin(), std::int64_t{0});
  Bytes records;
  records.reserve(by_file.size());
  for (const std::int32_t file : parts_in_order(count_, sizes_))
    put_bytes(records, by_file.subspan(next[file]++ * work_.record_bytes, work_.record_bytes));
  return records;
}

void TableOverviewWriter::write(const Ranks& ranks, StepFiles& output) {
  if (count_ == 0) return;
  // The files of the aggregators rise with their ranks.
  Bytes mine;
  ranks.all_do([&] {
    for (const auto& [file, rows] : std::exchange(taken_, {})) put_bytes(mine, rows);
  });
  const Bytes by_file = gather_along_tree(ranks, std::move(mine));
  ranks.first_does([&] {
    // A copy, since these rows are counted already.
    TableInfo copy{.name = {}, .fields = table_.info.fields, .attributes = {}, .files = {{count_}}};
    TableFileWriter writer(work_, copy, 1);
    writer.encode_in_order(0, in_order(by_file).data());
    table_.overview = {{count_}, writer.write(0, table_overview_name(work_.number), output)};
  });
  share_overview(ranks, table_);
}

void share_overview(const Ranks& ranks, Table& table) {
  const auto [info, file] = table.overview.value_or(TableOverview());
  std::array<std::uint64_t, 4> words{static_cast<std::uint64_t>(info.count), file.size,
                                     file.directory_size, file.directory_checksum};
  ranks.sum(words);
  if (words[0] > 0)
    table.overview = {{static_cast<std::int64_t>(words[0])}, {words[1], words[2], words[3], {}}};
}

}  // namespace wavepatch::detail
