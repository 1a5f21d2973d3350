#pragma once

#include "cli/particles/selection.hpp"
#include "cli/progress.hpp"
#include "writer/files/shared_files.hpp"

namespace wavepatch::cli {

/// What extracting particles to files works from.
struct ParticleExtraction {
  const detail::Ranks& ranks;
  const Arguments& arguments;
  const ParticleSelection& selection;
  double time;
  Progress& progress;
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

// Their files appear only once they are whole. Collective.
ParticleOutput write_particle_folder(const ParticleExtraction& work);
ParticleOutput write_vtp_file(const ParticleExtraction& work);

}  // namespace wavepatch::cli
