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
  double time;
  const Progress& progress;
};

struct ParticleOutput {
  std::int64_t count = 0;
  std::vector<std::string> files;
  /// The user's own .npy files in a folder, which stay. On rank 0.
  std::vector<std::string> kept_files{};
};

/// Writes each selected field to the file of its number, packed, from `offset` on, and returns the
/// number of particles. Each rank holds about --buffer-bytes of them at a time. Collective.
std::int64_t write_columns(const ParticleExtraction& work, detail::SharedFiles& files,
                           std::uint64_t offset);

/// Selects the particles of a dataset, and has `write` put them into files. Collective.
Summary extract_particles(const Job& job, const InputSource& source,
                          ParticleOutput (*write)(const ParticleExtraction&));

}  // namespace wavepatch::convert
