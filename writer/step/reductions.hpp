#pragma once

#include "core/codec/extremes.hpp"
#include "core/format/part.hpp"
#include "wavepatch/support/ranks.hpp"

// Gives every rank what the ranks know between them, of arrays and tables alike. Collective.
namespace wavepatch::detail {

void include_all_ranks(const Ranks& ranks, std::vector<Interval>& ranges);
void include_all_ranks(const Ranks& ranks, std::vector<Extremes>& extremes);

/// Only the rank that wrote a file has its sizes and checksum. The others have zeros.
void share_file_records(const Ranks& ranks, std::vector<FileRecord>& files);

}  // namespace wavepatch::detail
