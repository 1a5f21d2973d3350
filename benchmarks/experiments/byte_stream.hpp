#pragma once

#include <filesystem>
#include <vector>

#include "wavepatch/mpi.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::cli::bench {

/// All ranks' buffers, one after the other, and the ways to write them. File f holds the bytes from
/// cuts[f] to cuts[f + 1]. All functions are collective, but for the cuts.
class ByteStream {
 public:
  using Cuts = std::vector<std::uint64_t>;

  /// `sizes` is by rank, and the same on all. The ranks have to outlive the stream.
  ByteStream(const detail::Ranks& ranks, const std::vector<std::uint64_t>& sizes, bool sync);

  /// For groups of consecutive ranks that have a file each.
  [[nodiscard]] Cuts cuts_between_ranks(int files) const;
  [[nodiscard]] int group_of_rank(int files) const;

  void write_file_per_process(const std::filesystem::path& folder) const;
  /// `group` has the ranks of this one's group.
  void write_collectively(const std::filesystem::path& folder, int files, MPI_Comm group) const;
  /// As the writer does: an aggregator takes in one window of its file while it writes another.
  void write_aggregated(const std::filesystem::path& folder, const Cuts& cuts,
                        std::uint64_t window) const;

  /// Throws unless the files have their sizes, and each rank's bytes.
  void check(const std::filesystem::path& folder, const Cuts& cuts) const;

 private:
  /// This rank's bytes between two places in the stream.
  [[nodiscard]] detail::ByteSpan own_part(std::uint64_t first, std::uint64_t end) const;
  [[nodiscard]] std::uint64_t own_start() const { return starts_[ranks_.rank()]; }
  [[nodiscard]] int first_rank_of(int group, int files) const;

  const detail::Ranks& ranks_;
  bool sync_;
  Cuts starts_{0};
  detail::Bytes mine_;
};

}  // namespace wavepatch::cli::bench
