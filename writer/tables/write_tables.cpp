#include "writer/tables/write_tables.hpp"

#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/parallel.hpp"
#include "wavepatch/support/stopwatch.hpp"
#include "writer/step/reductions.hpp"
#include "writer/tables/copy_table.hpp"
#include "writer/tables/exchange.hpp"
#include "writer/tables/file_writer.hpp"
#include "writer/tables/table_overview.hpp"
#include "writer/tables/tolerances.hpp"

namespace wavepatch::detail {
namespace {

/// Each rank knows of the files that it wrote.
void share_summaries(const Ranks& ranks, TableInfo& table, std::vector<FileRecord>& records) {
  std::vector<std::uint64_t*> numbers;
  std::vector<Interval*> ranges;
  for (FieldInfo& field : table.fields) {
    numbers.push_back(&field.stored_bytes);
    for (Interval& range : field.range) ranges.push_back(&range);
    ranges.push_back(&field.magnitude_range);
  }
  for (TableFileInfo& file : table.files) {
    for (Interval& range : file.box) ranges.push_back(&range);
  }

  const auto combine = [&]<class T>(const std::vector<T*>& places, const auto& reduce) {
    std::vector<T> values;
    values.reserve(places.size());
    for (const T* place : places) values.push_back(*place);
    reduce(values);
    for (std::size_t i = 0; i < places.size(); ++i) *places[i] = values[i];
  };
  combine(numbers, [&](auto& values) { ranks.sum(values); });
  combine(ranges, [&](auto& values) { include_all_ranks(ranks, values); });
  share_file_records(ranks, records);
  for (std::size_t file = 0; file < records.size(); ++file) {
    table.files[file].stored_bytes = records[file].size;
  }
}

void write_table(const Ranks& ranks, TableWork& work, Part& part, StepFiles& output,
                 const WriteOptions& options, StepStatistics& statistics, StepProgress& progress) {
  Stopwatch stopwatch;
  StepStatistics::Seconds& seconds = statistics.seconds;
  TableInfo& table = part.tables[work.number].info;
  resolve_tolerances(ranks, work, table);
  if (table.count == 0) return;
  const Routes routes = route_rows(ranks, work, table.count, options);
  for (const Routes::File& file : routes.files) table.files.push_back({file.count});
  std::vector<FileRecord>& records = part.tables[work.number].files;
  records.resize(table.files.size());
  seconds.plan += stopwatch.lap();

  RowExchange exchange(ranks, work, routes, options.buffer_bytes);
  TableFileWriter writer(work, table, threads_or_all(options.threads));
  TableOverviewWriter overview(work, part.tables[work.number]);
  for (int wave = 0; wave < exchange.waves(); ++wave) {
    const std::optional<int> file = exchange.run(wave);
    seconds.distribute += stopwatch.lap();
    ranks.all_do([&] {
      if (file) writer.encode(*file, exchange.records());
      if (file) overview.take_rows(*file, exchange.records(), writer.leaves());
      seconds.encode += stopwatch.lap();
      if (file) records[*file] = writer.write(*file, table_file_name(work.number, *file), output);
      const auto bytes = static_cast<double>(table.count * work.record_bytes);
      progress.encoded(bytes / ranks.size() / exchange.waves(), 0);
    });
    seconds.aggregate += stopwatch.lap();
  }

  overview.write(ranks, output);
  ranks.all_do([&] { output.finish_closing(); });
  share_summaries(ranks, table, records);
  seconds.aggregate += stopwatch.lap();
  std::uint64_t moved = exchange.rows_sent() * work.record_bytes;
  ranks.sum({&moved, 1});
  statistics.moved_bytes += moved;
}

}  // namespace

void write_tables(const Ranks& ranks, PartWork& work, StepFiles& output,
                  const WriteOptions& options, StepStatistics& statistics, StepProgress& progress) {
  for (TableWork& table : work.tables) {
    in_context([&] { return work.part->tables[table.number].title(); },
               [&] {
                 if (table.stored.empty())
                   return write_table(ranks, table, *work.part, output, options, statistics,
                                      progress);
                 Stopwatch stopwatch;
                 Table& copy = work.part->tables[table.number];
                 copy_table(ranks, table, copy, output, progress);
                 share_summaries(ranks, copy.info, copy.files);
                 statistics.seconds.aggregate += stopwatch.lap();
               });
    const std::optional<TableOverview>& overview = work.part->tables[table.number].overview;
    if (overview && ranks.rank() == 0) statistics.stored_bytes += overview->file.size;
  }
}

}  // namespace wavepatch::detail
