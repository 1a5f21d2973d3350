#include "writer/commit/store.hpp"

#include <algorithm>

#include "core/util/checksum.hpp"
#include "writer/commit/folder.hpp"
#include "writer/commit/journal.hpp"

namespace wavepatch::detail {
namespace {

/// As after `cp -al` or `cp -s`. Both datasets would add their next step at the same place in it.
bool is_shared(const fs::path& log) {
  std::error_code error;
  const std::uintmax_t links = fs::hard_link_count(log, error);
  return (!error && links > 1) || type_at(log) == fs::file_type::symlink;
}

}  // namespace

Store::Store(const fs::path& path, const WriteOptions& options)
    : path_(fs::absolute(path)), shown_path_(quote(path.string())), options_(options) {
  try {
    std::ignore = examine();
  } catch (const Error& error) {
    // It may be a writer at work that looks like damage. Under the lock that will show.
    if (error.kind() != ErrorKind::damaged || !path_exists(path_ / kWritersName)) throw;
  }
  for (fs::path missing = path_; !path_exists(missing); missing = missing.parent_path()) {
    if (missing.has_filename()) made_directories_.push_back(missing);
  }
  make_directories(path_);
  lock_.emplace(path_, shown_path_);
  try {
    if (!examine()) create();
    Committed(path_).expect_current();
    take_over();
    if (options.mode != Mode::append) doomed_log_ = Committed(path_).manifest().log;
  } catch (const Error&) {
    lock_->confirm();  // If the lock is lost, that is the cause.
    throw;
  }
}

void Store::create() {
  publish_manifest(*lock_, path_, {random_token(), 0, options_.attributes}, options_.sync);
  made_manifest_ = true;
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
  if (Committed(path_).last() && options_.mode == Mode::create) {
    fail(ErrorKind::exists, shown_path_,
         " exists; append to it, overwrite it or choose another name");
  }
  return true;
}

void Store::take_over() {
  const std::vector<fs::path> fenced = lock_->fenced_desks();
  if (fenced.empty()) return;
  for (const fs::path& desk : fenced) {
    settle_journal(*lock_, path_, desk, options_.sync, IfStuck::leave);
  }
  // A writer that was only stalled may yet write a line into its log, so that gets a new name.
  const Manifest old = Committed(path_).manifest();
  const Manifest renewed{random_token(), old.steps, old.attributes};
  write_journal(*lock_, {old.log, renewed.log, renewed.steps});
  if (old.steps > 0) {
    Bytes lines(old.steps * kLogLineSize);
    File(path_ / log_name(old.log), File::Access::read).read(0, lines);
    write_new_file(path_ / log_name(renewed.log), lines, options_.sync);
    sync();
  }
  publish_manifest(*lock_, path_, renewed, options_.sync);
  settle_journal(*lock_, path_, lock_->desk(), options_.sync, IfStuck::leave);
  lock_->remove_fenced_desks();
}

Store::~Store() {
  try {
    if (!made_manifest_) return;
    const Manifest manifest = read_manifest_of(path_);
    if (manifest.steps > 0 || read_journal(lock_->desk())) return;
    lock_->confirm();
    remove_file(path_ / "steps");
    remove_file(path_ / log_name(manifest.log));
    rename_file(path_ / kManifestName, lock_->desk() / kNextManifestName);
    lock_.reset();
    remove_file(path_ / kWritersName);
    for (const fs::path& made : made_directories_) remove_file(made);
  } catch (const std::exception&) {
    return;  // What stays has no steps, and any writer may take it over.
  }
}

std::optional<std::int64_t> Store::last_step() const {
  const Committed committed(path_);
  if (!committed.last() || doomed_log_ == committed.manifest().log) return std::nullopt;
  return committed.last()->step;
}

fs::path Store::begin_step(std::int64_t step, Repeat repeat) {
  settle_journal(*lock_, path_, lock_->desk(), options_.sync, IfStuck::leave);
  const Committed committed(path_);
  lock_->confirm();
  after_ = committed.manifest();
  kept_.clear();
  Journal journal{.old_log = after_.log, .added = {{.step = step, .token = random_token()}}};

  const bool overwriting = doomed_log_ == after_.log;
  if (overwriting || (committed.last() && step <= committed.last()->step) ||
      is_shared(path_ / log_name(after_.log))) {
    for (const StepRecord& old : committed.all()) {
      if (overwriting || (old.step == step && repeat == Repeat::replace)) {
        journal.replaced.push_back(old);
      } else if (old.step >= step && repeat == Repeat::rewind) {
        journal.rewound.push_back(old);
      } else if (old.step == step) {
        fail(ErrorKind::exists, shown_path_, " already has step ", step,
             "; choose another number, or set repeat to replace or rewind");
      } else {
        kept_.push_back(old);
      }
    }
    after_.log = random_token();
    after_.steps = std::ssize(kept_);
  }
  if (after_.steps == kMostLogLines) {
    fail(ErrorKind::unsupported, shown_path_, " has ", after_.steps, " steps, which is the limit");
  }
  journal.new_log = after_.log;
  journal.steps = ++after_.steps;
  if (overwriting) after_.attributes.clear();
  for (const auto& [name, value] : options_.attributes) after_.attributes[name] = value;

  write_journal(*lock_, journal);
  fs::path directory = path_ / record_.emplace(journal.added[0]).directory();
  make_directories(directory);
  return directory;
}

std::uint64_t Store::commit(const StepMetadata& step) {
  StepRecord& record = record_.value();
  const fs::path directory = path_ / record.directory();
  const Bytes text = serialise(step);
  write_new_file(directory / kStepMetadataName, text, options_.sync);
  if (options_.sync) {
    sync_directory(directory);
    sync_directory(directory.parent_path());
  }
  record.time = step.info.time;
  record.metadata_checksum = checksum(text);
  const auto later = std::find_if(kept_.begin(), kept_.end(),
                                  [&](const StepRecord& kept) { return kept.step > record.step; });
  kept_.insert(later, record);
  write_log(path_, after_.log, after_.steps - std::ssize(kept_), kept_, options_.sync);
  publish_manifest(*lock_, path_, after_, options_.sync);
  record_.reset();
  return text.size();
}

void Store::sync() const {
  if (options_.sync) sync_directory(path_);
}

/// A successor has the journal, but cannot know of what this writer made after that.
void Store::withdraw_step() {
  if (!record_) return;
  const Committed committed(path_);
  for (const StepRecord& record : committed.all()) {
    if (record.token == record_->token) return;
  }
  delete_step(path_ / record_->directory());
  if (after_.log != committed.manifest().log) remove_file(path_ / log_name(after_.log));
}

bool Store::tidy() noexcept {
  bool held = true;
  try {
    held = lock_->held();
    if (held) {
      settle_journal(*lock_, path_, lock_->desk(), options_.sync, IfStuck::fail);
    } else {
      withdraw_step();
    }
  } catch (const std::exception&) {
    return held;
  }
  return held;
}

}  // namespace wavepatch::detail
