#include "writer/commit/shared_folders.hpp"

#include <algorithm>

#include "core/format/line_ends.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/commit/flaws.hpp"
#include "writer/commit/folder.hpp"
#include "writer/files/step_files.hpp"

namespace wavepatch::detail {
namespace {

void sync_shared_folder(const fs::path& folder) {
  sync_directory(folder);
  sync_directory(folder.parent_path());
}

/// A hard link takes no room, but not every file system has them.
void link_or_copy(const fs::path& from, const fs::path& to, bool sync) {
  std::error_code no_link;
  fs::create_hard_link(fs::weakly_canonical(from, no_link), to, no_link);
  if (!no_link) return;
  const fs::path unfinished = fs::path(to) += kPartSuffix;
  remove_file(unfinished);
  copy_to_new_file(from, unfinished, sync);
  rename_file(unfinished, to);
}

/// As after `cp -s`. The dataset that a link leads to may delete the files at any time.
bool lies_behind_a_link(const fs::path& dataset, const SharedReference& shared) {
  const auto is_link = [](const fs::path& path) { return type_at(path) == fs::file_type::symlink; };
  const fs::path folder = dataset / shared.directory();
  return has_linked_steps(dataset) || is_link(folder.parent_path()) || is_link(folder) ||
         std::ranges::any_of(names_in(folder),
                             [&](const std::string& name) { return is_link(folder / name); });
}

/// Nothing if the step's step.json is missing, damaged or that of another step.
std::optional<std::vector<std::string>> folders_named_by(const fs::path& dataset,
                                                         const StepRecord& record) {
  std::vector<std::string> folders;
  const std::string flaw = flaw_of(kStepMetadataName, [&] {
    const Bytes text = json_as_written(
        read_file(dataset / record.directory() / kStepMetadataName, kMostMetadataBytes));
    expect(checksum(text) == record.metadata_checksum, "its checksum");
    const StepMetadata step = parse_step_metadata(text);
    for_each_shared(step, [&](const SharedReference& shared) { folders.push_back(shared.folder); });
  });
  return flaw.empty() ? std::optional(std::move(folders)) : std::nullopt;
}

std::set<std::string> all_shared_folders(const fs::path& dataset) {
  std::set<std::string> folders;
  for (const std::string& name : names_in(dataset / kSharedDirectory)) {
    if (first_user_of(name)) folders.insert(name);
  }
  return folders;
}

}  // namespace

void RecentSharedParts::add(const std::vector<SharedReference>& references, bool are_examined) {
  // Enough for meshes that are written only in some of the steps.
  constexpr std::size_t kMostOlderParts = 256;
  for (const SharedReference& reference : references) {
    std::erase_if(entries_, [&](const Entry& old) { return old.reference.key == reference.key; });
    entries_.push_front({{reference.folder, reference.key, reference.checksum}, are_examined});
  }
  while (entries_.size() > references.size() + kMostOlderParts) entries_.pop_back();
}

std::optional<StoredSharedPart> RecentSharedParts::find(const fs::path& dataset,
                                                        std::uint64_t key) {
  const auto entry =
      std::ranges::find(entries_, key, [](const Entry& one) { return one.reference.key; });
  if (entry == entries_.end()) return std::nullopt;
  const SharedReference& reference = entry->reference;
  if (!entry->is_examined && lies_behind_a_link(dataset, reference)) return std::nullopt;
  StoredSharedPart stored{reference.folder, {}};
  std::string flaw = flaw_of(kPartMetadataName, [&] {
    stored.metadata = read_file(dataset / reference.metadata_file(), kMostMetadataBytes);
    expect(checksum(json_as_written(stored.metadata)) == reference.checksum, "its checksum");
  });
  if (flaw.empty() && !entry->is_examined) flaw = flaw_in_shared_part(dataset, reference);
  return flaw.empty() ? std::optional(std::move(stored)) : std::nullopt;
}

std::vector<SharedReference> shared_parts_of(const fs::path& step_folder) {
  std::vector<SharedReference> references;
  flaw_of(kStepMetadataName, [&] {
    const StepMetadata step = parse_step_metadata(
        json_as_written(read_file(step_folder / kStepMetadataName, kMostMetadataBytes)));
    for_each_shared(step, [&](const SharedReference& shared) { references.push_back(shared); });
  });
  return references;
}

std::uint64_t finish_shared_parts(const fs::path& dataset, StepMetadata& step, bool sync) {
  std::uint64_t bytes = 0;
  for_each_shared(step, [&](SharedReference& shared) {
    if (shared.checksum) return;
    const Bytes text = serialise(*shared.part);
    write_new_file(dataset / shared.metadata_file(), text, sync);
    if (sync) sync_shared_folder(dataset / shared.directory());
    shared.checksum = checksum(text);
    bytes += text.size();
    for (const NamedFile& file : list_files(*shared.part)) bytes += file.record->size;
  });
  return bytes;
}

std::set<std::string> shared_folders_begun_by(const fs::path& dataset,
                                              std::span<const StepRecord> steps) {
  std::set<std::uint64_t> tokens;
  for (const StepRecord& step : steps) tokens.insert(step.token);
  std::set<std::string> folders;
  for (const std::string& name : names_in(dataset / kSharedDirectory)) {
    const std::optional<StepRecord> first_user = first_user_of(name);
    if (first_user && tokens.contains(first_user->token)) folders.insert(name);
  }
  return folders;
}

std::set<std::string> shared_folders_used_by(const fs::path& dataset,
                                             std::span<const StepRecord> steps) {
  std::set<std::string> folders;
  for (const StepRecord& record : steps) {
    const auto named = folders_named_by(dataset, record);
    if (!named) return all_shared_folders(dataset);
    folders.insert(named->begin(), named->end());
  }
  return folders;
}

bool erase_folders_used_by(const fs::path& dataset, std::span<const StepRecord> kept,
                           std::set<std::string>& folders) {
  bool is_certain = true;
  for (auto record = kept.rbegin(); record != kept.rend() && !folders.empty(); ++record) {
    const auto named = folders_named_by(dataset, *record);
    is_certain = is_certain && named;
    for (const std::string& name : named.value_or(std::vector<std::string>())) folders.erase(name);
  }
  return is_certain;
}

void delete_unused_shared_folders(const fs::path& dataset, std::set<std::string> folders,
                                  std::span<const StepRecord> kept) {
  const fs::path shared = dataset / kSharedDirectory;
  // Behind a link, a copy of the dataset may have the same folders.
  if (type_at(shared) != fs::file_type::directory) return;
  if (!erase_folders_used_by(dataset, kept, folders)) return;
  for (const std::string& name : folders) {
    // First, so that no writer takes what is left for whole.
    if (type_at(shared / name) == fs::file_type::directory)
      remove_file(shared / name / kPartMetadataName);
    delete_step(shared / name);
  }
  if (names_in(shared).empty()) remove_file(shared);
}

void move_unused_shared_folders(const fs::path& dataset, std::span<const StepRecord> kept,
                                const fs::path& target) {
  const fs::path shared = dataset / kSharedDirectory;
  if (has_linked_steps(dataset) || type_at(shared) != fs::file_type::directory) return;
  std::set<std::string> folders = all_shared_folders(dataset);
  erase_used_folders(folders, kept, [&](const std::string& name) {
    return read_file(dataset / name, kMostMetadataBytes);
  });
  for (const std::string& name : folders) {
    make_directories(target / kSharedDirectory);
    rename_file(shared / name, target / kSharedDirectory / name);
  }
}

void copy_shared_part(const fs::path& dataset, const SharedReference& shared,
                      const fs::path& target, bool sync) {
  const fs::path from = dataset / shared.directory();
  const fs::path to = target / shared.directory();
  std::vector<std::string> missing = names_in(from);
  std::erase_if(missing, [&](const std::string& name) {
    return !is_step_file(name) || name.ends_with(kPartSuffix) || path_exists(to / name);
  });
  if (missing.empty()) return;
  make_directories(to);
  for (const std::string& name : missing) link_or_copy(from / name, to / name, sync);
  if (sync) sync_shared_folder(to);
}

}  // namespace wavepatch::detail
