#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/format/step_log.hpp"
#include "core/format/version.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

constexpr const char* kManifestName = "manifest.json";
/// Ends each message about a lost or damaged manifest or log.
constexpr const char* kRepairHint = "; with no writer open, run `wavepatch repair` to rebuild it";

/// Replacing this small file is what commits a step.
struct Manifest {
  /// Names the step log. Adding a last step extends the log; any other change makes a new one.
  std::uint64_t log = 0;
  /// The log's lines that count. Any after them were never committed.
  std::int64_t steps = 0;
  Attributes attributes;
  /// Of the folder that this was written to, which tells the dataset from its copies.
  std::optional<std::uint64_t> inode{};
  /// The last few of those lines once more, for a copy whose log lags.
  std::vector<StepRecord> last_steps{};
  /// When it was written, in seconds since 1970.
  std::optional<std::uint64_t> written{};
  /// No step has a higher one. It rises only when such a step is committed.
  int version = kFormatVersion;
};

Bytes serialise(const Manifest& manifest);
Manifest parse_manifest(ByteSpan stored);

/// The empty file that a writer leaves when it closes a dataset with this log and so many steps.
std::string closed_mark_name(std::uint64_t log, std::int64_t steps);
/// A manifest without steps, from which `repair` gets the attributes that go with this log.
std::string attributes_copy_name(std::uint64_t log);

}  // namespace wavepatch::detail
