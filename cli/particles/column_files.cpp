#include "cli/particles/column_files.hpp"

#include <numeric>

#include "core/util/file.hpp"

namespace wavepatch::cli {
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
  const std::int64_t each = std::max(work.arguments.write.buffer_bytes / particle_bytes, kFewest);
  return static_cast<int>(std::min<std::int64_t>(
      work.selection.most() / each / work.ranks.size() + 1, INT32_MAX / work.ranks.size()));
}

}  // namespace

std::int64_t write_columns(const ParticleExtraction& work, const std::vector<std::string>& paths,
                           std::uint64_t offset) {
  if (paths.empty()) return 0;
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
    ranks.all_do([&] {
      for (std::size_t i = 0; i < paths.size() && mine.count > 0; ++i) {
        const Bytes& values = mine.columns[i].bytes;
        File file(paths[i], File::Access::update);
        file.write(offset + first * (values.size() / mine.count), values);
        file.close(false);
      }
    });
    written = std::reduce(counts.begin(), counts.end(), written);
    work.progress.show((round + 1.0) / rounds);
  }
  return static_cast<std::int64_t>(written);
}

}  // namespace wavepatch::cli
