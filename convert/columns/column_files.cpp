#include "convert/columns/column_files.hpp"

#include <numeric>

#include "convert/pipeline/input_source.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// The shares are regions of space, not stretches of the level-of-detail order: those would each
/// decode the finest chunks of the whole set again.
int count_rounds(const ParticleRows& rows, const Request& request, int ranks) {
  // A smaller share would still decode a whole leaf.
  constexpr std::int64_t kFewest = 4096;
  std::int64_t particle_bytes = 0;
  for (const FieldInfo& field : rows.fields) {
    particle_bytes += static_cast<std::int64_t>(size_of(field.type)) * field.components;
  }
  const std::int64_t each = std::max(request.write.buffer_bytes / particle_bytes, kFewest);
  return static_cast<int>(std::min<std::int64_t>(rows.most / each / ranks + 1, INT32_MAX / ranks));
}

}  // namespace

ParticleRows rows_of(const ParticleSelection& selection) {
  return {selection.fields, selection.fields.empty() ? 0 : selection.most(),
          [selection](int part, int parts) { return selection.read(part, parts); }};
}

std::int64_t write_columns(const Ranks& ranks, const Request& request, const ParticleRows& rows,
                           SharedFiles& files, std::uint64_t offset, const Progress& progress) {
  if (rows.fields.empty()) return 0;
  const int rounds = count_rounds(rows, request, ranks.size());
  std::uint64_t written = 0;
  for (int round = 0; round < rounds; ++round) {
    Particles mine;
    ranks.all_do([&] { mine = rows.read(ranks.rank() * rounds + round, ranks.size() * rounds); });
    std::vector<std::uint64_t> counts(ranks.size());
    counts[ranks.rank()] = mine.count;
    ranks.sum(counts);
    const std::uint64_t first = std::reduce(counts.begin(), counts.begin() + ranks.rank(), written);
    files.in_parts(mine.count > 0 ? rows.fields.size() : 0, [&](std::size_t i) {
      const Bytes& values = mine.columns[i].bytes;
      files.write(static_cast<int>(i), offset + first * (values.size() / mine.count), values);
    });
    written = std::reduce(counts.begin(), counts.end(), written);
    progress((round + 1.0) / rounds);
  }
  return static_cast<std::int64_t>(written);
}

Summary extract_particles(const Job& job, const InputSource& source,
                          const std::function<ParticleOutput(const ParticleExtraction&)>& write) {
  const Request& request = job.request;
  std::optional<Step> step;
  std::optional<ParticleSelection> selection;
  job.ranks.all_do([&] {
    step = source.dataset()->step(source.steps()[0]);
    selection = select_particles(step->particles(request.particles.value_or("")), request,
                                 request.bounds, request.fields);
  });
  const ParticleOutput output = write({job.ranks, request, *selection, job.progress});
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
