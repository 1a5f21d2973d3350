#pragma once

#include "wavepatch/support/ranks.hpp"
#include "wavepatch/write_options.hpp"
#include "writer/step/table_work.hpp"

namespace wavepatch::detail {

/// Which of this rank's rows go to which file. It takes two bytes a row.
struct Routes {
  /// Rows of one segment.
  struct Group {
    const Segment* segment;
    std::span<const std::uint16_t> chosen;
  };
  struct File {
    /// Over all ranks; never 0.
    std::int64_t count = 0;
    int senders = 0;
    std::int64_t own_count = 0;
    std::vector<Group> own{};
  };

  std::vector<File> files;
  /// What the groups point into.
  Buffer indices;
};

/// Cuts space into a box per file, for a table of `count` rows in all. Collective.
Routes route_rows(const Ranks& ranks, const TableWork& work, std::int64_t count,
                  const WriteOptions& options);

}  // namespace wavepatch::detail
