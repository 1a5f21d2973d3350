#pragma once

#include "writer/plan/coverage.hpp"
#include "writer/ranks/post.hpp"

// The balanced distribution, where no rank knows of all patches.
namespace wavepatch::detail {

/// A patch that needs an owner, as its home knows it.
struct Vacancy {
  static constexpr int kMostCandidates = 4;

  std::int32_t home = 0;
  std::int32_t samples = 0;
  /// The sharers with the largest parts. Further entries have no samples.
  std::array<PatchShare, kMostCandidates> candidates{};

  /// `shares` go by rank, and are not empty.
  Vacancy(std::int32_t its_home, std::int64_t patch, std::int64_t its_samples,
          std::span<const PatchShare> shares);
};

/// Returns the owner of each vacancy. Collective. A patch that lies on one rank stays there. Others
/// are offered to their candidates in turn, who accept until they have the mean number of samples,
/// rounded up to whole patches. What is left goes to any ranks that have less than the mean.
std::vector<std::int32_t> fill_vacancies(Post& post, std::span<const Vacancy> vacancies,
                                         std::int64_t whole_patch);

}  // namespace wavepatch::detail
