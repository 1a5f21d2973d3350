#include <algorithm>

#include "wavepatch/remove.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/location.hpp"
#include "writer/commit/folder.hpp"
#include "writer/commit/step_choice.hpp"
#include "writer/commit/store.hpp"
#include "writer/commit/take_over.hpp"

namespace wavepatch::detail {
namespace {

fs::path dataset_to_remove_from(const fs::path& path) {
  if (!scheme_of(path_text(path)).empty()) {
    reject("a URL can only be read; removing steps needs a path on this machine");
  }
  fs::path dataset = path;
  if (path.filename() == kManifestName) dataset = path.has_parent_path() ? path.parent_path() : ".";
  if (!path_exists(dataset)) fail(ErrorKind::not_found, quote_path(dataset), " does not exist");
  if (type_at(dataset / ".") != fs::file_type::directory ||
      (!path_exists(dataset / kManifestName) && !path_exists(dataset / "steps"))) {
    fail(ErrorKind::not_found, quote_path(dataset), " is not a wavepatch dataset");
  }
  require_deletable_steps(dataset);
  return dataset;
}

/// Adds up the files that delete_step() deletes. One that has another name frees no room.
void count_bytes_in(const fs::path& folder, bool goes, Removal& removal) {
  const bool is_linked = type_at(folder) == fs::file_type::symlink;
  if (type_at(folder / ".") != fs::file_type::directory) return;
  if (goes && !is_linked && !may_write_into(folder)) {
    fail(ErrorKind::io, quote_path(folder), " is write-protected, so nothing is removed");
  }
  for (const std::string& name : names_in(folder)) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(folder / name, error);
    if (error || !is_step_file(name)) continue;
    const bool frees = goes && !is_linked && type_at(folder / name) == fs::file_type::regular &&
                       fs::hard_link_count(folder / name, error) == 1;
    (frees ? removal.freed_bytes : removal.left_bytes) += size;
  }
}

void count_bytes(const fs::path& dataset, const std::vector<StepRecord>& removed,
                 const std::vector<StepRecord>& kept, Removal& removal) {
  for (const StepRecord& step : removed) count_bytes_in(dataset / step.directory(), true, removal);
  if (!path_exists(dataset / kSharedDirectory)) return;
  std::set<std::string> folders = shared_folders_used_by(dataset, removed);
  const bool are_unused = erase_folders_used_by(dataset, kept, folders);
  for (const std::string& name : folders) {
    count_bytes_in(dataset / kSharedDirectory / name, are_unused, removal);
  }
}

template <class Wanted>
Removal remove_chosen(const fs::path& path, const Wanted& wanted, bool dry_run) {
  const DefaultFloatEnvironment environment;
  const fs::path dataset = dataset_to_remove_from(path);
  const WriteOptions options{.mode = Mode::append};
  std::optional<Store> store;
  if (!dry_run) store.emplace(dataset, options);

  const std::vector<StepRecord> all = steps_after_taking_over(dataset);
  StepNumbers present(all.size());
  std::ranges::transform(all, present.begin(), &StepRecord::step);
  Removal removal{choose_steps(wanted, present, quote_path(dataset))};
  std::vector<StepRecord> removed;
  std::vector<StepRecord> kept;
  for (const StepRecord& record : all) {
    (std::ranges::binary_search(removal.steps, record.step) ? removed : kept).push_back(record);
  }
  removal.remaining_steps = std::ssize(kept);
  count_bytes(dataset, removed, kept, removal);
  if (store) store->remove(std::move(removed), std::move(kept));
  return removal;
}

}  // namespace
}  // namespace wavepatch::detail

namespace wavepatch {

Removal remove_steps(const std::filesystem::path& path, const std::vector<std::int64_t>& steps,
                     const RemoveOptions& options) {
  return detail::remove_chosen(path, steps, options.dry_run || steps.empty());
}

Removal remove_steps(const std::filesystem::path& path, const StepRange& range,
                     const RemoveOptions& options) {
  return detail::remove_chosen(path, range, options.dry_run);
}

}  // namespace wavepatch
