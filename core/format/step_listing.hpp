#pragma once

#include "core/format/dataset_files.hpp"
#include "core/format/manifest.hpp"

// Which steps a dataset has. A copy that was made while it grew has a manifest, a log and step
// folders from different moments, and then its steps end with the last one that is whole.
namespace wavepatch::detail {

struct StepListing {
  /// Gives a line for each step, whether or not the log has it.
  StepLog::Read read{};
  std::int64_t steps = 0;
  /// A writer cannot add to the log as it is.
  bool needs_new_log = false;
  // Damage that costs no step, and that copying does not explain.
  bool log_is_short = false;
  bool manifest_is_old = false;
};

/// `files` outlives the listing.
StepListing list_steps(DatasetFiles& files, const Manifest& manifest);
/// The same for reading. Where nothing speaks against it, the manifest is taken at its word.
StepListing list_steps_quickly(DatasetFiles& files, const Manifest& manifest);

/// Whether the manifest came here just after it was written, which explains why it counts steps
/// that the copy lacks. Otherwise the copying was cut short. Never true on a web server.
bool was_copied_while_growing(const DatasetFiles& files, const Manifest& manifest);

}  // namespace wavepatch::detail
