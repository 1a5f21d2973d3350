#include "writer/commit/lock.hpp"

#include <algorithm>
#include <map>
#include <thread>

#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/process.hpp"
#include "writer/commit/folder.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::string_view kOwned = "active-";
constexpr std::string_view kFenced = "fenced-";

std::vector<fs::path> staging_folders(const fs::path& dataset, std::string_view prefix) {
  std::vector<fs::path> found;
  for (const std::string& name : names_in(dataset / kWritersName)) {
    const fs::path staging = dataset / kWritersName / name;
    if (token_in(name, prefix) && type_at(staging) == fs::file_type::directory)
      found.push_back(staging);
  }
  return found;
}

fs::path new_staging_folder(const fs::path& dataset, std::string_view prefix) {
  return dataset / kWritersName / concat(prefix, hex(random_token()));
}

fs::path made(fs::path folder) {
  make_directories(folder);
  return folder;
}

/// In this order: a writer looks for its record between writing a manifest and renaming it.
void disown(const fs::path& staging) {
  remove_file(staging / kOwnerName);
  remove_file(staging / kNextManifestName);
}

void remove_if_empty(const fs::path& folder) {
  if (names_in(folder).empty()) remove_file(folder);
}

}  // namespace

WriterLock::StagingFolder::~StagingFolder() {
  if (process != process_id()) return;
  heartbeat.reset();
  try {
    disown(path);
    remove_if_empty(path);
  } catch (const std::exception&) {
    return;  // To the next writer it looks as if this one had been killed.
  }
}

WriterLock::WriterLock(const fs::path& dataset, const std::string& shown_path)
    : dataset_(dataset),
      shown_path_(shown_path),
      file_(made(dataset / kWritersName), File::Access::read) {
  constexpr int kMostAttempts = 20;
  if (!take_flock()) {
    const std::vector<fs::path> others = staging_folders(dataset_, kOwned);
    refuse(others.empty() ? "" : read_owner(others.back()));
  }
  for (int attempt = 1; !try_to_take(); ++attempt) {
    folder_.reset();
    if (attempt == kMostAttempts) {
      fail(ErrorKind::busy, "another writer is opening ", shown_path_);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(random_token() % 200));
  }
  // An NFS client may still reach a staging folder that has been renamed, but not what is gone from
  // it.
  for (const fs::path& fenced : fenced_folders()) disown(fenced);
}

/// A killed process keeps its flock until it has given back its memory, and mpiexec does not wait
/// for that.
bool WriterLock::take_flock() {
  constexpr auto kPause = std::chrono::milliseconds(50);
  for (auto left = std::chrono::milliseconds(60'000); !file_.try_lock(); left -= kPause) {
    if (left.count() <= 0 ||
        std::ranges::none_of(staging_folders(dataset_, kOwned), owner_has_died_here)) {
      return false;
    }
    sleep_interruptibly(kPause);
  }
  return true;
}

void WriterLock::refuse(const std::string& owner) const {
  fail(ErrorKind::busy, "another writer has ", shown_path_, " open (", describe_owner(owner),
       "); wait until it ends, or choose another name");
}

bool WriterLock::try_to_take() {
  std::map<fs::path, std::string> dead;
  for (const fs::path& other : staging_folders(dataset_, kOwned)) {
    const std::string& record = dead[other] = read_owner(other);
    if (owner_lives(other, record)) refuse(record);
  }
  // Each announces itself before it looks again, so of two at least one sees the other.
  folder_.emplace(new_staging_folder(dataset_, kOwned)).process = process_id();
  make_directories(staging_folder());
  try {
    folder_->heartbeat.emplace(staging_folder());
    std::vector<fs::path> others = staging_folders(dataset_, kOwned);
    std::erase(others, staging_folder());
    for (const fs::path& other : others) {
      if (!dead.contains(other) || dead[other] != read_owner(other)) return false;
    }
    for (const fs::path& other : others) {
      rename_file(other, new_staging_folder(dataset_, kFenced));
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found) throw;
    return false;
  }
  return held();
}

bool WriterLock::held() const {
  return folder_->process == process_id() && !read_owner(staging_folder()).empty();
}

void WriterLock::confirm() const {
  if (!held()) fail(ErrorKind::busy, "another writer has taken over ", shown_path_);
}

std::vector<fs::path> WriterLock::fenced_folders() const {
  return staging_folders(dataset_, kFenced);
}

void WriterLock::remove_fenced_folders() const {
  const std::vector<fs::path> fenced = fenced_folders();
  confirm();
  for (const fs::path& folder : fenced) remove_if_empty(folder);
}

std::vector<fs::path> all_staging_folders(const fs::path& dataset) {
  std::vector<fs::path> all = staging_folders(dataset, kFenced);
  for (fs::path& owned : staging_folders(dataset, kOwned)) all.push_back(std::move(owned));
  return all;
}

bool holds_only_the_lock(const fs::path& dataset) {
  const std::vector<std::string> names = names_in(dataset);
  if (names.empty()) return true;
  if (names.size() > 1 || type_at(dataset / kWritersName) != fs::file_type::directory) return false;
  const std::vector<std::string> inside = names_in(dataset / kWritersName);
  return std::all_of(inside.begin(), inside.end(), [](const std::string& name) {
    return token_in(name, kOwned) || token_in(name, kFenced);
  });
}

}  // namespace wavepatch::detail
