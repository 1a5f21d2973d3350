#include "writer/step/statistics.hpp"

namespace wavepatch::detail {

void count_input(const StepWork& work, StepStatistics& statistics) {
  for (const FieldWork& field : work.fields) {
    statistics.raw_bytes += work.patches(field).extent().volume() * work.tuple_bytes(field);
    statistics.moved_bytes += field.plan->assignment.moved_samples * work.tuple_bytes(field);
  }
  for (const ParticleWork& set : work.particles) {
    statistics.raw_bytes += work.metadata.info.particles[set.set].count * set.record_bytes;
  }
}

StepStatistics sum_up(const Ranks& ranks, const StepMetadata& step, StepStatistics mine) {
  mine.info = step.info;
  ranks.sum({&mine.stored_bytes, 1});
  mine.stored_bytes += step.info.stored_bytes;
  const auto include = [&](const std::vector<FileRecord>& files) {
    for (const FileRecord& file : files) {
      mine.largest_file_bytes = std::max(mine.largest_file_bytes, file.size);
    }
  };
  include(step.files);
  for (const std::vector<FileRecord>& files : step.particle_files) include(files);
  const auto& [plan, distribute, encode, aggregate, commit, total] = mine.seconds;
  std::array all{plan,      distribute, encode,
                 aggregate, commit,     plan + distribute + encode + aggregate + commit};
  ranks.max(all);
  mine.seconds = {all[0], all[1], all[2], all[3], all[4], all[5]};
  return mine;
}

}  // namespace wavepatch::detail
