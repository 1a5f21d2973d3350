#include "writer/step/statistics.hpp"
#include "meshes/describe.hpp"

namespace wavepatch::detail {

void count_input(const PartWork& work, StepStatistics& statistics) {
  for (const FieldWork& field : work.fields) {
    const PatchGrid patches = work.patches(field);
    statistics.raw_bytes +=
        (patches.is_sparse() ? field.plan->totals.given_samples : patches.extent().volume()) *
        work.tuple_bytes(field);
    if (!field.is_moved)
      statistics.moved_bytes += field.plan->totals.moved_samples * work.tuple_bytes(field);
  }
  for (const TableWork& table : work.tables) {
    statistics.raw_bytes += work.part->tables[table.number].info.count * table.record_bytes;
  }
  for (const GivenChunks& chunks : work.chunks) statistics.raw_bytes += chunks.raw_bytes;
}

StepStatistics sum_up(const Ranks& ranks, const StepMetadata& step, StepStatistics mine) {
  mine.info = describe_step(step);
  ranks.sum({&mine.stored_bytes, 1});
  mine.stored_bytes += mine.info.stored_bytes;
  for (const NamedFile& file : list_files(*step.own)) {
    mine.largest_file_bytes = std::max(mine.largest_file_bytes, file.record->size);
  }
  const auto& [plan, distribute, encode, aggregate, commit, total] = mine.seconds;
  std::array all{plan,      distribute, encode,
                 aggregate, commit,     plan + distribute + encode + aggregate + commit};
  ranks.max(all);
  mine.seconds = {all[0], all[1], all[2], all[3], all[4], all[5]};
  return mine;
}

}  // namespace wavepatch::detail
