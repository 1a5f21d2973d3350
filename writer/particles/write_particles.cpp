#include "writer/particles/write_particles.hpp"

#include "core/format/limits.hpp"
#include "core/util/parallel.hpp"
#include "core/util/stopwatch.hpp"
#include "writer/particles/exchange.hpp"
#include "writer/particles/file_writer.hpp"
#include "writer/particles/tolerances.hpp"
#include "writer/patches/ranges.hpp"

namespace wavepatch::detail {
namespace {

/// Each rank knows of the files that it wrote.
void share_summaries(const Ranks& ranks, ParticleSetInfo& set, std::vector<FileRecord>& records) {
  std::vector<std::uint64_t*> numbers;
  std::vector<Interval*> ranges;
  for (FieldInfo& field : set.fields) {
    numbers.push_back(&field.stored_bytes);
    for (Interval& range : field.range) ranges.push_back(&range);
    ranges.push_back(&field.magnitude_range);
  }
  for (ParticleFileInfo& file : set.files) {
    for (Interval& range : file.box) ranges.push_back(&range);
  }
  for (FileRecord& file : records) {
    numbers.insert(numbers.end(), {&file.size, &file.directory_size, &file.directory_checksum});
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
}

void write_set(const Ranks& ranks, ParticleWork& work, StepMetadata& step, StepFiles& output,
               const WriteOptions& options, StepStatistics& statistics) {
  Stopwatch stopwatch;
  StepStatistics::Seconds& seconds = statistics.seconds;
  ParticleSetInfo& set = step.info.particles[work.set];
  resolve_tolerances(ranks, work, set);
  if (set.count == 0) return;
  const Routes routes = route_particles(ranks, work, set.count, options);
  for (const Routes::File& file : routes.files) set.files.push_back({file.count});
  std::vector<FileRecord>& records = step.particle_files[work.set];
  records.resize(set.files.size());
  seconds.plan += stopwatch.lap();

  ParticleExchange exchange(ranks, work, routes, options.buffer_bytes);
  ParticleFileWriter writer(work, set, options.threads > 0 ? options.threads : available_cores());
  for (int wave = 0; wave < exchange.waves(); ++wave) {
    const std::optional<int> file = exchange.run(wave);
    seconds.distribute += stopwatch.lap();
    ranks.all_do([&] {
      if (file) writer.encode(*file, exchange.records());
      seconds.encode += stopwatch.lap();
      if (file) records[*file] = writer.write(*file, output);
      if (options.progress && step.info.grids.empty()) {
        const double done = work.set + (wave + 1.0) / exchange.waves();
        options.progress(done / static_cast<double>(step.info.particles.size()));
      }
    });
    seconds.aggregate += stopwatch.lap();
  }

  share_summaries(ranks, set, records);
  for (std::size_t file = 0; file < records.size(); ++file) {
    step.info.stored_bytes += set.files[file].stored_bytes = records[file].size;
    ++step.info.files;
  }
  std::uint64_t moved = exchange.particles_sent() * work.record_bytes;
  ranks.sum({&moved, 1});
  statistics.moved_bytes += moved;
}

}  // namespace

void write_particles(const Ranks& ranks, StepWork& work, StepFiles& output,
                     const WriteOptions& options, StepStatistics& statistics) {
  for (ParticleWork& set : work.particles) {
    in_context([&] { return describe_set(work.metadata.info.particles[set.set].name); },
               [&] { write_set(ranks, set, work.metadata, output, options, statistics); });
  }
}

}  // namespace wavepatch::detail
