#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "idx/write/own_samples.hpp"
#include "wavepatch/idx_writer.hpp"
#include "writer/files/shared_files.hpp"

namespace wavepatch::idx {

/// The block files of one step. Every rank keeps track of where each of them ends.
class BlockFiles {
 public:
  /// The ranks share the making of the files, in `folder`. Collective.
  BlockFiles(const detail::Ranks& ranks, const Header& header, const BlockPlan& plan,
             std::filesystem::path folder, const IdxOptions& options);

  /// Where a portion of that stored size goes. All ranks call this for each portion, in order.
  std::uint64_t allot(const Portion& portion, std::uint64_t bytes);

  /// Enters the portion's blocks, which have these sizes, in the table, and writes `payload`.
  void write_blocks(const Portion& portion, std::uint64_t offset,
                    std::span<const std::uint32_t> sizes, detail::ByteSpan payload);
  /// Writes each run of the parcel separately.
  void write_runs(const Portion& portion, std::uint64_t offset, const Parcel& parcel);

  /// The two above are called from `write_part`, as for SharedFiles. Collective.
  void in_parts(std::size_t count, const std::function<void(std::size_t)>& write_part) {
    shared_.in_parts(count, write_part);
  }
  /// Collective.
  void close() { shared_.close(sync_); }

  [[nodiscard]] std::uint64_t stored_bytes() const;
  /// Of samples, by this rank.
  [[nodiscard]] std::uint64_t writes() const { return writes_; }

 private:
  [[nodiscard]] std::filesystem::path path_of(int file) const;

  const Header& header_;
  const BlockPlan& plan_;
  std::filesystem::path folder_;
  bool sync_;
  detail::SharedFiles shared_;
  std::vector<std::uint64_t> ends_;
  std::uint64_t writes_ = 0;
};

}  // namespace wavepatch::idx
