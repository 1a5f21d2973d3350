#pragma once

#include "idx/write/block_files.hpp"
#include "wavepatch/idx_writer.hpp"

namespace wavepatch::idx {

/// A step whose files exist, and are still empty.
struct BlockWork {
  const detail::Ranks& ranks;
  const IdxOptions& options;
  const Header& header;
  const BlockPlan& plan;
  /// In the header's order of fields.
  std::vector<OwnSamples>& fields;
  BlockFiles& files;
  /// This rank's.
  IdxStatistics::Seconds& seconds;
};

/// In rounds, each of which gives a rank at most one portion to collect and write. Collective.
void write_aggregated(const BlockWork& work);
/// Each rank writes its own samples. Collective.
void write_directly(const BlockWork& work);

}  // namespace wavepatch::idx
