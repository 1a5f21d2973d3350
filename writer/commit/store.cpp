#include "writer/commit/store.hpp"

#include <algorithm>

#include "core/util/checksum.hpp"
#include "writer/commit/journal.hpp"

namespace wavepatch::detail {
namespace {

constexpr const char* kLockName = "writer.lock";

/// Empty, but for what a writer leaves that is killed before its first manifest.
bool is_unused_directory(const fs::path& path) {
  if (!fs::is_directory(path)) return false;
  const fs::directory_iterator entries(path);
  return std::all_of(begin(entries), end(entries), [](const fs::directory_entry& entry) {
    return entry.path().filename() == kLockName || entry.path().filename() == kNextManifestName;
  });
}

}  // namespace

Store::Store(const fs::path& path, const WriteOptions& options)
    : path_(fs::absolute(path)), shown_path_(quote(path.string())), options_(options) {
  refuse_unless_writable();
  for (fs::path missing = path_; !path_exists(missing); missing = missing.parent_path()) {
    if (missing.has_filename()) made_directories_.push_back(missing);
  }
  make_directories(path_);
  if (!lock_.emplace(path_ / kLockName, File::Access::update).try_lock()) {
    fail(ErrorKind::exists, "another writer has ", shown_path_, " open");
  }
  refuse_unless_writable();  // Another writer may have come and gone before the lock was taken.
  if (!path_exists(path_ / kManifestName)) {
    publish_manifest(path_, {random_token(), 0, options.attributes}, options.sync);
    made_manifest_ = true;
    for (const fs::path& made : made_directories_) {
      if (options.sync) sync_directory(made.parent_path());
    }
  }
  settle_journal(path_, options.sync);
  if (options.mode != Mode::append) doomed_log_ = read_committed(path_).manifest.log;
}

void Store::refuse_unless_writable() const {
  if (!path_exists(path_) || is_unused_directory(path_)) return;
  if (!fs::is_directory(path_) || !path_exists(path_ / kManifestName)) {
    fail(ErrorKind::exists, shown_path_,
         " exists and is not a wavepatch dataset, so it is left alone; choose another name");
  }
  if (read_committed(path_).manifest.steps > 0 && options_.mode == Mode::create) {
    fail(ErrorKind::exists, shown_path_,
         " exists; append to it, overwrite it or choose another name");
  }
}

Store::~Store() {
  try {
    if (!made_manifest_ || read_committed(path_).manifest.steps > 0) return;
    for (const char* name : {"steps", kManifestName, kLockName}) remove_file(path_ / name);
    lock_.reset();
    for (const fs::path& made : made_directories_) remove_file(made);
  } catch (const std::exception&) {
    return;  // What stays is a valid dataset without steps, which any writer may take over.
  }
}

std::optional<std::int64_t> Store::last_step() const {
  const Committed committed = read_committed(path_);
  if (committed.log.size() == 0 || is_doomed(committed)) return std::nullopt;
  return committed.log.at(committed.log.size() - 1).step;
}

fs::path Store::begin_step(std::int64_t step) {
  settle_journal(path_, options_.sync);
  const Committed committed = read_committed(path_);
  before_ = after_ = committed.manifest;
  record_ = {.step = step, .token = random_token()};
  kept_.clear();
  Journal journal;
  journal.doubtful.push_back(record_);

  const bool overwriting = is_doomed(committed);
  if (overwriting || step <= last_step().value_or(-1)) {
    for (const StepRecord& old : committed.log.all()) {
      if (overwriting || (old.step == step && options_.repeat == Repeat::replace)) {
        journal.doubtful.push_back(old);
      } else if (old.step >= step && options_.repeat == Repeat::rewind) {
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
  ++after_.steps;
  if (overwriting) after_.attributes.clear();
  for (const auto& [name, value] : options_.attributes) after_.attributes[name] = value;

  journal.old_log = before_.log;
  journal.new_log = after_.log;
  write_journal(path_, journal);
  make_directories(path_ / record_.directory());
  return path_ / record_.directory();
}

std::uint64_t Store::commit(const StepMetadata& step) {
  const fs::path directory = path_ / record_.directory();
  const Bytes text = serialise(step);
  write_new_file(directory / kStepMetadataName, text, options_.sync);
  if (options_.sync) {
    sync_directory(directory);
    sync_directory(directory.parent_path());
  }
  // The lock does not reach other nodes on every file system.
  const Manifest now = read_committed(path_).manifest;
  if (now.log != before_.log || now.steps != before_.steps) {
    fail(ErrorKind::exists, "another writer has changed ", shown_path_);
  }

  record_.time = step.info.time;
  record_.metadata_checksum = checksum(text);
  const auto later = std::find_if(kept_.begin(), kept_.end(),
                                  [&](const StepRecord& kept) { return kept.step > record_.step; });
  kept_.insert(later, record_);
  write_log(path_, after_.log, after_.steps - std::ssize(kept_), kept_, options_.sync);
  publish_manifest(path_, after_, options_.sync);
  return text.size();
}

void Store::tidy() noexcept {
  try {
    settle_journal(path_, options_.sync);
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace wavepatch::detail
