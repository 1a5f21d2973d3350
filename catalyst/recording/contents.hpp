#pragma once

#include <map>

#include "wavepatch/output_step.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::in_situ {

/// The fields and attributes of a step, perhaps with checksums. With those, a call that repeats the
/// last step's data can be told from one that has new data.
using Contents = std::map<std::string, std::optional<std::uint64_t>>;

/// Collective. Every rank's `step` declares the same fields and attributes. Checksums cost a pass
/// over the data.
Contents contents_of(const detail::Ranks& ranks, const OutputStep& step, bool with_checksums);

/// How a step's contents compare with those of an earlier one.
struct Changes {
  /// Something is new or different, or there are no checksums to tell.
  bool brings_more = false;
  bool lacks_some = false;
};

Changes changes_between(const Contents& earlier, const Contents& later);

}  // namespace wavepatch::in_situ
