#include "writer/commit/store.hpp"

#include <algorithm>
#include <utility>

#include "wavepatch/support/checksum.hpp"
#include "writer/commit/folder.hpp"
#include "writer/commit/side_files.hpp"
#include "writer/commit/take_over.hpp"

namespace wavepatch::detail {
namespace {

/// As after `cp -al` or `cp -s`. Both datasets would add their next step at the same place in it.
bool is_shared(const fs::path& log) {
  std::error_code error;
  const std::uintmax_t links = fs::hard_link_count(log, error);
  return (!error && links > 1) || type_at(log) == fs::file_type::symlink;
}

/// Also deletes the shared parts that these steps began, since only committed steps pass parts on.
void delete_uncommitted(const fs::path& dataset, std::span<const StepRecord> steps,
                        std::span<const StepRecord> kept = {}) {
  delete_unused_shared_folders(dataset, shared_folders_begun_by(dataset, steps), kept);
  for (const StepRecord& record : steps) delete_step(dataset / record.directory());
}

}  // namespace

Store::Store(const fs::path& path, const WriteOptions& options)
    : path_(fs::absolute(path)), shown_path_(quote_path(path)), options_(options) {
  try {
    std::ignore = examine();
  } catch (const Error& error) {
    // It may be a writer at work that looks like damage. Under the lock that will show.
    if (error.kind() != ErrorKind::damaged || !path_exists(path_ / kWritersName)) throw;
  }
  if (options.keep > 0) require_deletable_steps(path_);
  for (fs::path missing = path_; !path_exists(missing); missing = missing.parent_path()) {
    if (missing.has_filename()) made_directories_.push_back(missing);
  }
  make_directories(path_);
  lock_.emplace(path_, shown_path_);
  try {
    if (!examine()) create();
    take_over(*lock_, path_, options_.sync);
    if (options.mode != Mode::append) overwritten_log_ = Committed(path_).manifest().log;
  } catch (const Error&) {
    lock_->confirm();  // If the lock is lost, that is the cause.
    throw;
  }
}

void Store::create() {
  const Manifest manifest{random_token(), 0, options_.attributes};
  publish_manifest(*lock_, path_, manifest, options_.sync);
  made_manifest_ = true;
  // Made now and renamed later, since cp tends to take older files first. An interrupted copy then
  // has the mark, which shows that its missing steps are a loss.
  mark_closed(path_, manifest, false);
  sync();
  for (const fs::path& made : made_directories_) {
    if (options_.sync) sync_directory(made.parent_path());
  }
}

bool Store::examine() const {
  if (!path_exists(path_)) return false;
  if (!path_exists(path_ / kManifestName)) {
    const bool folder = type_at(path_ / ".") == fs::file_type::directory;
    if (folder && holds_only_the_lock(path_)) return false;
    const std::vector<std::string> names = folder ? names_in(path_) : std::vector<std::string>();
    const auto is_ours = [](const std::string& name) {
      return name == "steps" || name == kManifestName || log_token(name);
    };
    if (std::none_of(names.begin(), names.end(), is_ours)) {
      fail(ErrorKind::exists, shown_path_,
           " exists and is not a wavepatch dataset, so it is left alone; choose another name");
    }
  }
  if (has_steps(path_) && options_.mode == Mode::create) {
    fail(ErrorKind::exists, shown_path_,
         " exists; append to it, overwrite it or choose another name");
  }
  return true;
}

Store::~Store() {
  try {
    if (std::exchange(series_, std::nullopt) && lock_->held()) {
      settle_journal(*lock_, path_, lock_->staging_folder(), options_.sync, IfStuck::fail);
    }
    const Manifest manifest = read_manifest_of(path_);
    lock_->confirm();
    if (manifest.steps == 0 && made_manifest_) {
      if (!read_journal(lock_->staging_folder())) remove_unused_dataset(manifest);
    } else if (manifest.inode && !is_copy(path_, manifest)) {
      mark_closed(path_, manifest, options_.sync);
    }
  } catch (const std::exception&) {
    return;  // To the next writer it looks as if this one had been killed.
  }
}

void Store::remove_unused_dataset(const Manifest& manifest) {
  remove_file(path_ / "steps");
  remove_log(path_, manifest.log);
  remove_file(path_ / closed_mark_name(manifest.log, 0));
  rename_file(path_ / kManifestName, lock_->staging_folder() / kNextManifestName);
  lock_.reset();
  remove_file(path_ / kWritersName);
  for (const fs::path& made : made_directories_) remove_file(made);
}

std::optional<std::int64_t> Store::last_step() const {
  const Committed committed(path_);
  if (!committed.last() || overwritten_log_ == committed.manifest().log) return std::nullopt;
  return committed.last()->step;
}

void Store::check_repeat(const Committed& committed, std::int64_t step, Repeat repeat) const {
  if (repeat != Repeat::refuse || overwritten_log_ == committed.manifest().log) return;
  if (committed.last() && step <= committed.last()->step && committed.has(step)) {
    fail(ErrorKind::exists, shown_path_, " already has step ", step,
         "; choose another number, or set repeat to replace or rewind");
  }
}

bool Store::exceeds_keep(std::int64_t steps) const {
  return options_.keep > 0 && steps > options_.keep;
}

void Store::drop_lowest_steps(Change& change) const {
  std::vector<StepRecord>& added = change.journal.added;
  std::vector<StepRecord>& kept = change.kept;
  auto first_added = added.begin();
  auto first_kept = kept.begin();
  while (exceeds_keep((added.end() - first_added) + (kept.end() - first_kept))) {
    if (first_kept != kept.end() && first_kept->step < first_added->step) {
      change.journal.replaced.push_back(*first_kept++);
    } else if (++first_added == added.end()) {
      reject(shown_path_, " is to keep only its last ", counted(options_.keep, "step"),
             " and goes up to step ", kept.back().step, ", so step ", added.back().step,
             " would be deleted at once; choose a higher number, set repeat to rewind, or "
             "overwrite the dataset");
    }
  }
  added.erase(added.begin(), first_added);
  kept.erase(kept.begin(), first_kept);
}

Store::Change Store::plan(const Committed& committed, std::vector<StepRecord> added,
                          std::int64_t first, Repeat repeat,
                          std::optional<std::uint64_t> new_log) const {
  Change change{{.old_log = committed.manifest().log, .added = std::move(added)},
                committed.manifest()};
  auto& [journal, after, kept] = change;
  const bool overwriting = overwritten_log_ == after.log;
  if (new_log || overwriting || (committed.last() && first <= committed.last()->step) ||
      exceeds_keep(after.steps + std::ssize(journal.added)) ||
      is_shared(path_ / log_name(after.log))) {
    for (const StepRecord& old : committed.all()) {
      const bool repeated =
          std::ranges::binary_search(journal.added, old.step, {}, &StepRecord::step);
      if (overwriting || (repeated && repeat == Repeat::replace)) {
        journal.replaced.push_back(old);
      } else if (old.step >= first && repeat == Repeat::rewind) {
        journal.rewound.push_back(old);
      } else {
        kept.push_back(old);
      }
    }
    drop_lowest_steps(change);
    after.log = new_log ? *new_log : random_token();
    after.steps = std::ssize(kept);
  }
  if (std::ssize(journal.added) > kMostLogLines - after.steps) {
    fail(ErrorKind::unsupported, shown_path_, " has ", after.steps, " steps, and the limit is ",
         kMostLogLines);
  }
  after.version = kFormatVersion;
  journal.new_log = after.log;
  journal.steps = after.steps += std::ssize(journal.added);
  if (overwriting) after.attributes.clear();
  for (const auto& [name, value] : options_.attributes) after.attributes[name] = value;
  return change;
}

fs::path Store::begin_step(std::int64_t step, Repeat repeat) {
  if (!series_)
    settle_journal(*lock_, path_, lock_->staging_folder(), options_.sync, IfStuck::leave);
  const Committed committed(path_);
  lock_->confirm();
  check_repeat(committed, step, repeat);
  const StepRecord record{.step = step, .token = random_token()};
  if (!series_) {
    write_journal(*lock_,
                  change_.emplace(plan(committed, {record}, step, repeat, std::nullopt)).journal);
  } else if (series_->whole.empty() || step > series_->whole.back().step) {
    extend_journal(*lock_, series_->begun.size(), record);
    series_->begun.push_back(record);
  } else {
    reject("the steps of a series must have rising numbers, but ", step, " follows ",
           series_->whole.back().step);
  }
  new_shared_parts_ = 0;
  fs::path directory = path_ / record_.emplace(record).directory();
  make_directories(directory);
  return directory;
}

StoredSharedPart Store::find_or_place_shared(std::uint64_t key) {
  if (!recent_shared_) {
    const Committed committed(path_);
    recent_shared_.emplace();
    // An overwritten dataset starts afresh.
    if (committed.last() && overwritten_log_ != committed.manifest().log) {
      recent_shared_->add(shared_parts_of(path_ / committed.last()->directory()), false);
    }
  }
  if (auto found = recent_shared_->find(path_, key)) return std::move(*found);
  const SharedReference reference{shared_folder_name(record_.value(), new_shared_parts_++)};
  if (series_) series_->shared_folders.insert(reference.folder);
  make_directories(path_ / reference.directory());
  return {reference.folder, {}};
}

std::uint64_t Store::commit(StepMetadata& step) {
  StepRecord& record = record_.value();
  const fs::path directory = path_ / record.directory();
  const std::uint64_t shared_bytes = finish_shared_parts(path_, step, options_.sync);
  const Bytes text = serialise(step);
  std::optional<RecentSharedParts> recent = recent_shared_;
  if (recent) {
    std::vector<SharedReference> used;
    for_each_shared(step, [&](const SharedReference& shared) { used.push_back(shared); });
    recent->add(used, true);
  }
  write_new_file(directory / kStepMetadataName, text, options_.sync);
  if (options_.sync) {
    sync_directory(directory);
    sync_directory(directory.parent_path());
  }
  record.time = step.time;
  record.metadata_checksum = checksum(text);
  if (series_) {
    add_to_series(record);
  } else {
    publish({record});
  }
  record_.reset();
  recent_shared_ = std::move(recent);
  return text.size() + shared_bytes;
}

void Store::publish(const std::vector<StepRecord>& added) {
  const auto& [journal, after, kept] = change_.value();
  std::vector<StepRecord> lines;
  std::ranges::merge(kept, added, std::back_inserter(lines), {}, &StepRecord::step,
                     &StepRecord::step);
  if (journal.new_log == journal.old_log) claim_copy(*lock_, path_, options_.sync);
  copy_attributes(*lock_, path_, after, options_.sync);
  write_log(path_, after.log, after.steps - std::ssize(lines), lines, options_.sync);
  publish_manifest(*lock_, path_, after, options_.sync);
  change_.reset();
}

void Store::remove(std::vector<StepRecord> removed, std::vector<StepRecord> kept) {
  // Its version stays, since no step is written.
  Manifest after = read_manifest_of(path_);
  const std::uint64_t old_log = std::exchange(after.log, random_token());
  after.steps = std::ssize(kept);
  Journal journal{old_log, after.log, after.steps, {}, std::move(removed)};
  change_ = Change{std::move(journal), std::move(after), std::move(kept)};
  try {
    // No new step shows that this journal is whole, so it must never be found cut short.
    replace_journal(*lock_, change_->journal);
    publish({});
  } catch (const Error&) {
    tidy();
    lock_->confirm();  // If the lock is lost, that is the cause.
    throw;
  }
  try {
    settle_journal(*lock_, path_, lock_->staging_folder(), options_.sync, IfStuck::fail);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::busy) return;  // The writer that took over deletes the rest.
    fail(error.kind(), "the steps are removed, but then this failed: ", error.what());
  }
}

void Store::sync() const {
  if (options_.sync && !series_) sync_directory(path_);
}

/// The writer that took over has tidied up, but this one may have written more files since.
void Store::withdraw_steps() {
  if (!change_) return;
  const Committed committed(path_);
  const std::vector<StepRecord>& added = change_->journal.added;
  const std::vector<StepRecord> listed = committed.all();
  if (!added.empty() && std::ranges::count(listed, added[0].token, &StepRecord::token) > 0) return;
  delete_uncommitted(path_, added, listed);
  if (change_->after.log != committed.manifest().log) remove_log(path_, change_->after.log);
}

bool Store::tidy() noexcept {
  bool held = true;
  try {
    held = lock_->held();
    if (series_) {
      if (record_) delete_uncommitted(path_, {&*record_, 1});
      delete_dropped_steps();
    } else if (held) {
      settle_journal(*lock_, path_, lock_->staging_folder(), options_.sync, IfStuck::fail);
    } else {
      withdraw_steps();
    }
  } catch (const std::exception&) {
    return held;
  }
  return held;
}

}  // namespace wavepatch::detail
