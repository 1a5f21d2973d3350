#pragma once

#include "convert/dataset/particle_selection.hpp"
#include "convert/pipeline/file_format.hpp"
#include "writer/files/shared_files.hpp"

namespace wavepatch::convert {

/// What extracting particles to files works from.
struct ParticleExtraction {
  const detail::Ranks& ranks;
  const Request& request;
  const ParticleSelection& selection;
  const Progress& progress;
};

struct ParticleOutput {
  std::int64_t count = 0;
  std::vector<std::string> files;
  /// The user's own .npy files in a folder, which stay. On rank 0.
  std::vector<std::string> kept_files{};
};

/// Particles that are read in shares.
struct ParticleRows {
  /// The position is first, unless there are none at all.
  std::vector<FieldInfo> fields;
  /// There are about this many at most.
  std::int64_t most = 0;
  std::function<Particles(int part, int parts)> read;
};

ParticleRows rows_of(const ParticleSelection& selection);

/// Writes each field to the file of its number, packed, from `offset` on, and returns the number
/// of particles. Each rank holds about --buffer-bytes of them at a time. Collective.
std::int64_t write_columns(const detail::Ranks& ranks, const Request& request,
                           const ParticleRows& rows, detail::SharedFiles& files,
                           std::uint64_t offset, const Progress& progress);

/// Selects the particles of a dataset, and has `write` put them into files. Collective.
Summary extract_particles(const Job& job, const InputSource& source,
                          const std::function<ParticleOutput(const ParticleExtraction&)>& write);

}  // namespace wavepatch::convert
