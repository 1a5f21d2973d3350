#include "writer/commit/take_over.hpp"

#include "core/format/step_listing.hpp"
#include "core/format/step_metadata.hpp"
#include "writer/commit/journal.hpp"
#include "writer/commit/local_files.hpp"
#include "writer/commit/side_files.hpp"

namespace wavepatch::detail {
namespace {

/// Commits the listed steps with a new log. Earlier journals are about the old one, and so are
/// void.
void renew_log(const WriterLock& lock, const fs::path& dataset, const Manifest& old,
               const StepListing& listing, bool sync) {
  constexpr std::uint64_t kBytesPerWrite = kLogLineSize << 14;
  Manifest renewed{random_token(), listing.steps, old.attributes};
  // Steps that the old manifest does not count may be of a later version.
  if (listing.steps <= old.steps) {
    renewed.version = old.version;
  } else {
    renewed.attributes = read_attributes_copy(dataset, old.log).value_or(old.attributes);
  }
  write_journal(lock, {old.log, renewed.log, renewed.steps});
  if (renewed.steps > 0) {
    copy_attributes(lock, dataset, renewed, sync);
    File log(dataset / log_name(renewed.log), File::Access::create);
    for (std::uint64_t offset = 0, size = renewed.steps * kLogLineSize; offset < size;) {
      Bytes lines(std::min(size - offset, kBytesPerWrite));
      listing.read(offset, lines);
      log.write(offset, lines);
      offset += lines.size();
    }
    log.close(sync);
    if (sync) sync_directory(dataset);
  }
  publish_manifest(lock, dataset, renewed, sync);
  settle_journal(lock, dataset, lock.staging_folder(), sync, IfStuck::leave);
}

/// A copy may have the journal of a step that was committed a moment later. That must not undo it.
bool would_undo_a_copied_step(const fs::path& dataset, const Manifest& manifest,
                              const fs::path& staging) {
  const std::optional<Journal> journal = read_journal(staging);
  return journal && is_copy(dataset, manifest) && journal->old_log == journal->new_log &&
         !journal->has_happened(manifest) && !journal->added.empty() &&
         path_exists(dataset / journal->added[0].directory() / kStepMetadataName);
}

/// A copy may also have the manifest from before a commit and the folders from after it. Undoing
/// that commit would delete the new steps, though the old ones are gone.
bool was_copied_during_a_deletion(const fs::path& dataset, const Manifest& manifest,
                                  const fs::path& staging) {
  const std::optional<Journal> journal = read_journal(staging);
  if (!journal || !is_copy(dataset, manifest) || manifest.log != journal->old_log) return false;
  const auto is_there = [&](const StepRecord& record) {
    return path_exists(dataset / record.directory() / kStepMetadataName);
  };
  return !journal->added.empty() && is_there(journal->added[0]) &&
         !std::ranges::all_of(journal->deleted_old_steps(), is_there);
}

StepListing list_steps_to_change(const fs::path& dataset, LocalFiles& files,
                                 const Manifest& manifest) {
  StepListing listing = list_steps(files, manifest);
  if (listing.steps < manifest.steps && !was_copied_while_growing(files, manifest)) {
    fail(ErrorKind::damaged, quote_path(dataset), " is an unfinished copy, with ", listing.steps,
         " of its ", manifest.steps,
         " steps; copy the rest, or run `wavepatch repair` to go on without them");
  }
  return listing;
}

}  // namespace

std::vector<StepRecord> steps_after_taking_over(const fs::path& dataset) {
  return or_advise_repair([&] {
    LocalFiles files(dataset);
    const Manifest manifest = read_manifest_of(dataset);
    const StepListing listing = list_steps_to_change(dataset, files, manifest);
    return StepLog(files.locate(log_name(manifest.log)), listing.steps, listing.read).all();
  });
}

bool has_steps(const fs::path& dataset) {
  return or_advise_repair([&] {
    LocalFiles files(dataset);
    const Manifest manifest = read_manifest_of(dataset);
    const StepListing listing = list_steps_quickly(files, manifest);
    if (listing.steps == 0) return false;
    const StepLog log(files.locate(log_name(manifest.log)), listing.steps, listing.read);
    std::ignore = log.at(listing.steps - 1);
    return true;
  });
}

void take_over(const WriterLock& lock, const fs::path& dataset, bool sync) {
  LocalFiles files(dataset);
  const std::vector<fs::path> fenced = lock.fenced_folders();
  const Manifest manifest = read_manifest_of(dataset);
  for (const fs::path& staging : fenced) {
    if (!was_copied_during_a_deletion(dataset, manifest, staging)) continue;
    fail(
        ErrorKind::damaged, quote_path(dataset),
        " was copied while old steps were being deleted; copy it again, or run `wavepatch repair`");
  }
  const StepListing listing = list_steps_to_change(dataset, files, manifest);
  const bool renews_first =
      listing.needs_new_log || std::ranges::any_of(fenced, [&](const fs::path& staging) {
        return would_undo_a_copied_step(dataset, manifest, staging);
      });
  if (renews_first) renew_log(lock, dataset, manifest, listing, sync);
  if (fenced.empty()) return;
  for (const fs::path& staging : fenced)
    settle_journal(lock, dataset, staging, sync, IfStuck::leave);
  // A writer that was only stalled may yet write a line into its log, so that gets a new name.
  if (!renews_first) renew_log(lock, dataset, manifest, listing, sync);
  lock.remove_fenced_folders();
}

void claim_copy(const WriterLock& lock, const fs::path& dataset, bool sync) {
  const Manifest manifest = read_manifest_of(dataset);
  if (!is_copy(dataset, manifest)) return;
  publish_manifest(lock, dataset, manifest, sync);
  if (sync) sync_directory(dataset);
}

}  // namespace wavepatch::detail
