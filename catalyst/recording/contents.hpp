#pragma once

#include <map>

#include "wavepatch/output_step.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::in_situ {

/// A checksum of each field and attribute of a step, by its description in a message. With them, a
/// call that repeats a step can be told from one that would lose data.
using Contents = std::map<std::string, std::uint64_t>;

/// Collective. Every rank's `step` declares the same fields and attributes.
Contents contents_of(const detail::Ranks& ranks, const OutputStep& step);

/// How a step's contents compare with those of an earlier one.
struct Changes {
  std::vector<std::string> added;
  std::vector<std::string> changed;
  std::vector<std::string> missing;
};

Changes changes_between(const Contents& earlier, const Contents& later);

}  // namespace wavepatch::in_situ
