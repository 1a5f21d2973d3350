#include "convert/columns/column_files.hpp"

#include <numeric>

#include "convert/pipeline/input_source.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// The shares are regions of space, not stretches of the level-of-detail order: those would each
/// decode the finest chunks of the whole set again.
int count_rounds(const ParticleExtraction& work) {
  // A smaller share would still decode a whole leaf.
  constexpr std::int64_t kFewest = 4096;
  std::int64_t particle_bytes = 0;
  for (const FieldInfo& field : work.selection.fields) {
    particle_bytes += static_cast<std::int64_t>(size_of(field.type)) * field.components;
  }
  const std::int64_t each = std::max(work.request.write.buffer_bytes / particle_bytes, kFewest);
  return static_cast<int>(std::min<std::int64_t>(
      work.selection.most() / each / work.ranks.size() + 1, INT32_MAX / work.ranks.size()));
}

}  // namespace

std::int64_t write_columns(const ParticleExtraction& work, SharedFiles& files,
                           std::uint64_t offset) {
  if (work.selection.fields.empty()) return 0;
  const Ranks& ranks = work.ranks;
  const int rounds = count_rounds(work);
  std::uint64_t written = 0;
  for (int round = 0; round < rounds; ++round) {
    Particles mine;
    ranks.all_do(
        [&] { mine = work.selection.read(ranks.rank() * rounds + round, ranks.size() * rounds); });
    std::vector<std::uint64_t> counts(ranks.size());
    counts[ranks.rank()] = mine.count;
    ranks.sum(counts);
    const std::uint64_t first = std::reduce(counts.begin(), counts.begin() + ranks.rank(), written);
    files.in_parts(mine.count > 0 ? work.selection.fields.size() : 0, [&](std::size_t i) {
      const Bytes& values = mine.columns[i].bytes;
      files.write(static_cast<int>(i), offset + first * (values.size() / mine.count), values);
    });
    written = std::reduce(counts.begin(), counts.end(), written);
    work.progress((round + 1.0) / rounds);
  }
  return static_cast<std::int64_t>(written);
}

Summary extract_particles(const Job& job, const InputSource& source,
                          ParticleOutput (*write)(const ParticleExtraction&)) {
  const Request& request = job.request;
  std::optional<Step> step;
  std::optional<ParticleSelection> selection;
  job.ranks.all_do([&] {
    step = source.dataset()->step(source.steps()[0]);
    selection = select_particles(step->particles(request.particles.value_or("")), request,
                                 request.bounds, request.fields);
  });
  const ParticleOutput output =
      write({job.ranks, request, *selection, step->info().time, job.progress});
  const ParticleSetInfo& set = selection->set.info();
  const std::string kept =
      output.kept_files.empty()
          ? ""
          : concat("; kept ", counted(std::ssize(output.kept_files), "other .npy file"));
  return {{{"step", step->info().step},
           {"particles", set.name},
           {"count", output.count},
           {"fields", selection->query.fields},
           {"files", output.files},
           {"kept_files", output.kept_files}},
          concat("step ", step->info().step, ", ", output.count, " of the ",
                 counted(set.count, "particle"), " of ", quote(set.name), ", ",
                 counted(std::ssize(selection->fields), "field"), kept)};
}

}  // namespace wavepatch::convert
