#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/format/manifest.hpp"
#include "core/format/step_log.hpp"
#include "writer/commit/lock.hpp"

namespace wavepatch::detail {

/// Runs `work`, and reports a file that it finds missing or damaged as a case for `repair`.
template <class Work>
auto or_advise_repair(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged && error.kind() != ErrorKind::not_found) throw;
    const std::string_view cause = error.what();
    fail(ErrorKind::damaged, cause, cause.ends_with(kRepairHint) ? "" : kRepairHint);
  }
}

/// A dataset's manifest and log, as they are on disk. Unlike a reader it passes over no damage that
/// it meets, since a step that it missed would be dropped. Its errors name `wavepatch repair`.
class Committed {
 public:
  explicit Committed(const fs::path& dataset);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] const std::optional<StepRecord>& last() const { return last_; }
  [[nodiscard]] std::vector<StepRecord> all() const;
  [[nodiscard]] bool has(std::int64_t step) const;

 private:
  Manifest manifest_;
  StepLog log_;
  std::optional<StepRecord> last_;
};

Manifest read_manifest_of(const fs::path& dataset);
/// True if the manifest was written to another folder.
bool is_copy(const fs::path& dataset, const Manifest& manifest);

/// Writes `records` as the lines from `first_line` on.
void write_log(const fs::path& dataset, std::uint64_t log, std::int64_t first_line,
               std::span<const StepRecord> records, bool sync);

/// Replaces `file` in one atomic step, unless the lock is lost. That step is the last, so it is for
/// the caller to sync the file's folder.
void replace_file(const WriterLock& lock, const fs::path& file, ByteSpan bytes, bool sync);
/// In the same way, once the log is written. It sets the manifest's inode and last steps.
void publish_manifest(const WriterLock& lock, const fs::path& dataset, Manifest manifest,
                      bool sync);

}  // namespace wavepatch::detail
