#include "idx/write/store.hpp"

#include "idx/write/describe.hpp"
#include "idx/write/replacement.hpp"
#include "idx/write/step_folders.hpp"
#include "writer/commit/folder.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

// On a staging folder, the next .idx file of a step that is being added is called adding-STEP. The
// commit takes it away, so one that is still there names a folder that was never listed.
constexpr std::string_view kAdding = "adding-";
constexpr std::string_view kAbandoned = "abandoned-";

}  // namespace

std::optional<Header> existing_header(const fs::path& path, Mode mode) {
  if (!path_exists(path)) return std::nullopt;
  if (mode == Mode::create) {
    fail(ErrorKind::exists, quote_path(path), " exists; append to it or overwrite it");
  }
  Header header = read_header(path);
  const std::string folder = concat("./", folder_name(path), "/%0");
  const std::string files = usual_template(header, path);
  if (!header.has_notes || header.time_template != kTimeTemplate || header.interleave != 1 ||
      header.box.lo != Index3{} || !files.starts_with(folder) ||
      files.substr(std::min(folder.size() + 1, files.size())) != "x.bin") {
    fail(ErrorKind::exists, quote_path(path),
         " was written by another program or under another name, so it is left as it is");
  }
  return header;
}

PendingChange::PendingChange(fs::path path, IdxOptions options)
    : path_(std::move(path)), folder_(dataset_folder(path_)), options_(std::move(options)) {}

PendingChange::~PendingChange() {
  try {
    if (lock_ && lock_->held()) {
      // A rename that has reported an error may have happened, so the .idx file decides.
      const std::optional<Header> now =
          committed_ ? std::nullopt : existing_header(path_, Mode::append);
      if (now && now->file_template == usual_template(*now, path_)) {
        end_detour(*lock_, path_, *now, options_.sync);
      }
      clear_staging_folder(lock_->staging_folder());
    }
    lock_.reset();
    std::error_code ignored;
    fs::remove(folder_ / kWritersName, ignored);
    for (const fs::path& folder : made_) fs::remove(folder, ignored);
  } catch (const std::exception&) {
    return;  // The next writer tidies up, as after one that was killed.
  }
}

void PendingChange::clear_staging_folder(const fs::path& staging) const {
  // The rename takes it from a writer that was only stalled.
  for (const std::string& name : names_in(staging)) {
    if (const auto step = token_in(name, kAdding)) {
      rename_file(staging / name, staging / concat(kAbandoned, hex(*step)));
    }
  }
  for (const std::string& name : names_in(staging)) {
    if (const auto token = token_in(name, kAbandoned)) {
      const auto step = static_cast<std::int64_t>(*token);
      const bool listed = path_exists(path_) && read_header(path_).steps.contains(step);
      if (!listed) remove_blocks(folder_ / step_folder_name(step));
    }
    if (name != kOwnerName) remove_folder(staging / name);
  }
}

void PendingChange::take_dataset() {
  for (fs::path up = folder_; !path_exists(up); up = up.parent_path()) made_.push_back(up);
  make_directories(folder_);
  lock_.emplace(folder_, quote_path(path_));
  earlier_ = existing_header(path_, options_.mode);
  for (const fs::path& fenced : lock_->fenced_folders()) clear_staging_folder(fenced);
  lock_->remove_fenced_folders();
  if (earlier_) {
    end_detour(*lock_, path_, *earlier_, options_.sync);
    earlier_->file_template = usual_template(*earlier_, path_);
  } else if (path_exists(folder_ / kDetourName)) {
    refuse_stranger(folder_ / kDetourName);
    remove_folder(folder_ / kDetourName);
  }
}

void PendingChange::refuse_stranger(const fs::path& folder) const {
  if (options_.mode == Mode::overwrite) return;
  fail(ErrorKind::exists, quote_path(folder),
       " exists, and may belong to an .idx file that was renamed; overwrite it or move it away");
}

void PendingChange::check_target(const fs::path& target) const {
  if (!path_exists(target)) return;
  if (!earlier_ || !earlier_->steps.contains(step_)) refuse_stranger(target);
  for (const std::string& name : names_in(target)) {
    if (holds_blocks(name)) continue;
    fail(ErrorKind::exists, quote_path(target / name), " is in the way of the step");
  }
}

std::string PendingChange::begin_step(const StepInfo& step) {
  if (!lock_) take_dataset();
  if (!staging_.empty()) remove_folder(staging_);  // Of a step that failed.
  step_ = step.step;
  const Header header =
      next_header(options_.mode == Mode::append ? earlier_ : waiting_, step, path_, options_);
  check_target(folder_ / step_folder_name(step_));
  // A new name each time, since other nodes may remember what an old one stood for.
  staging_ = lock_->staging_folder() / concat("step-", hex(random_token()));
  lock_->confirm();
  make_directories(staging_);
  return header_text(header);
}

void PendingChange::end_step(const Header& header) {
  lock_->confirm();
  if (options_.sync) sync_directory(staging_);
  for (const fs::path& made : made_) {
    if (options_.sync) sync_directory(made.parent_path());
  }
  const std::string name = step_folder_name(step_);
  const bool overwrites = earlier_ && options_.mode == Mode::overwrite;
  if (!overwrites && !path_exists(folder_ / name)) return add_step(header);

  // After an error from here on, steps that waited are given up.
  waiting_.reset();
  const fs::path new_steps = lock_->staging_folder() / "steps";
  make_directories(new_steps);
  remove_folder(new_steps / name);
  rename_file(staging_, new_steps / name);
  if (overwrites && ++whole_steps_ < options_.overwrite_after) {
    waiting_ = header;
  } else {
    replace_steps(header, new_steps);
  }
}

void PendingChange::add_step(const Header& header) {
  const fs::path next = lock_->staging_folder() / concat(kAdding, hex(step_));
  write_new_file(next, bytes_of(header_text(header)), options_.sync);
  rename_file(staging_, folder_ / step_folder_name(step_));
  if (options_.sync) sync_directory(folder_);
  rename_file(next, path_);
  committed_ = true;
  in_context([&] { return concat("step ", step_, " is committed, but may not be on the disk"); },
             [&] {
               if (options_.sync) sync_directory(path_.parent_path());
             });
}

void PendingChange::replace_steps(const Header& header, const fs::path& new_steps) {
  start_detour(*lock_, path_, header, earlier_ ? &*earlier_ : nullptr, new_steps, options_.sync);
  committed_ = true;
  in_context([&] { return concat("step ", step_, " is committed, but old blocks remain"); },
             [&] { end_detour(*lock_, path_, read_header(path_), options_.sync); });
}

}  // namespace wavepatch::idx
